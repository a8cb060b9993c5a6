"""Reads Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from .rows import Row, Table
from .text import open_bytes


def import_pyarrow() -> Any:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise ValueError("Parquet needs an extra: pip install 'spacy-absa[parquet]'") from None
    return pyarrow


def read_parquet(path: Path) -> Table:
    with _open(path) as file:
        return Table(file.schema_arrow.names, partial(_rows, path))


@contextmanager
def _open(path: Path) -> Iterator[Any]:
    arrow = import_pyarrow()
    with open_bytes(path) as stream:
        try:
            # Without a buffer, a whole row group is read at once.
            yield arrow.parquet.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        except arrow.ArrowException as error:
            raise ValueError(f"The Parquet file is damaged or cut short: {error}") from None


def _rows(path: Path) -> Iterator[Row]:
    with _open(path) as file:
        batches = file.iter_batches(batch_size=1000, use_threads=False)
        records = (record for batch in batches for record in batch.to_pylist())
        for number, record in enumerate(records, 1):
            yield Row(number, record)
