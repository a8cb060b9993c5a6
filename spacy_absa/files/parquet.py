"""Reads Parquet files."""

from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path
from typing import Any

from .packed import unpack
from .rows import Row, Table, check_width


def import_pyarrow() -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        raise ValueError("Parquet needs an extra: pip install 'spacy-absa[parquet]'") from None
    return pyarrow


def read_parquet(path: Path) -> Table:
    arrow = import_pyarrow()
    with unpack(path) as (stream, _, _):
        schema = arrow.schema(map(_in_microseconds, arrow.parquet.ParquetFile(stream).schema_arrow))
    check_width(len(schema))

    def rows() -> Iterator[Row]:
        with unpack(path) as (stream, _, _):
            # Without a buffer, a whole row group is read at once.
            file = arrow.parquet.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            batches = file.iter_batches(batch_size=1000, use_threads=False)
            lists = (batch.cast(schema, safe=False).to_pylist() for batch in batches)
            yield from map(Row, count(1), chain.from_iterable(lists))

    return Table(schema.names, rows, unit="row")


def _in_microseconds(field: Any) -> Any:
    """Python's times have no nanoseconds."""
    arrow, kind = import_pyarrow(), field.type
    if arrow.types.is_struct(kind):
        kind = arrow.struct(map(_in_microseconds, kind))
    elif arrow.types.is_list(kind) or arrow.types.is_large_list(kind):
        kind = arrow.large_list(_in_microseconds(kind.value_field))
    elif getattr(kind, "unit", None) == "ns":
        zone, alias = getattr(kind, "tz", None), str(kind).replace("[ns", "[us")
        kind = arrow.timestamp("us", zone) if zone else arrow.type_for_alias(alias)
    return field.with_type(kind)
