"""Small files as people's programs save them, and the way that the file tests read them."""

import csv
import io
from zipfile import ZIP_DEFLATED, ZipFile

from spacy_absa.analysis.source import open_file

TEXTS = [
    "The shower was cold every morning.",
    "Friendly staff, and a lovely garden.",
    "Parking is far too expensive for what it is.",
]
RECORDS = [{"id": number, "text": text} for number, text in enumerate(TEXTS, 1)]
GRID = [["id", "text"], *([record["id"], record["text"]] for record in RECORDS)]
USUAL_NAMES = ("text", "review", "reviews", "comment", "body", "content")


def opened(path, *expected, **options):
    return open_file(path, str(path), expected or USUAL_NAMES, **options)


def records(path, *expected, **options):
    return [row.values for row in opened(path, *expected, **options).rows()]


def column(path, name, *expected):
    return [record[name] for record in records(path, *expected)]


def as_csv(rows, **dialect):
    text = io.StringIO(newline="")
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_zip(members):
    with ZipFile(data := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()
