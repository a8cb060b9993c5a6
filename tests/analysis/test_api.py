import gc
import json
import pickle
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from thinc.api import NumpyOps, get_current_ops, set_current_ops

import spacy_absa
from spacy_absa.files.formats import open_table
from spacy_absa.pipeline.texts import judge_texts

TEXT = "The food was delicious but the service was terrible."
BED = "The bed was awful."
OWN = ["row", "statement", "polarity", "request", "topic", "aspect", "confidence", "opinions"]
OWN += ["sentence", "start", "end", "overall", "text"]


def aspects(results):
    return [[aspect["text"] for aspect in record["aspects"]] for record in results]


@pytest.fixture
def frame():
    return pd.DataFrame(
        {
            "review": [TEXT, None, BED],
            "branch": pd.Categorical(["North", "South", "North"]),
            "stars": pd.array([4, None, 1], "Int8"),
            "when": pd.to_datetime(
                ["2025-01-02 03:04:05.000000006", None, "2025-02-03"], utc=True, format="ISO8601"
            ),
            "Topic": [[1], [], None],
            "row": np.float32([1.5, np.nan, 2]),
            7: [True, False, True],
        },
        pd.Index(["b", "a", "b"], name="ticket"),
    )


def test_a_pandas_frame_keeps_its_index_and_its_types(frame):
    before = frame.copy()
    results = spacy_absa.analyze(frame, text_column="review")
    pd.testing.assert_frame_equal(frame, before)
    frame.loc[:, "stars"] = 0
    table = results.to_pandas()
    inputs = ["branch", "stars", "when", "Topic (input)", "row (input)", 7]
    assert list(table.columns) == [*OWN, "judged_by", *inputs]
    expected = before.iloc[[0, 0, 1, 2], 1:].set_axis(inputs, axis=1)
    pd.testing.assert_frame_equal(table[inputs], expected)
    assert table["aspect"].fillna("").tolist() == ["food", "service", "", "bed"]
    assert table["text"].iloc[0][table["start"].iloc[0] : table["end"].iloc[0]] == "food"
    assert list(results)[1]["fields"] == {
        **dict.fromkeys(["stars", "when", "row"]),
        **{"ticket": "a", "branch": "South", "Topic": [], "7": False},
    }
    assert results.to_polars()["stars"].to_list() == [4, 4, None, 1]


def test_a_polars_frame_keeps_its_types():
    frame = pl.DataFrame(
        {"text": [TEXT, None], "stars": [4, None], "shop": ["a", "b"], "tags": [["x"], []]},
        {
            "text": pl.String,
            "stars": pl.UInt8,
            "shop": pl.Enum(["a", "b"]),
            "tags": pl.List(pl.String),
        },
    )
    results = spacy_absa.analyze(frame)
    table = results.to_polars()
    assert table.select("stars", "shop", "tags").equals(frame.drop("text")[[0, 0, 1]])
    assert table.schema["stars"] == pl.UInt8 and table.schema["start"] == pl.Int64
    assert results.to_pandas()["shop"].tolist() == ["a", "a", "b"]


@pytest.mark.parametrize(
    "form",
    [
        list,
        iter,
        pd.Series,
        pl.Series,
        lambda texts: np.array(texts, object),
        lambda texts: [text or float("nan") for text in texts],
        lambda texts: [text or pd.NA for text in texts],
        lambda texts: ({"id": i, "comment": text} for i, text in enumerate(texts)),
    ],
)
def test_any_iterable_is_read_and_missing_texts_are_empty(form):
    results = spacy_absa.analyze(form([BED, None]))
    assert [record["text"] for record in results] == [BED, ""]
    assert aspects(results) == [["bed"], []] and len(results) == 2
    assert not any("warning" in record for record in results)


def test_no_reviews_give_an_empty_table(frame):
    assert list(spacy_absa.analyze([]).to_polars().columns) == OWN
    results = spacy_absa.analyze(frame[:0], text_column="review")
    assert results.to_pandas().empty and results._repr_html_() is None


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.xlsx", "out.parquet"])
def test_writing_later_gives_what_the_run_would_have_written(tmp_path, name):
    fields = {"day": date(2025, 1, 2), "at": datetime(2025, 1, 2, 3, tzinfo=UTC), "n": 1.5}
    path, later = tmp_path / name, tmp_path / f"later-{name}"
    spacy_absa.analyze([{"text": TEXT, **fields}], output=path).write(later)
    first, second = ([row.values for row in open_table(each).rows()] for each in (path, later))
    assert first == second
    assert name != "out.parquet" or fields.items() <= first[0].items()


def test_saved_results_give_the_same_records_table_and_report(frame, tmp_path):
    results = spacy_absa.analyze(frame)
    results.write(tmp_path / "out.jsonl")
    saved = spacy_absa.read_results(str(tmp_path / "out.jsonl"))
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert list(saved) == list(results) == list(map(json.loads, lines))
    assert saved.to_pandas()["statement"].dropna().tolist() == list(
        results.to_pandas()["statement"].dropna()
    )
    saved.report(tmp_path / "report.html", by="branch", title="Spring")
    assert "Spring" in (tmp_path / "report.html").read_text("utf-8")
    assert "service" in str(results).lower() and "service" in results._repr_html_().lower()
    with pytest.raises(ValueError, match="would overwrite the input"):
        saved.report(tmp_path / "report.html", csv=tmp_path / "out.jsonl")


def test_results_can_be_pickled_and_leave_no_file_behind(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert aspects(pickle.loads(pickle.dumps(spacy_absa.analyze(iter([BED]))))) == [["bed"]]
    gc.collect()
    assert not list(tmp_path.iterdir())


def test_results_stay_their_own_when_their_file_is_written_again(tmp_path):
    path = tmp_path / "out.jsonl"
    held = [spacy_absa.analyze([BED], output=path), spacy_absa.read_results(path)]
    spacy_absa.analyze([TEXT, TEXT], output=path)
    path.write_text("")
    for results in held:
        assert len(results) == 1 and results.to_polars()["text"].to_list() == [BED]


def test_a_run_on_the_cpu_ignores_the_device_that_was_chosen_before(monkeypatch):
    class OtherOps(NumpyOps):
        pass

    monkeypatch.setattr("thinc.api.require_gpu", lambda gpu_id: set_current_ops(OtherOps()))
    seen = []

    def noting(*arguments):
        seen.append(isinstance(get_current_ops(), OtherOps))
        return judge_texts(*arguments)

    monkeypatch.setattr("spacy_absa.pipeline.texts.judge_texts", noting)
    for gpu_id in (0, -1):
        spacy_absa.analyze([BED], gpu_id=gpu_id)
    assert seen == [True, False] and not isinstance(get_current_ops(), OtherOps)


def test_topics_and_the_threshold_last_for_one_call(tmp_path):
    def topics(**options):
        [record] = spacy_absa.analyze([BED], **options)
        return [statement["topic"] for statement in record["statements"]]

    usual = topics()
    (tmp_path / "topics.txt").write_text("Furniture: bed")
    assert topics(topics={"Sleep": ["bed"], "Queues": []}) == ["Sleep"]
    assert topics(topics=tmp_path / "topics.txt") == ["Furniture"]
    assert topics(threshold=1) == []
    assert topics() == usual


def test_several_columns_give_a_record_each_and_name_other_languages():
    row = {"id": 1, "title": BED, "body": "Das Essen war gut und der Wein ist nicht teuer."}
    results = spacy_absa.analyze([row], text_column=["title", "body"])
    assert [(r["row"], r["column"], r["fields"], r.get("language")) for r in results] == [
        (1, "title", {"id": 1}, None),
        (1, "body", {"id": 1}, "de"),
    ]
    assert set(results.to_pandas()["column"]) == {"title", "body"}


def test_notes_go_to_say_and_none_hides_them(capsys):
    notes, rows = [], [{"id": 1, "comment": ""}] * 200
    spacy_absa.analyze(rows, say=notes.append)
    assert notes[0] == "Reading 200 reviews from the column 'comment'."
    assert "200/200" in capsys.readouterr().err
    spacy_absa.analyze(rows, say=None)
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("reviews", "options", "message"),
    [
        (TEXT * 9, {}, "A string is a path"),
        ({"text": [TEXT]}, {}, "Cannot read reviews from a dict"),
        ([(1, TEXT)], {}, "Review 1 is a tuple"),
        (pl.LazyFrame({"text": [TEXT]}), {}, "Collect a lazy frame"),
        (["", "a" * 100_001], {}, "row 2: a text has 100,001 characters"),
        ([{"a": TEXT, "b": TEXT}], {}, "with `text_column`"),
        ([TEXT], {"threshold": 2}, "`threshold` must be"),
        ([TEXT], {"topics": ["Food"]}, "`topics` must be"),
        ([TEXT], {"topics": {}}, "`topics` has no topics"),
        ([TEXT], {"by": "shop"}, "`by` and the report's other options need `report`"),
        ([TEXT], {"resume": True}, "`resume` needs a file"),
        ([TEXT], {"sheet": "May"}, "only for files"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_an_error_names_the_keyword_and_no_flag(reviews, options, message):
    with pytest.raises(ValueError, match=message) as error:
        spacy_absa.analyze(reviews, **options)
    assert "--" not in str(error.value)


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(TypeError, match="text_colum"):
        spacy_absa.analyze([TEXT], text_colum="a")
