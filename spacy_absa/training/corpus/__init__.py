"""Labelled data in. Nothing here imports torch itself."""
