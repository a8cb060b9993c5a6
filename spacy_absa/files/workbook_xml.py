"""Reads from a workbook's XML what calamine leaves out.

It gives nothing for an xlsx error such as #N/A, rounds long IDs, and has no merged cells for ods.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from .packed import ZIP

_PLACE = re.compile(r"([A-Z]+)(\d+)")
_LONG_ID = re.compile(r"-?\d{16,40}")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass(frozen=True)
class Extras:
    # By row and column, counted from 0.
    exact: dict[int, dict[int, Any]] = field(default_factory=dict)
    # The row and column of each range's first cell and of its last.
    merged: list[tuple[tuple[int, int], tuple[int, int]]] = field(default_factory=list)


def read_extras(content: bytes, sheet: str) -> Extras:
    if not content.startswith(ZIP):
        return Extras()
    with ZipFile(io.BytesIO(content)) as archive:
        if "content.xml" in archive.namelist():
            with archive.open("content.xml") as stream:
                return _ods_extras(stream, sheet)
        if part := _sheet_part(archive, sheet):
            with archive.open(part) as stream:
                return _xlsx_extras(stream)
    return Extras()


def _sheet_part(archive: ZipFile, sheet: str) -> str | None:
    if "xl/workbook.xml" not in archive.namelist():
        return None
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for each in fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        for key, link in each.items():
            if each.get("name") == sheet and key.endswith("}id"):
                part = "xl/" + targets[link].removeprefix("/").removeprefix("xl/")
                return part if part in archive.namelist() else None
    return None


def _xlsx_extras(stream: IO[bytes]) -> Extras:
    extras = Extras()
    for _, row in _rows(stream, "}row"):
        for cell in row:
            kind = cell.get("t", "n")
            value = cell.findtext("{*}v", "") if kind in ("e", "n") else ""
            lost = value and (kind == "e" or _LONG_ID.fullmatch(value))
            if lost and (place := _PLACE.fullmatch(cell.get("r", ""))):
                column = sum((ord(c) - 64) * 26**i for i, c in enumerate(reversed(place[1])))
                line = extras.exact.setdefault(int(place[2]) - 1, {})
                line[column - 1] = value if kind == "e" else int(value)
    return extras


def _ods_extras(stream: IO[bytes], sheet: str) -> Extras:
    extras, top = Extras(), 0
    for parents, row in _rows(stream, f"{_ODS}table-row"):
        if not any(parent.get(f"{_ODS}name") == sheet for parent in parents):
            continue
        left = 0
        for cell in row:
            if (height := int(cell.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                extras.merged.append(((top, left), (top + height - 1, left)))
            left += int(cell.get(f"{_ODS}number-columns-repeated", 1))
        top += int(row.get(f"{_ODS}number-rows-repeated", 1))
    return extras


def _rows(stream: IO[bytes], tag_end: str) -> Iterator[tuple[list[Element], Element]]:
    """Each row with the elements around it. None is kept."""
    parents: list[Element] = []
    for event, element in iterparse(stream, ("start", "end")):
        if event == "start":
            parents.append(element)
        elif parents.pop().tag.endswith(tag_end):
            yield parents, element
            parents[-1].remove(element)
