"""Saved results carry their statements' meanings. Where they do not, the clauses are read."""

import copy
from base64 import b64decode, b64encode

import pytest

import spacy_absa
from spacy_absa.findings.saved_meanings import SavedMeanings
from spacy_absa.pipeline import alone

REVIEWS = ["The pizza was cold. The staff were rude.", "It crashes on launch.", "", "Great bed."]


@pytest.fixture(scope="module")
def results():
    return spacy_absa.analyze(REVIEWS, say=None)


@pytest.fixture
def read(monkeypatch):
    """The clauses that the model is asked to read."""
    texts, read_quotes = [], alone.read_quotes

    def noting(quotes, model):
        texts.extend(quote.text for quote in quotes)
        return read_quotes(quotes, model)

    monkeypatch.setattr(alone, "read_quotes", noting)
    return texts


def vectors_of(records):
    saved = SavedMeanings()
    for record in records:
        saved.add(record, range(len(record["statements"])))
    return saved.meanings().vectors()


def alike(records, results):
    return (vectors_of(records) * vectors_of(results)).sum(1).min() > 0.7


def test_saved_meanings_need_no_model_and_stay_out_of_tables(results, read, tmp_path):
    results.write(tmp_path / "results.jsonl")
    assert len(vectors_of(spacy_absa.read_results(tmp_path / "results.jsonl"))) == 4 and not read
    assert "meanings" not in results.to_pandas()


def test_a_table_has_its_clauses_read(results, read, tmp_path):
    results.write(tmp_path / "results.csv")
    assert alike(spacy_absa.read_results(tmp_path / "results.csv"), results) and len(read) == 4


@pytest.mark.parametrize("damaged", [None, 7, ["AAAA"], ["AAAA", "AAAA"], ["é", "x"], [1, 2]])
def test_meanings_that_do_not_fit_their_statements_are_not_used(results, read, damaged):
    records = list(results)
    records[0]["meanings"] = damaged
    assert alike(records, results) and len(read) == 2


def test_another_models_meanings_serve_only_if_they_are_like_the_bundled_ones(results):
    alike_model = [record | {"judged_by": "model=mine; weights=1"} for record in results]
    assert (vectors_of(alike_model) == vectors_of(results)).all()
    other = copy.deepcopy(alike_model)
    for record in other:
        codes = record.get("meanings", ())
        record["meanings"] = [b64encode(b64decode(code)[::-1]).decode() for code in codes]
    assert alike(other, results)
