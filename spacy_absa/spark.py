"""Adds a column of aspects or of statements to a Spark DataFrame."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypedDict, get_args, get_origin, get_type_hints, is_typeddict
from uuid import uuid4
from zipfile import ZipFile

from .analysis.fingerprint import is_multilingual
from .analysis.judge import GivenTopics, Loaded, load_topics
from .analysis.schema import Aspect, Statement, aspects_of
from .text.cleaning import check_length
from .text.language import language_of
from .text.overall import overall_polarity
from .text.topics import Topics

try:
    import pyarrow as pa
    from pyspark import Broadcast
    from pyspark.sql import Column, DataFrame, SparkSession
    from pyspark.sql.functions import arrow_udf, col
    from pyspark.sql.pandas.types import to_arrow_type
    from pyspark.sql.types import (
        ArrayType,
        BooleanType,
        DataType,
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

__all__ = ["add_aspects", "add_statements"]

_BATCH = 128
_PLAIN_TYPES = {str: StringType(), bool: BooleanType(), int: IntegerType(), float: DoubleType()}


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

    frame: The reviews. A null or empty text, or one in another language, gets an empty array.
    text_column: A string column, or a struct's field such as "post.body".
    output_column: The new column's name.
    model: The name of a bundled model, or a folder or a pipeline package on the driver, which is
        read now and sent to the executors.
    """
    _check_free(frame, output_column)
    found = _judged(frame, text_column, model, None, list[Aspect], aspects_of)
    return frame.withColumn(output_column, found)


def add_statements(
    frame: DataFrame,
    text_column: str = "text",
    *,
    output_column: str = "statements",
    model: str | Path = "default",
    topics: GivenTopics | None = None,
) -> DataFrame:
    """The frame with each text's `Statement.to_dict()`s as structs, and its `overall` polarity.

    frame, text_column, model: As in `add_aspects`.
    output_column: The statements' column. If the frame has an `overall` already, the new one's
        name starts with this, as in "statements_overall".
    topics: A dict of names and example words, or the path of a topics file on the driver.
    """
    taken = "overall" in map(str.lower, [*frame.columns, output_column])
    overall_column = f"{output_column}_overall" if taken else "overall"
    _check_free(frame, output_column)
    _check_free(frame, overall_column)
    found = _judged(frame, text_column, model, load_topics(topics), _Review, _as_review)
    both = f"found_{uuid4().hex}"
    columns = {output_column: col(both)["statements"], overall_column: col(both)["overall"]}
    return frame.withColumn(both, found).withColumns(columns).drop(both)


class _Review(TypedDict):
    statements: list[Statement]
    overall: str | None


def _as_review(statements: list[Statement]) -> _Review:
    return {"statements": statements, "overall": overall_polarity(statements)}


def _spark_type(hint: Any) -> DataType:
    """Every Spark type allows nulls, so `X | None` is `X`."""
    if is_typeddict(hint):
        hints = {k: v for k, v in get_type_hints(hint).items() if k in hint.__required_keys__}
        return StructType([StructField(name, _spark_type(own)) for name, own in hints.items()])
    inner = [_spark_type(own) for own in get_args(hint) if own is not type(None)]
    if get_origin(hint) is list:
        return ArrayType(inner[0])
    if get_origin(hint) is dict:
        return MapType(inner[0], inner[1])
    return inner[0] if inner else _PLAIN_TYPES[hint]


def _check_free(frame: DataFrame, name: str) -> None:
    if name.lower() in map(str.lower, frame.columns):
        raise ValueError(
            f"The DataFrame already has a column {name!r}. Give another `output_column`."
        )


def _judged(
    frame: DataFrame,
    text_column: str,
    model: str | Path,
    topics: Topics | None,
    hint: Any,
    shape: Callable[[list[Statement]], Any],
) -> Column:
    """A column of the type `hint`, which holds the `shape` of each text's statements."""
    texts = _text_column(frame, text_column)
    shipped = None if model == "default" else _ship(frame.sparkSession, model)
    multilingual, kind = is_multilingual(str(model)), _spark_type(hint)

    def verdicts(batch: pa.Array) -> pa.Array:
        found = _judge(shipped, topics, multilingual, batch)
        return pa.array(list(map(shape, found)), to_arrow_type(kind))

    # Otherwise Spark copies the call into a later filter or `explode`, and runs the model twice.
    judge = arrow_udf(verdicts, kind).asNondeterministic()  # type: ignore[call-overload]
    # As bytes, because Spark lets a string hold broken UTF-8, which Arrow would not decode.
    return judge(texts.cast("string").cast("binary"))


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
def _load(shipped: _Shipped | None) -> Loaded:
    from .pipeline.loading import load_pipeline

    if shipped is None:
        return Loaded(load_pipeline())
    with TemporaryDirectory() as folder, ZipFile(BytesIO(shipped.archive.value)) as archive:
        archive.extractall(folder)
        return Loaded(load_pipeline(folder))


def _judge(
    shipped: _Shipped | None, topics: Topics | None, multilingual: bool, batch: pa.Array
) -> Iterator[list[Statement]]:
    from .pipeline.texts import statements_of

    texts = [(text or b"").decode("utf-8", "replace") for text in batch.to_pylist()]
    # Before any work, since Spark tries a failed task again, in a new worker.
    for text in texts:
        check_length(text)
    if not multilingual:
        texts = ["" if language_of(text) else text for text in texts]
    # Spark's batches hold 10,000 rows, whose Docs need not be in memory together.
    for start in range(0, len(texts), _BATCH):
        yield from statements_of(_load(shipped).using(topics), texts[start : start + _BATCH])
