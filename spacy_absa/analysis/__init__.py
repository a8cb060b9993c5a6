"""Rows to results. Importing this package loads neither spaCy nor torch."""
