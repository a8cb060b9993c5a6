"""Adds a column of aspects to a Spark DataFrame."""

import shutil
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from uuid import uuid4
from zipfile import ZipFile

from .analysis.extract import Aspects, check_length, extract_aspects
from .analysis.jobs import BATCH_REVIEWS

try:
    import pyarrow as pa
    from pyspark import Broadcast
    from pyspark.sql import Column, DataFrame, SparkSession
    from pyspark.sql.functions import arrow_udf
    from pyspark.sql.pandas.types import to_arrow_type
    from pyspark.sql.types import (
        ArrayType,
        DoubleType,
        IntegerType,
        MapType,
        NullType,
        StringType,
        StructField,
        StructType,
    )
except ImportError as error:
    raise ImportError(
        f"spacy_absa.spark needs its extra: pip install 'spacy-absa[spark]' ({error})"
    ) from error

if TYPE_CHECKING:
    from spacy.language import Language

__all__ = ["add_aspects"]

_SPAN = [
    StructField("text", StringType()),
    StructField("start", IntegerType()),
    StructField("end", IntegerType()),
]
_VERDICT = [
    StructField("polarity", StringType()),
    StructField("confidence", DoubleType()),
    StructField("scores", MapType(StringType(), DoubleType())),
    StructField("opinions", ArrayType(StructType(_SPAN))),
]
_ASPECTS = ArrayType(StructType(_SPAN + _VERDICT))


@dataclass(frozen=True)
class _Shipped:
    """A user's pipeline, zipped. Each task unpickles its own copy, so the key tells them apart."""

    key: str
    archive: "Broadcast[bytes]" = field(compare=False)


def add_aspects(
    frame: DataFrame,
    text_column: str = "text",
    *,
    output_column: str = "aspects",
    model: str | Path = "default",
) -> DataFrame:
    """The frame with one more column: each text's `AspectPolarity.to_dict()`s, as structs.

    A null or empty text gets an empty array. `model` is a folder or a pipeline package on the
    driver, which is read now and sent to the executors, or "default" for the bundled model.
    """
    texts = _text_column(frame, text_column)
    if output_column.lower() in map(str.lower, frame.columns):
        raise ValueError(
            f"The DataFrame already has a column {output_column!r}. Give another `output_column`."
        )
    shipped = None if model == "default" else _ship(frame.sparkSession, model)

    def aspects(batch: pa.Array) -> pa.Array:
        return _judge(shipped, batch)

    # Otherwise Spark copies the call into a later filter or `explode`, and runs the model twice.
    judge = arrow_udf(aspects, _ASPECTS).asNondeterministic()  # type: ignore[call-overload]
    # As bytes, because Spark lets a string hold broken UTF-8, which Arrow would not decode.
    return frame.withColumn(output_column, judge(texts.cast("string").cast("binary")))


def _text_column(frame: DataFrame, name: str) -> Column:
    # Unquoted, a dot in a column's own name would mean a field of a struct.
    column = frame[f"`{name.replace('`', '``')}`" if name in frame.columns else name]
    kind = frame.select(column).schema[0].dataType
    if not isinstance(kind, StringType | NullType):
        raise ValueError(f"The column {name!r} holds {kind.simpleString()}, not text.")
    return column


def _ship(spark: SparkSession, model: str | Path) -> _Shipped:
    from .pipeline.loading import load_pipeline

    with TemporaryDirectory() as temporary:
        folder = Path(temporary) / "pipeline"
        # Loading first refuses a bad model here, rather than in every task.
        load_pipeline(model).to_disk(folder)
        archive = Path(shutil.make_archive(str(folder), "zip", folder)).read_bytes()
    return _Shipped(uuid4().hex, spark.sparkContext.broadcast(archive))


# Spark keeps its Python workers from task to task, and one query may use several models.
@lru_cache(maxsize=4)
def _load(shipped: _Shipped | None) -> "Language":
    from .pipeline.loading import load_pipeline

    if shipped is None:
        return load_pipeline()
    with TemporaryDirectory() as folder, ZipFile(BytesIO(shipped.archive.value)) as archive:
        archive.extractall(folder)
        return load_pipeline(folder)


def _judge(shipped: _Shipped | None, batch: pa.Array) -> pa.Array:
    texts = [(text or b"").decode("utf-8", "replace") for text in batch.to_pylist()]
    # Before any work, since Spark tries a failed task again, in a new worker.
    for text in texts:
        check_length(text)
    found: list[Aspects] = []
    # Spark's batches hold 10,000 rows, whose Docs need not be in memory together.
    for start in range(0, len(texts), BATCH_REVIEWS):
        found += extract_aspects(_load(shipped), texts[start : start + BATCH_REVIEWS])
    return pa.array(found, to_arrow_type(_ASPECTS))
