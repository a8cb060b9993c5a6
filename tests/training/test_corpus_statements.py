"""Labels with no aspect, and labels with a category, in each form that has them."""

import json

import pytest
import spacy

from spacy_absa.training.corpus.docbin import to_doc, write_docs
from spacy_absa.training.corpus.options import ReadOptions
from spacy_absa.training.corpus.read import read_corpus

TEXT = "Good tea but far too dear"


def memd_quad(aspect, category, opinion, sentiment):
    aspect, opinion = ({"from": start, "to": end} for start, end in (aspect, opinion))
    return {"aspect": aspect, "category": category, "opinion": opinion, "sentiment": sentiment}


QUADS = [memd_quad((1, 2), "Drink", (0, 1), "POS"), memd_quad((-1, -1), "Price", (4, 6), "NEG")]
STATEMENTS = [
    {"aspect": "tea", "polarity": "positive", "topic": "Drink"},
    {"polarity": "negative", "category": "Price"},
]
FORMS = {
    "a.xml": f"""<sentence><text>{TEXT}</text>
        <Opinion target="tea" category="Drink" polarity="positive" from="5" to="8"/>
        <Opinion target="NULL" category="Price" polarity="negative" from="0" to="0"/></sentence>""",
    "acos.tsv": f"{TEXT}\t1,2 Drink 2 0,1\t-1,-1 Price 0 4,6\n",
    "memd.json": json.dumps([{"raw_words": TEXT, "quadruples": QUADS}], indent=2),
    "a.csv": f"text,aspect,polarity,Category\n{TEXT},tea,+,Drink\n{TEXT},,-,Price\n",
    "a.jsonl": json.dumps({"text": TEXT, "statements": STATEMENTS}),
}


@pytest.fixture
def read(tmp_path):
    def read(content, name, **options):
        (tmp_path / name).write_text(content)
        return read_corpus(tmp_path / name, ReadOptions(**options))

    return read


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same(read, name):
    corpus = read(FORMS[name], name)
    (text,) = corpus.texts
    (named,), (unnamed,) = text.labels, text.unnamed
    assert (named.start, named.end, named.polarity, named.topic) == (5, 8, "positive", "Drink")
    assert (unnamed.polarity, unnamed.topic, unnamed.clause) == ("negative", "Price", None)
    assert TEXT[unnamed.start : unnamed.end] in (TEXT, "too dear")
    assert text.categories == [("Drink", "positive"), ("Price", "negative")]
    assert text.complete and not corpus.dropped.places


@pytest.mark.parametrize("name", FORMS)
def test_a_docbin_keeps_it_all(read, name, tmp_path):
    (text,) = read(FORMS[name], name).texts
    write_docs([to_doc(spacy.blank("en"), text)], tmp_path / "a.spacy")
    (again,) = read_corpus(tmp_path / "a.spacy").texts
    assert (again.statements, again.categories) == (text.statements, text.categories)


def test_categories_outlive_merged_and_dropped_labels(read):
    line = f"{TEXT}\t1,2 Taste 2 0,1\t1,2 Price 0 4,6\nGood tea\t1,2 Taste 2 0,1\t1,2 Smell 2 -1,-1"
    dropped, merged = read(line, "a.tsv").texts
    assert not dropped.labels and dropped.polarities == {"positive", "negative"}
    assert dropped.categories == [("Taste", "positive"), ("Price", "negative")]
    assert len(merged.labels) == 1
    assert merged.categories == [("Taste", "positive"), ("Smell", "positive")]


def test_unnamed_verdicts_are_known_only_in_a_file_that_marks_some(read):
    table = "text,aspect,polarity\nGood tea,tea,positive\nHello,,N/A\nHi,noaspectterm,none\n"
    assert [text.unnamed for text in read(table, "a.csv").texts] == [None] * 3
    texts = read(f"{table}Never again,NULL,negative\n", "a.csv").texts
    assert [len(text.unnamed) for text in texts] == [0, 0, 0, 1]


@pytest.mark.parametrize(
    "name, content",
    [
        (
            "a.xml",
            '<sentence><text>Dim screen</text><Opinion category="A" polarity="-"/></sentence>',
        ),
        ("a.csv", "text,topic,polarity\nDim screen,A,-\n"),
    ],
)
def test_a_file_of_categories_alone_says_nothing_of_aspects(read, name, content):
    (text,) = read(content, name).texts
    assert not text.complete and text.categories == [("A", "negative")]


def test_the_topic_column_can_be_named_or_left_out(read):
    (text,) = read(FORMS["a.csv"], "a.csv", topic_column="").texts
    assert not text.categories and text.labels[0].topic is None
    (text,) = read("text,aspect,polarity\nDear,PRICE,-\n", "a.csv", topic_column="aspect").texts
    assert text.categories == [("PRICE", "negative")]


def test_a_statement_column_gives_clauses(read):
    rows = f"{TEXT},tea,+,Good tea\n{TEXT},,-,far too dear\nBad,,-,other words\n"
    corpus = read(f"text,aspect,polarity,statement\n{rows}", "a.csv")
    clauses = [[label.clause for label in text.statements] for text in corpus.texts]
    assert clauses == [[(0, 8), (13, 25)], [None]]
    assert corpus.unplaced == ["line 4 ('other words')"]


def test_a_corrected_aspect_wins_over_its_statement(read):
    tea = {"text": "tea", "start": 5, "end": 8}
    statements = [
        {"text": "Good tea", "start": 0, "end": 8, "aspect": tea, "polarity": "+", "topic": "A"},
        {"text": "far too dear", "start": 13, "end": 25, "aspect": None, "polarity": "-"},
    ]
    record = {"text": TEXT, "aspects": [tea | {"polarity": "neutral"}], "statements": statements}
    corpus = read(json.dumps(record), "a.jsonl")
    found = [(a.polarity, a.clause, a.topic) for a in corpus.texts[0].statements]
    assert found == [("neutral", (0, 8), "A"), ("negative", (13, 25), None)]
    assert corpus.dropped.places == {'a statement that "aspects" contradicts': ["line 1 ('tea')"]}


def test_a_broken_quadruple_is_reported_by_its_line(read):
    with pytest.raises(ValueError, match="line 2: not a sentence and"):
        read(f"{FORMS['acos.tsv']}Tea\t5,9 Drink 2 -1,-1", "a.tsv")


def test_the_papers_task_has_none_of_this(read):
    text = read(FORMS["a.xml"], "a.xml").texts[0].aspects_only()
    assert list(to_doc(spacy.blank("en"), text).spans) == ["aspects"]
