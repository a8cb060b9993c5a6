"""The table of results as a pandas or a Polars frame."""

import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Any

from ..files.values import Kind, as_text
from .in_memory import is_pandas
from .schema import Record
from .statement_table import Layout, column_name, to_table

# Kinds of value that one type of column can hold, with its name in pandas and in Polars.
_TYPES: list[tuple[set[Kind], str | None, str]] = [
    ({"bool"}, "boolean", "Boolean"),
    ({"int", "big int"}, "Int64", "Int64"),
    ({"int", "float"}, "float64", "Float64"),
    ({"date"}, None, "Date"),
    ({"local time"}, "datetime64[us]", "Datetime"),
    ({"zoned time"}, "datetime64[us, UTC]", "Datetime"),
]


def to_pandas(records: Iterable[Record], layout: Layout, frame: Any) -> Any:
    """Where `frame` was the input, the result has its index and its own columns."""
    pandas = _imported("pandas")
    values, kinds = _by_column(records, layout), layout.columns()
    columns = {
        name: pandas.Series(own, dtype=_pandas_type(own, kinds[name]))
        for name, own in values.items()
    }
    if not is_pandas(frame):
        return pandas.DataFrame(columns)
    taken = frame.iloc[[row - 1 for row in values["row"]]]
    index, taken = taken.index, taken.reset_index(drop=True)
    labels = {str(label): label for label in frame.columns}
    for name in layout.kinds:
        renamed = column_name(name)
        if name in labels:
            columns[renamed] = taken[labels[name]]
        else:
            del columns[renamed]  # a level of the index
    result = pandas.DataFrame(columns).set_axis(index)
    result.columns = [labels.get(name, name) for name in columns]
    return result


def to_polars(records: Iterable[Record], layout: Layout, frame: Any) -> Any:
    polars = _imported("polars")
    values, kinds = _by_column(records, layout), layout.columns()
    columns = {}
    if isinstance(frame, polars.DataFrame):
        rows = polars.Series([row - 1 for row in values["row"]], dtype=polars.UInt32)
        columns = {column_name(name): frame[name].gather(rows) for name in layout.kinds}
    return polars.DataFrame(
        {
            name: columns[name] if name in columns else _polars_series(own, kinds[name])
            for name, own in values.items()
        }
    )


def _pandas_type(values: list[Any], kinds: set[Kind]) -> str | None:
    name = next((name for held, name, _ in _TYPES if kinds and kinds <= held), None)
    whole = {"Int64": "int64", "boolean": "bool"}
    if name in whole and values and None not in values:
        return whole[name]
    return name


def _polars_series(values: list[Any], kinds: set[Kind]) -> Any:
    polars = sys.modules["polars"]
    if name := next((name for held, _, name in _TYPES if kinds and kinds <= held), None):
        kind = polars.Datetime("us", "UTC") if "zoned time" in kinds else getattr(polars, name)
        return polars.Series(values, dtype=kind)
    texts = [value if value is None else as_text(value) for value in values]
    return polars.Series(texts, dtype=polars.String)


def _by_column(records: Iterable[Record], layout: Layout) -> dict[str, list[Any]]:
    table = to_table(records, layout)
    values: dict[str, list[Any]] = {name: [] for name in table.columns}
    for row in table.rows:
        for own, value in zip(values.values(), row, strict=True):
            own.append(value)
    return values


def _imported(library: str) -> Any:
    try:
        return import_module(library)
    except ImportError:
        raise ImportError(f"to_{library}() needs the library: pip install {library}") from None
