"""Reads Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from .packed import open_bytes
from .rows import Row, Table, check_width


def import_pyarrow() -> Any:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise ValueError("Parquet needs an extra: pip install 'spacy-absa[parquet]'") from None
    return pyarrow


def read_parquet(path: Path) -> Table:
    with _open(path) as file:
        schema = file.schema_arrow
        check_width(len(schema))
        notes = [
            f"The times in {field.name!r} are cut to microseconds."
            for field in schema
            if _loses_nanoseconds(file, field)
        ]
    return Table(schema.names, partial(_rows, path), notes)


@contextmanager
def _open(path: Path) -> Iterator[Any]:
    arrow = import_pyarrow()
    with open_bytes(path) as stream:
        try:
            # Without a buffer, a whole row group is read at once.
            yield arrow.parquet.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        except arrow.ArrowException as error:
            raise ValueError(f"The Parquet file is damaged or cut short: {error}") from None
        except OverflowError:
            raise ValueError("A date lies outside the years 1 to 9999.") from None


def _rows(path: Path) -> Iterator[Row]:
    with _open(path) as file:
        schema = import_pyarrow().schema(map(_in_microseconds, file.schema_arrow))
        batches = file.iter_batches(batch_size=1000, use_threads=False)
        if schema != file.schema_arrow:
            batches = (batch.cast(schema, safe=False) for batch in batches)
        records = (record for batch in batches for record in batch.to_pylist())
        for number, record in enumerate(records, 1):
            yield Row(number, record)


def _in_microseconds(field: Any) -> Any:
    """Python's times have no nanoseconds."""
    arrow = import_pyarrow()
    kind, types = field.type, arrow.types
    if types.is_struct(kind):
        kind = arrow.struct(map(_in_microseconds, kind))
    elif types.is_map(kind):
        kind = arrow.map_(kind.key_field, _in_microseconds(kind.item_field))
    elif types.is_list(kind):
        kind = arrow.list_(_in_microseconds(kind.value_field))
    elif types.is_large_list(kind):
        kind = arrow.large_list(_in_microseconds(kind.value_field))
    elif types.is_timestamp(kind) and kind.unit == "ns":
        kind = arrow.timestamp("us", kind.tz)
    elif types.is_duration(kind) and kind.unit == "ns":
        kind = arrow.duration("us")
    elif types.is_time64(kind):
        kind = arrow.time64("us")
    return field.with_type(kind)


def _loses_nanoseconds(file: Any, field: Any) -> bool:
    kind = _in_microseconds(field).type
    if kind == field.type:
        return False
    for batch in file.iter_batches(columns=[field.name], use_threads=False):
        try:
            batch.column(0).cast(kind)
        except import_pyarrow().ArrowInvalid:
            return True
    return False
