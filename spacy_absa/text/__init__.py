"""Plain strings: markup, spellings, topic lists and English. Nothing here imports spaCy."""
