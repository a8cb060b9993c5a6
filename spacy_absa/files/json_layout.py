"""Finds where the records are in a file that is one JSON object, from an outline of it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from .english import WRAPPERS
from .nesting import has_own_text, holds_text, is_id
from .rows import is_expected, is_prose

# items: [{...}]                     keyed: {"17": {...}}       groups: {"North": [{...}]}
# columns: {"text": {"0": "Good"}} or {"text": ["Good"]}        split: {"columns": [], "data": []}
Shape = Literal["items", "keyed", "groups", "columns", "split"]


@dataclass(frozen=True)
class Layout:
    # The keys that lead to the records.
    path: tuple[str, ...]
    shape: Shape
    # How many of the outline's records hold a text.
    texts: int


def find_layouts(outline: dict[str, Any], expected: Collection[str]) -> list[Layout]:
    """The places that may hold the records, likeliest first. None if the object is one record."""

    def is_named(layout: Layout, names: Collection[str] = expected) -> bool:
        return bool(layout.path) and is_expected(layout.path[-1], names)

    layouts = list(_layouts(outline, (), expected))
    if has_own_text(outline, expected):
        # A record's other lists are its tags, its spans or a reply.
        holders = [*expected, *WRAPPERS]
        layouts = [each for each in layouts if each.texts > 1 and is_named(each, holders)]
    elif any(each.texts for each in layouts):
        layouts = [each for each in layouts if each.texts]
    elif any(map(is_prose, outline.values())):
        layouts = [each for each in layouts if is_named(each)]
    return sorted(layouts, key=lambda each: (is_named(each), each.texts), reverse=True)


def _layouts(node: Any, path: tuple[str, ...], expected: Collection[str]) -> Iterator[Layout]:
    def count(records: Collection[Any], name: str = path[-1] if path else "") -> int:
        return sum(holds_text(name, record, expected) for record in records)

    if isinstance(node, list):
        yield Layout(path, "items", count(node))
    if not isinstance(node, dict) or not node:
        return
    values = [value for value in node.values() if value is not None]
    if _all_are(list, [node.get("columns"), node.get("data")]) and _all_are(list, node["data"]):
        yield Layout(path, "split", count(node["data"]))
    elif _is_columns(node, expected):
        texts = (count(_cells(column), name) for name, column in node.items())
        yield Layout(path, "columns", max(texts))
    elif _is_keyed(node, values, expected):
        yield Layout(path, "keyed", count(values))
    elif _is_groups(node, values, expected):
        yield Layout(path, "groups", count([record for group in values for record in group]))
    else:
        for key, value in node.items():
            yield from _layouts(value, (*path, key), expected)


def _is_columns(node: dict[str, Any], expected: Collection[str]) -> bool:
    columns = list(node.values())
    if _all_are(list, columns):
        flat = not any(isinstance(cell, dict | list) for column in columns for cell in column)
        return flat and len(columns) > 1 and len(set(map(len, columns))) == 1
    if not _all_are(dict, columns) or any(each.keys() != columns[0].keys() for each in columns):
        return False
    index = list(columns[0])
    if not any(_all_are(str | None, _cells(column)) for column in columns):
        return False
    if any(is_expected(key, expected) for key in index):
        return False
    # Read the other way round, the same object is records keyed by ID.
    if any(is_expected(name, expected) for name in node):
        return True
    # A column has one kind of value, where a record mixes them.
    prose = [sum(map(is_prose, _cells(column))) for column in columns]
    if 2 * max(prose) > len(index) > 2 and not min(prose) and not all(map(is_id, node)):
        return True
    return all(map(is_id, index)) and (index[:1] == ["0"] or not all(map(is_id, node)))


def _is_keyed(node: dict[str, Any], values: list[Any], expected: Collection[str]) -> bool:
    has_ids = all(map(is_id, node)) and not any(is_expected(key, expected) for key in node)
    if _all_are(str, values):
        return has_ids and len(values) > 1 and 2 * sum(map(is_prose, values)) >= len(values)
    if not _all_are(dict, values):
        return False
    if len(values) == 1:
        return has_ids and any(isinstance(value, str) for value in values[0].values())
    return has_ids or (_are_alike(values) and not any(is_expected(key, expected) for key in node))


def _is_groups(node: dict[str, Any], values: list[Any], expected: Collection[str]) -> bool:
    if len(values) < 2 or not _all_are(list, values):
        return False
    if any(is_expected(key, expected) for key in node):
        return False
    firsts = [group[0] for group in values if group]
    if _all_are(str, firsts):
        return all(any(map(is_prose, group)) for group in values if group)
    return len(firsts) > 1 and _all_are(dict, firsts) and _are_alike(firsts)


def _are_alike(records: list[dict[str, Any]]) -> bool:
    first = records[0].keys()
    return all(2 * len(first & each.keys()) > min(len(first), len(each)) for each in records)


def _all_are(kind: Any, values: Collection[Any]) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)


def _cells(column: list[Any] | dict[str, Any]) -> list[Any]:
    return list(column.values()) if isinstance(column, dict) else column
