"""Trains a pipeline on a user's labels, with no config: the job behind `spacy-absa train`."""
