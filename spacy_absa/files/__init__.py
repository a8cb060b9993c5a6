"""Tables in and out: bytes to rows, rows to bytes. Nothing here knows of sentiment."""
