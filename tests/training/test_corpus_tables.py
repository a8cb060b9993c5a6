"""Tables with a row for each aspect, and the spellings of polarity."""

import csv
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa import read_results
from spacy_absa.files.writers import TABLE_WRITERS
from spacy_absa.training.corpus.options import ReadOptions
from spacy_absa.training.corpus.read import read_corpus

HEADER = ["text", "aspect", "polarity"]
MEAL = "Great food but the service was dreadful!"
ROWS = [[MEAL, "food", "positive"], [MEAL, "service", "negative"], ["We came on Friday.", "", ""]]
LABELS = [[(6, 10, "positive"), (19, 26, "negative")], []]
TWICE = "The tea was fine, but the iced tea was not."


def save(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


@pytest.fixture
def read(tmp_path):
    return lambda rows, **flags: read_corpus(save(tmp_path / "a.csv", rows), ReadOptions(**flags))


def labels(corpus):
    return [[(a.start, a.end, a.polarity) for a in text.labels] for text in corpus.texts]


@pytest.mark.parametrize(
    "header",
    [
        HEADER,
        ["Sentence", "Aspect Term", "Sentiment"],
        ["review_text", "target", "label"],
        [" TEXT ", "span", "Aspect-Sentiment"],
    ],
)
def test_usual_column_names(read, header):
    corpus = read([header, *ROWS])
    assert labels(corpus) == LABELS
    assert corpus.summary() == []


@pytest.mark.parametrize(
    ("name", "encoding", "delimiter"),
    [("a.csv", "utf-8-sig", ";"), ("a.txt", "utf-16", "\t"), ("a.tsv", "cp1252", "\t")],
)
def test_however_it_was_saved(tmp_path, name, encoding, delimiter):
    rows = [["My labels"], [], HEADER, *ROWS, ["", "", ""], ["Très bon café.", "café", "POS"]]
    corpus = read_corpus(save(tmp_path / name, rows, encoding, delimiter=delimiter))
    assert labels(corpus) == [*LABELS, [(9, 13, "positive")]]


def test_other_names_need_a_flag(read):
    rows = [["said", "thing", "verdict"], *ROWS]
    flags = {}
    for kind, name in zip(HEADER, rows[0], strict=True):
        with pytest.raises(ValueError, match=f"'said'.*'verdict'.*`{kind}_column`"):
            read(rows, **flags)
        flags[f"{kind}_column"] = name
    assert labels(read(rows, **flags)) == LABELS


def test_a_choice_between_columns_is_told(read):
    corpus = read([[*HEADER, "label"], [MEAL, "food", "positive", "FOOD#QUALITY"]])
    assert labels(corpus) == [[(6, 10, "positive")]]
    assert "`polarity_column`" in corpus.notes[0]


def test_rows_of_a_text_need_not_be_adjacent_or_repeat_it(read):
    assert labels(read([HEADER, ROWS[1], ROWS[2], ROWS[0]])) == LABELS
    assert labels(read([HEADER, ROWS[0], ["", "service", "negative"], ROWS[2]])) == LABELS


@pytest.mark.parametrize(
    ("text", "aspect", "expected"),
    [
        ("Good steak and tea.", "tea", (15, 18)),
        ("Battery  life is short.", "battery life", (0, 13)),
        ("The chef’s menu.", "chef's menu", (4, 15)),
        ("Food matters, and the food is good.", "Food", (0, 4)),
        ("Good cafe\u0301 here.", "café", (5, 10)),
        ("这个手机续航不错", "续航", (4, 6)),
        ("C++ (beta) support", "C++ (beta)", (0, 10)),
    ],
)
def test_aspects_are_found_by_their_words(read, text, aspect, expected):
    assert labels(read([HEADER, [text, aspect, "pos"]])) == [[(*expected, "positive")]]


@pytest.mark.parametrize(
    ("start", "end", "aspect", "expected", "relocated"),
    [
        (4, 7, "tea", (4, 7), False),
        ("31.0", "34.0", "tea", (31, 34), False),
        (31, "", "tea", (31, 34), False),
        (31, 34, "iced tea", (26, 34), True),
        (26, 34, "tea", (31, 34), True),
        (900, 908, "iced tea", (26, 34), True),
    ],
)
def test_offsets(read, start, end, aspect, expected, relocated):
    corpus = read([[*HEADER, "from", "to"], [TWICE, aspect, "neg", start, end]])
    assert labels(corpus) == [[(*expected, "negative")]]
    assert bool(corpus.summary()) == relocated


def test_offsets_without_words(read):
    corpus = read(
        [["text", "start", "end", "label"], [TWICE, 31, 34, "neg"], [TWICE, -3, 2, "neg"]]
    )
    assert labels(corpus) == [[(31, 34, "negative")]]
    assert corpus.dropped.places == {"offsets do not give the aspect": ["line 3"]}


def test_setfit_ordinals_count_inside_words_too(read):
    text = "Good steak, fine tea, and bad iced tea."
    rows = [[text, "tea", "positive", 1], [text, "tea", "negative", 2], [text, "tea", "neutral", 3]]
    corpus = read([["text", "span", "label", "ordinal"], *rows])
    assert labels(corpus) == [[(17, 20, "positive"), (35, 38, "negative")]]
    assert list(corpus.dropped.places.values()) == [["line 4 ('tea')"]]
    first = read([["text", "span", "label", "ordinal"], [text, "tea", "positive", 0]])
    assert labels(first) == [[(17, 20, "positive")]]


def test_faults_are_reported_by_row(read):
    rows = [
        [MEAL, "wine", "positive"],
        [TWICE, "tea", "positive"],
        ["Nice view.", "view", "positive"],
        ["Nice view.", "view", "negative"],
        ["Thin walls.", "walls", ""],
        ["Soft bed.", "bed", "POS"],
        ["Soft bed.", "bed", "positive"],
    ]
    corpus = read([HEADER, *rows])
    assert corpus.summary() == [
        "Dropped 1 (the aspect is not in its text): line 2 ('wine')",
        "Dropped 1 (the aspect occurs more than once; give its start and end, or an ordinal): "
        "line 3 ('tea')",
        "Dropped 2 (one aspect with two polarities):\n  line 4 ('view')\n  line 5 ('view')",
        "Dropped 1 (no polarity): line 6 ('walls')",
        "Dropped 1 (repeats a label): line 8 ('bed')",
    ]
    assert labels(corpus) == [[], [], [], [], [(5, 8, "positive")]]
    assert [text.complete for text in corpus.texts] == [False, False, False, False, True]


def test_faults_are_named_one_a_line_and_skips_by_a_few_examples(read):
    faults = [[f"Nice view {n}.", "wine", "positive"] for n in range(502)]
    corpus = read([HEADER, *faults, *[["", "", "positive"]] * 7])
    *_, skipped, lost = corpus.summary()
    assert lost.splitlines() == [
        "Dropped 502 (the aspect is not in its text):",
        *(f"  line {n} ('wine')" for n in range(2, 502)),
        "  and 2 more",
    ]
    assert skipped.endswith("line 507, line 508, and 2 more") and "\n" not in skipped
    assert corpus.dropped.summary(brief=True)[-1].endswith("line 6 ('wine'), and 497 more")


def polarities(read, spellings, **flags):
    rows = [[f"The food, day {i}.", "food", each] for i, each in enumerate(spellings)]
    return [a.polarity for text in read([HEADER, *rows], **flags).texts for a in text.labels]


@pytest.mark.parametrize(
    "spellings",
    [
        ["Negative", "NEUTRAL", " positive "],
        ["NEG", "Neu", "pos"],
        ["-1", "0", "1"],
        ["−1.0", "-0,0", "'+1"],
        ["-", "neutral", "+"],
        ["neg", "neutral", "1"],
        ["-1E+00", "0E+00", "1E+00"],
        ["negativo", "neutro", "positivo"],
    ],
)
def test_spellings(read, spellings):
    assert polarities(read, spellings) == ["negative", "neutral", "positive"]


@pytest.mark.parametrize(
    ("spellings", "flag", "message"),
    [
        (["0", "1"], None, "`labels=0=negative,1=positive"),
        (["0", "1", "2"], None, "`labels=0=negative,1=neutral,2=positive"),
        (["-1", "0", "1", "2"], None, "`labels=-1=NAME"),
        (["1", "2"], "2=positive", "polarity 1 is not clear"),
        ([f"0.{i}" for i in range(11, 30)], None, "`polarity_column`"),
        (["pos"], "positive", "takes pairs"),
        (["pos"], "0=a,0.0=b", "two meanings"),
    ],
)
def test_unclear_numbers_are_asked_about(read, spellings, flag, message):
    with pytest.raises(ValueError, match=message):
        polarities(read, spellings, labels=flag)


def test_missing_values_are_no_labels(read):
    assert polarities(read, ["NaN", "n/a", "#N/A", "#DIV/0!", "NULL", "none"]) == ["none"]


def test_copies_that_differ_in_spacing_are_one_text(read):
    assert labels(read([HEADER, ROWS[0], [f" {MEAL} ", *ROWS[1][1:]], ROWS[2]])) == LABELS


def test_labels_of_ones_own(read):
    assert polarities(read, ["Mixed", "mixed", "POS"]) == ["mixed", "mixed", "positive"]
    assert polarities(read, ["0", "1.0"], labels="0=neg, 1=Mixed") == ["negative", "mixed"]
    assert polarities(read, ["Mixed", "POS"], labels="mixed=,positive=good") == ["good"]


def span(text, words):
    return {"text": words, "start": text.rindex(words), "end": text.rindex(words) + len(words)}


def save_results(path, marked):
    """What `analyze` writes for texts, each with an aspect and its opinion, or with neither."""
    results = []
    for row, (text, aspect, opinion) in enumerate(marked, 1):
        found = []
        if aspect:
            verdict = {"polarity": "negative", "confidence": 0.9, "opinions": [span(text, opinion)]}
            found = [span(text, aspect) | verdict]
        fields = {"sentiment": "5", "to": "desk"}
        results.append(json.dumps({"row": row, "text": text, "fields": fields, "aspects": found}))
    (saved := path.with_name("saved.jsonl")).write_text("\n".join(results))
    read_results(saved).write(path)
    return path


@pytest.mark.parametrize("suffix", [".jsonl", *TABLE_WRITERS])
def test_the_output_of_analyze_reads_back(tmp_path, suffix):
    marked = [
        ("- tea fine\r\n- 😀 iced tea <b>weak</b>", "tea", "weak"),
        ("=SUM(A1) and @home app is slow", "@home app", "slow"),
        ("'-' key is stuck", "key", "stuck"),
        ("We came on Friday.", None, None),
    ]
    corpus = read_corpus(save_results(tmp_path / f"out{suffix}", [*marked, ("", None, None)]))
    assert [text.text for text in corpus.texts] == [text for text, _, _ in marked]
    assert [[label.ranges for label in text.labels] for text in corpus.texts] == [
        [tuple(tuple(span(text, words).values())[1:] for words in pair)] if pair[0] else []
        for text, *pair in marked
    ]
    assert list(corpus.dropped.places) == ["empty text"]
    assert not corpus.relocated


def test_a_corrected_export(tmp_path):
    marked = [("+ The battery life and keys are poor", "battery", "poor"), (MEAL, "was", "Great")]
    with save_results(tmp_path / "out.csv", marked).open(encoding="utf-8-sig", newline="") as file:
        first, second = csv.DictReader(file)
    rows = [
        first | {"aspect": "battery life", "polarity": "Mixed"},
        dict.fromkeys(first, "") | {"aspect": "keys", "polarity": "neg"},
        second | {"aspect": "", "polarity": ""},
    ]
    saved = save(tmp_path / "fixed.csv", [list(first), *map(dict.values, rows)], delimiter=";")
    corpus = read_corpus(saved)
    assert labels(corpus) == [[(6, 18, "mixed"), (23, 27, "negative")], []]
    assert all(text.complete for text in corpus.texts)


def test_rows_of_json_and_pyabsa_results(tmp_path):
    path = tmp_path / "a.json"
    path.write_text(json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS]))
    assert labels(read_corpus(path)) == LABELS
    result = {"sentence": MEAL, "aspect": ["food", "service"], "position": [[1], [4]]}
    path.write_text(json.dumps([result | {"sentiment": ["Positive", "Negative"]}]))
    assert labels(read_corpus(path)) == LABELS[:1]


AROUND = st.text(" \n\r\"',;=-+@<>😀éx", max_size=8)


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(before=AROUND, after=AROUND)
def test_any_text_survives_the_csv(tmp_path_factory, before, after):
    text = f"{before} tea is tea {after} bad"
    path = save_results(tmp_path_factory.mktemp("csv") / "out.csv", [(text, "tea", "bad")])
    (read_back,) = read_corpus(path).texts
    assert read_back.text == text
    assert [label.start for label in read_back.labels] == [text.rindex("tea")]


@pytest.mark.parametrize("again", ["The café’s tea and cake.", "The cafe\u0301's tea and cake."])
def test_a_text_and_a_polarity_may_be_typed_another_way(read, again):
    rows = [["The café's tea and cake.", "tea", "positive"], [again, "cake", "ｎｅｇａｔｉｖｅ"]]
    (text,) = read([["text", "aspect", "polarity"], *rows]).texts
    found = [(text.text[label.start : label.end], label.polarity) for label in text.labels]
    assert found == [("tea", "positive"), ("cake", "negative")]
