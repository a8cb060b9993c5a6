"""Exports of Prodigy, Label Studio and doccano, and our own JSON Lines."""

import csv
import json

import pytest

from spacy_absa.training.corpus.options import ReadOptions
from spacy_absa.training.corpus.read import read_corpus

MEAL = "Great food but the service was dreadful!"
BOTH = [("food", "positive"), ("service", "negative")]
# "tea" is at 12 in characters, and at 14 in UTF-16 units.
EMOJI = "😀😀 tea, hot tea is good"


@pytest.fixture
def read(tmp_path):
    def read(*records, array=False, **flags):
        path = tmp_path / "export.json"
        path.write_text(json.dumps(records) if array else "\n".join(map(json.dumps, records)))
        return read_corpus(path, ReadOptions(**flags))

    return read


def aspects(corpus):
    return [[(t.text[a.start : a.end], a.polarity) for a in t.labels] for t in corpus.texts]


def span(start, end, label):
    return {"start": start, "end": end, "label": label}


def test_own_json_lines(read):
    food = {"start": 6, "end": 10, "polarity": "POS", "opinions": [{"start": 0, "end": 5}]}
    corpus = read(
        {"text": MEAL, "aspects": [food, {"term": "service", "sentiment": -1}]},
        {"text": "We came on Friday.", "aspects": []},
    )
    assert aspects(corpus) == [BOTH, []]
    assert [label.opinions for label in corpus.texts[0].labels] == [((0, 5),), None]


@pytest.mark.parametrize(
    "broken",
    [
        {"text": MEAL},
        {"text": MEAL, "aspects": "food"},
        {"text": MEAL, "aspects": [{"polarity": "positive"}]},
        {"text": [MEAL], "aspects": []},
    ],
)
def test_a_broken_record_is_named(read, broken):
    with pytest.raises(ValueError, match="export.json, line 2: expected"):
        read({"text": MEAL, "aspects": [span(6, 10, "pos")]}, broken)


def test_prodigy_takes_only_accepted_tasks(read):
    task = {"_task_hash": 1, "_view_id": "spans_manual", "answer": "accept"}
    corpus = read(
        task | {"text": MEAL, "spans": [span(6, 10, "POSITIVE"), span(19, 26, "NEGATIVE")]},
        task | {"text": "Bad bed", "spans": [span(4, 7, "POSITIVE")], "answer": "reject"},
        task | {"text": "Hm", "answer": "ignore"},
        task | {"text": "We came on Friday."},
        task | {"text": EMOJI, "spans": [span(12, 15, "POSITIVE")]},
    )
    assert aspects(corpus) == [BOTH, [], [("tea", "positive")]]
    assert all(text.complete for text in corpus.texts)
    assert corpus.dropped.places == {"answered reject": ["line 2"], "answered ignore": ["line 3"]}


def test_prodigy_choices_about_highlighted_spans(read):
    task = {"text": MEAL, "_view_id": "choice", "answer": "accept"}
    food = task | {"spans": [span(6, 10, "DISH")], "accept": ["positive"]}
    service = task | {"spans": [{"start": 19, "end": 26}], "accept": ["negative"]}
    corpus = read(food, service)
    assert (aspects(corpus), corpus.texts[0].complete) == ([BOTH], True)
    corpus = read(food, service | {"answer": "ignore"})
    assert (aspects(corpus), corpus.texts[0].complete) == ([BOTH[:1]], False)


def test_prodigy_yes_to_one_span_says_nothing_of_the_rest(read):
    task = {"text": MEAL, "_view_id": "ner", "spans": [span(6, 10, "POS")], "answer": "accept"}
    assert not read(task).texts[0].complete


def test_prodigy_relations(read):
    food, great = span(6, 10, "ASPECT"), span(0, 5, "OPINION")
    arrow = {"head_span": great, "child_span": food, "label": "POS"}
    spans = [great, food, span(19, 26, "ASPECT")]
    corpus = read({"text": MEAL, "spans": spans, "relations": [arrow], "answer": "accept"})
    assert aspects(corpus) == [BOTH[:1]]
    assert corpus.texts[0].labels[0].opinions == ((0, 5),)
    assert corpus.dropped.places == {"no polarity": ["line 1 ('service')"]}


def region(start, end, name, kind="labels", **more):
    value = {"start": start, "end": end, kind: [name], **more}
    return {"id": f"r{start}", "type": kind, "value": value}


def task(number, *annotations, text=MEAL):
    done = [each if isinstance(each, dict) else {"result": each} for each in annotations]
    return {"id": number, "data": {"review": text, "shop": "A"}, "annotations": done}


def test_label_studio(read):
    whole_text = {"type": "choices", "value": {"choices": ["Neutral"]}}
    corpus = read(
        task(1, [region(6, 10, "Positive"), region(19, 26, "Negative"), whole_text]),
        task(2) | {"predictions": [{"result": [region(6, 10, "Negative")]}]},
        task(3, {"result": [], "was_cancelled": True}),
        task(4, [], text="We came on Friday."),
        array=True,
    )
    assert aspects(corpus) == [BOTH, []]
    assert corpus.dropped.places == {"not annotated": ["task 2", "task 3"]}


def test_label_studio_with_two_annotations(read):
    first = [region(6, 10, "Positive"), region(19, 26, "Negative")]
    second = [region(6, 10, "Positive"), region(19, 26, "Neutral")]
    corpus = read(task(7, first, second))
    assert aspects(corpus) == [BOTH[:1]]
    assert "(one aspect with two polarities): task 7 ('service')" in corpus.summary()[-1]
    assert aspects(read(task(7, {"result": first, "ground_truth": True}, second))) == [BOTH]


def test_label_studio_choices_for_each_region_and_opinions(read):
    result = [
        *(region(6, 10, "Dish"), region(6, 10, "Positive", "choices"), region(0, 5, "Opinion")),
        {"type": "relation", "from_id": "r6", "to_id": "r0"},
    ]
    corpus = read(task(1, result), task(2, [region(19, 26, "Staff")]))
    assert aspects(corpus) == [BOTH[:1], []]
    assert corpus.texts[0].labels[0].opinions == ((0, 5),)
    assert list(corpus.dropped.places) == ["no polarity"]


@pytest.mark.parametrize("start", [12, 14])
def test_label_studio_counts_emoji_either_way(read, start):
    corpus = read(task(1, [region(start, start + 3, "Positive", text="tea")], text=EMOJI))
    assert [label.ranges for label in corpus.texts[0].labels] == [((12, 15),)]
    assert corpus.summary() == []


def test_label_studio_short_forms(read, tmp_path):
    marks = [region(6, 10, "Positive", text="food"), region(19, 26, "Negative", text="service")]
    marks = [mark["value"] for mark in marks]
    rows = [
        {"text": MEAL, "annotation_id": 1, "verdict": marks},
        {"text": "We came on Friday.", "annotation_id": 2},
        {"text": "Nobody saw this.", "annotation_id": ""},
    ]
    assert aspects(read(*rows, array=True)) == [BOTH, []]
    rows[0]["verdict"] = json.dumps(marks)
    with (tmp_path / "a.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    assert aspects(read_corpus(tmp_path / "a.csv")) == [BOTH, []]


@pytest.mark.parametrize(
    ("text", "column"), [("text", "label"), ("text", "labels"), ("data", "label")]
)
def test_doccano(read, text, column):
    corpus = read(
        {"id": 1, text: "We came on Friday.", column: []},
        {"id": 2, text: MEAL, column: [[6, 10, "POS"], [19, 26, "NEG"]], "Comments": []},
    )
    assert aspects(corpus) == [[], BOTH]
    assert corpus.summary() == []


def test_doccano_relations(read):
    entities = [
        {"id": 8, "label": "Opinion", "start_offset": 0, "end_offset": 5},
        {"id": 9, "label": "Aspect", "start_offset": 6, "end_offset": 10},
    ]
    arrow = {"id": 1, "from_id": 9, "to_id": 8, "type": "Positive"}
    corpus = read({"text": MEAL, "entities": entities, "relations": [arrow]})
    assert aspects(corpus) == [BOTH[:1]]
    assert corpus.texts[0].labels[0].opinions == ((0, 5),)


@pytest.mark.parametrize(
    ("text", "start", "expected"),
    [
        (EMOJI, 14, 12),
        (EMOJI, 12, 12),
        ("😀😀😀😀 hot tea pot", 13, 9),  # "pot" in characters, but doccano counts units
        ("Yes.\r\nThe tea", 9, 10),
    ],
)
def test_doccano_offsets(read, text, start, expected):
    corpus = read({"text": text, "label": [[start, start + 3, "POS"]]})
    assert [label.ranges for label in corpus.texts[0].labels] == [((expected, expected + 3),)]


def test_offsets_that_fit_no_way_of_counting_are_reported(read):
    corpus = read({"text": "👍🏽 Lovely breakfast", "label": [[9, 18, "POS"]]})
    assert aspects(corpus) == [[]]
    assert "do not give whole words): line 1" in corpus.summary()[0]


def test_bare_offsets_that_cut_a_word_are_kept_with_a_warning(read):
    corpus = read({"text": MEAL, "label": [[5, 11, "POS"], [17, 24, "NEG"]]})
    assert aspects(corpus) == [[("food", "positive"), ("e servi", "negative")]]
    assert corpus.summary() == ["Warning: these offsets cut through a word: line 1 ('e servi')"]


def test_a_doccano_span_may_end_in_a_space_after_an_emoji(read):
    corpus = read({"text": EMOJI, "label": [[14, 18, "POS"]]})
    assert [label.ranges for label in corpus.texts[0].labels] == [((12, 15),)]
    assert corpus.summary() == []


@pytest.mark.parametrize(
    "metadata",
    [
        {"target": "lunch", "sentiment": 4},
        {"review": "A title", "comment": "Checked"},
        {"location": [[52.5, 13.4]], "spans": [], "statements": ["a"]},
        {"meta": {"shop": "A"}, "answer": None},
    ],
)
@pytest.mark.parametrize("text", ["text", "data"])
def test_doccano_metadata_may_have_any_name(read, text, metadata):
    corpus = read({"id": 1, text: MEAL, **metadata, "label": [[6, 10, "POS"], [19, 26, "NEG"]]})
    assert aspects(corpus) == [BOTH]


def in_set(name, *regions):
    return [each | {"from_name": name} for each in regions]


VERDICTS = [region(6, 10, "Positive"), region(19, 26, "Negative")]


def test_label_studio_reads_one_set_of_labels(read):
    result = in_set("ner", region(0, 5, "BRAND"), region(6, 10, "DISH")) + in_set("s", *VERDICTS)
    corpus = read(task(1, result))
    assert aspects(corpus) == [BOTH] and "'s', and not from 'ner'" in corpus.notes[0]
    assert aspects(read(task(1, result), polarity_column="ner"))[0][0] == ("Great", "brand")
    assert read(task(1, result), topic_column="ner").texts[0].categories == [("DISH", "positive")]


def test_label_studio_asks_between_two_sets_of_polarities(read):
    result = in_set("writer", *VERDICTS) + in_set("reader", region(6, 10, "Neutral"))
    with pytest.raises(ValueError, match="'writer', 'reader'. Name one with `polarity_column`"):
        read(task(1, result))


def test_label_studio_short_export_merges_a_tasks_annotations(read):
    marks = [each["value"] for each in VERDICTS]
    row = {"id": 7, "text": MEAL, "ner": [region(0, 5, "BRAND")["value"]]}
    other = [marks[0], region(19, 26, "Neutral")["value"]]
    corpus = read(row | {"annotation_id": 1, "s": marks}, row | {"annotation_id": 2, "s": other})
    assert aspects(corpus) == [BOTH[:1]]
    assert list(corpus.dropped.places) == ["repeats a label", "one aspect with two polarities"]


def test_label_studio_leaves_out_a_completion_that_was_skipped(read):
    done = [{"result": VERDICTS[:1]}, {"result": VERDICTS[1:], "skipped": True}]
    assert aspects(read({"id": 1, "data": {"text": MEAL}, "completions": done})) == [BOTH[:1]]
