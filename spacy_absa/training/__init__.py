"""Labelled data in: readers, adapting, calibrating and evaluating."""
