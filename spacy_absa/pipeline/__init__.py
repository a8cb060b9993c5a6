"""The pipe, its records on the Doc, the sentence splitter, the scorer and `render`."""
