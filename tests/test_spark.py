"""On a real cluster: a driver and two executor processes, on loopback."""

import os
import re
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pyarrow as pa
import pyspark
import pytest
from doc_examples import SPARK_PAGE, blocks
from pyspark.errors import AnalysisException, PythonException
from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from tiny import TEXTS, embedded, labelled_verdicts, overfit, pipeline

from spacy_absa.analysis.schema import aspects_of
from spacy_absa.pipeline.texts import statements_of
from spacy_absa.spark import add_aspects, add_statements
from spacy_absa.text.cleaning import MAX_CHARACTERS

ODD_TEXTS = [None, "", " \n", "😀 The <b>pizza</b> was “great” &amp; the waiter was rude."]
REVIEWS = [*TEXTS, *ODD_TEXTS] * 4
LIGHT_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    # Executors keep their logs under Spark's home, which should not be the installed package.
    home = tmp_path_factory.mktemp("spark")
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(Path(pyspark.__file__).parent / name)
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": LIGHT_JVM,
        "spark.executor.extraJavaOptions": LIGHT_JVM,
        "spark.sql.execution.arrow.maxRecordsPerBatch": "4",
        "spark.sql.warehouse.dir": str(home / "warehouse"),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_SCALA_VERSION", "2.13")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        builder = SparkSession.builder.master("local-cluster[2,1,1024]")
        with builder.config(map=settings).getOrCreate() as session:
            yield session


def to_frame(spark, texts, partitions=4):
    """Built in the JVM: a Python RDD would take turns in the model's workers."""
    text = F.get(F.array(*map(F.lit, texts)), F.col("id").cast("int"))
    return spark.range(0, len(texts), 1, partitions).withColumn("text", text)


def assert_same_as_one_process(rows, nlp, texts, key="aspects"):
    rows = sorted((row.asDict(recursive=True) for row in rows), key=lambda row: row["id"])
    assert [(row["id"], row["text"]) for row in rows] == list(enumerate(texts))
    found = statements_of(nlp, [text or "" for text in texts])
    expected = found if key == "statements" else list(map(aspects_of, found))
    assert any(expected)
    for aspects in expected:
        for aspect in aspects:
            for name in ("confidence", "scores"):
                aspect[name] = pytest.approx(aspect[name], abs=1e-4)
    assert [row[key] for row in rows] == expected


def test_results_equal_one_process_and_empty_texts_keep_their_rows(spark, bundled):
    result = add_aspects(to_frame(spark, REVIEWS))
    assert result.dtypes == [
        ("id", "bigint"),
        ("text", "string"),
        (
            "aspects",
            "array<struct<text:string,start:int,end:int,polarity:string,confidence:double,"
            "scores:map<string,double>,opinions:array<struct<text:string,start:int,end:int>>>>",
        ),
    ]
    rows = result.collect()
    assert_same_as_one_process(rows, bundled, REVIEWS)
    assert [row.aspects for row in rows if not row.text] == [[]] * 8


def test_statements_have_own_topics_only_where_they_were_asked_for(spark, bundled):
    texts = ["The pizza was delicious. Never again!", None]
    frame = to_frame(spark, texts, 1)
    [row, _] = add_statements(frame, topics={"Baking": ["pizza"]}).collect()
    assert (row.statements[0].aspect.text, row.statements[0].topic) == ("pizza", "Baking")
    assert_same_as_one_process(add_statements(frame).collect(), bundled, texts, "statements")


def test_a_review_has_an_overall_polarity_unless_it_is_in_another_language(spark):
    texts = ["The bed was awful.", "Het eten was koud en de bediening was erg onvriendelijk."]
    result = add_statements(to_frame(spark, texts, 1))
    assert result.columns == ["id", "text", "statements", "overall"]
    assert result._jdf.queryExecution().executedPlan().toString().count("ArrowEvalPython") == 1
    english, dutch = result.collect()
    assert (english.overall, english.statements[0].request) == ("negative", False)
    assert (dutch.overall, dutch.statements) == (None, [])
    assert add_statements(result, output_column="again").columns[-2:] == ["again", "again_overall"]


def test_a_worker_loads_the_model_once(spark):
    @F.arrow_udf("array<long>")
    def cache_use(ids: pa.Array) -> pa.Array:
        from spacy_absa.spark import _load

        hits, loads, *_ = _load.cache_info()
        return pa.array([[os.getpid(), hits, loads]] * len(ids))

    def by_worker():
        rows = spark.range(0, 8, 1, 8).select(cache_use("id")).collect()
        return {worker: (hits, loads) for ((worker, hits, loads),) in rows}

    before = by_worker()
    for _ in range(2):
        add_aspects(to_frame(spark, REVIEWS)).collect()
    after = by_worker()
    assert any(hits >= before.get(worker, (0, 0))[0] + 4 for worker, (hits, _) in after.items())
    assert all(loads <= before.get(worker, (0, 0))[1] + 1 for worker, (_, loads) in after.items())


def test_exploded_offsets_fit_sparks_substring_and_the_model_runs_once(spark):
    result = add_aspects(to_frame(spark, REVIEWS)).where(F.size("aspects") > 0)
    aspects = result.select(F.col("text").alias("review"), F.inline("aspects"))
    cut = F.substring("review", F.col("start") + 1, F.col("end") - F.col("start"))
    query = aspects.select(cut.alias("cut"), "text")
    assert query._jdf.queryExecution().executedPlan().toString().count("ArrowEvalPython") == 1
    rows = query.collect()
    assert rows and all(row.cut == row.text for row in rows)


def test_the_docs_examples(spark, tmp_path, capsys):
    reviews = to_frame(spark, [TEXTS[0], "Food was lovely."], 1)
    reviews.withColumnRenamed("text", "review").write.parquet(str(tmp_path / "reviews.parquet"))
    code = "\n".join(code for language, code in blocks(SPARK_PAGE) if language == "python")
    # The JVM has a working folder of its own, and two cores need few partitions.
    code = re.sub(r'"(\w+\.parquet)"', lambda name: repr(str(tmp_path / name[1])), code)
    exec(re.sub(r"repartition\(\d+\)", "repartition(2)", code), {})
    header, first, *_ = re.findall(r"^\|.*", capsys.readouterr().out.replace(" ", ""), re.M)
    assert (header, first) == ("|lower(text)|polarity|count|", "|food|positive|2|")


def test_odd_columns_and_broken_utf8(spark, bundled):
    broken = b"\xff " + TEXTS[0].encode()
    text = F.lit(broken).cast("string")
    frame = spark.range(0, 1, 1, 1).select(
        text.alias("review.text"), F.struct(text.alias("body")).alias("post"), F.lit(None)
    )
    rows = [
        add_aspects(frame, name, output_column="found").select("found").collect()[0]
        for name in ("review.text", "post.body", "NULL")
    ]
    aspects = aspects_of(*statements_of(bundled, [broken.decode("utf-8", "replace")]))
    expected = [(aspect["text"], aspect["start"]) for aspect in aspects]
    assert expected
    assert [[(a.text, a.start) for a in row.found] for row in rows] == [expected, expected, []]


def test_bad_arguments_are_refused_on_the_driver(spark, tmp_path):
    frame = to_frame(spark, TEXTS)
    with pytest.raises(AnalysisException, match="review"):
        add_aspects(frame, "review")
    with pytest.raises(ValueError, match="'id' holds bigint, not text"):
        add_aspects(frame, "id")
    with pytest.raises(ValueError, match="already has a column 'ID'"):
        add_aspects(frame, output_column="ID")
    with pytest.raises(ValueError, match="No pipeline at"):
        add_aspects(frame, model=tmp_path)


def test_own_model_needs_no_folder_and_survives_a_killed_executor(spark, tiny_bert, tmp_path):
    nlp = overfit(pipeline("Plain", embedded(tiny_bert)))
    nlp.to_disk(tmp_path / "model")
    result = add_aspects(to_frame(spark, REVIEWS, 2), model=tmp_path / "model")
    shutil.rmtree(tmp_path / "model")
    signal = tmp_path / "worker"
    batches = []

    @F.arrow_udf(result.schema["aspects"].dataType)
    def stall_midway(aspects: pa.Array) -> pa.Array:
        task = pyspark.TaskContext.get()
        batches.append(len(aspects))
        if (task.partitionId(), task.attemptNumber(), len(batches)) == (1, 0, 2):
            signal.with_suffix(".part").write_text(str(os.getpid()))
            signal.with_suffix(".part").rename(signal)
            time.sleep(300)
        return aspects

    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(result.withColumn("aspects", stall_midway("aspects")).collect)
        while not signal.exists() and not job.done():
            time.sleep(0.1)
        assert not job.done(), job.result()
        worker = psutil.Process(int(signal.read_text()))
        executor = next(process for process in worker.parents() if process.name() == "java")
        assert psutil.Process() in executor.parents()
        assert "org.apache.spark.executor.CoarseGrainedExecutorBackend" in executor.cmdline()
        executor.kill()
        worker.kill()
        rows = job.result()
    assert_same_as_one_process(rows, nlp, REVIEWS)
    assert [(aspect.text, aspect.polarity) for aspect in rows[0].aspects] == labelled_verdicts()[0]


def test_a_text_over_the_limit_fails_the_job_with_the_cause(spark):
    frame = spark.range(0, 1, 1, 1).select(F.repeat(F.lit("a"), MAX_CHARACTERS + 1).alias("text"))
    with pytest.raises(PythonException, match="the limit is 100,000"):
        add_aspects(frame).collect()
