"""Reads from a workbook's XML what calamine leaves out.

It gives nothing for an xlsx error such as #N/A, rounds long IDs, and has no merged cells for ods.
It also fills a sheet's whole span with cells, and aborts Python where they do not fit in memory.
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
# A sheet may span this many cells, or `_MAX_SPARSITY` times those that are filled.
_MAX_SPAN = 10_000_000
_MAX_SPARSITY = 20
TOO_SPARSE = (
    "A sheet spans far more cells than it fills. "
    "Delete any stray cell far from the table, or save it as CSV."
)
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
    extras, height, width, count = Extras(), 0, 0, 0
    for _, row in _rows(stream, "}row"):
        filled = [cell for cell in row if len(cell)]
        for cell in filled:
            kind = cell.get("t", "n")
            value = cell.findtext("{*}v", "") if kind in ("e", "n") else ""
            lost = value and (kind == "e" or _LONG_ID.fullmatch(value))
            if lost and (place := _place(cell)):
                line = extras.exact.setdefault(place[0] - 1, {})
                line[place[1] - 1] = value if kind == "e" else int(value)
        if filled and (place := _place(filled[-1])):
            height, width = max(height, place[0]), max(width, place[1])
            count += len(filled)
    if height * width > max(_MAX_SPAN, _MAX_SPARSITY * count):
        raise ValueError(TOO_SPARSE)
    return extras


def _place(cell: Element) -> tuple[int, int] | None:
    """Its row and column, counted from 1."""
    if not (place := _PLACE.fullmatch(cell.get("r", ""))):
        return None
    return int(place[2]), sum((ord(c) - 64) * 26**i for i, c in enumerate(reversed(place[1])))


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
