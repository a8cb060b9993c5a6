"""The tables of the model card."""
