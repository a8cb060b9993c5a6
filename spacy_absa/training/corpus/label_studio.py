"""Label Studio's exports: the full JSON, and the short JSON-MIN and CSV."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from . import usual_names as names
from .locate import Mention, place_mentions
from .options import ReadOptions
from .polarities import is_polarity
from .records import Corpus, LabelledText
from .spans import aspects_among, expecting, names_aspect, names_opinion, text_of, to_mentions
from .usual_names import Record, as_list, choose, usual

Results = list[dict[str, Any]]  # one person's regions and relations


class _Task(NamedTuple):
    place: str
    text: str
    annotations: list[Results]


class _Sets(NamedTuple):
    """The parts that a project's sets of labels play. Each set is known by its `from_name`."""

    polarity: str | None
    topic: str | None
    # Those that mark the regions about which `polarity` is a choice.
    hosts: set[str]


def read_label_studio(
    records: list[Record], options: ReadOptions, corpus: Corpus
) -> Iterator[LabelledText]:
    """Annotations count, and predictions do not."""
    data = [task["data"] for _, task in records if isinstance(task.get("data"), dict)]
    keys = list(dict.fromkeys(key for fields in data for key in fields))
    usual_names = keys if len(keys) == 1 else names.TEXT
    column = choose(keys, usual_names, options.text_column, "text", corpus.notes)
    tasks = []
    for line, task in records:
        place = f"task {task['id']}" if "id" in task else line
        with expecting(f'a Label Studio task with "{column}" and annotations', place):
            given = task.get("annotations", task.get("completions")) or ()
            done = [
                each for each in given if not (each.get("was_cancelled") or each.get("skipped"))
            ]
            results = [each["result"] for each in done if each.get("ground_truth")]
            results = results or [each["result"] for each in done]
            tasks.append(_Task(place, text_of(task["data"], column), results))
    return _read(tasks, options, corpus)


def read_short_export(
    records: list[Record], text_column: str, options: ReadOptions, corpus: Corpus
) -> Iterator[LabelledText]:
    """A record for each annotation of a task, with a column for each set of labels."""
    tasks: dict[Any, _Task] = {}
    for place, record in records:
        with expecting(f'a Label Studio record with "{text_column}"', place):
            text = text_of(record, text_column)
            task = tasks.setdefault((record.get("id") or place, text), _Task(place, text, []))
        if record.get("annotation_id"):
            values = [(name, v) for name, cell in record.items() for v in as_list(cell) or ()]
            task.annotations.append(
                [{"from_name": name, "value": v} for name, v in values if isinstance(v, dict)]
            )
    return _read(list(tasks.values()), options, corpus)


def _read(tasks: list[_Task], options: ReadOptions, corpus: Corpus) -> Iterator[LabelledText]:
    """The annotations of several people are put together."""
    sets = _choose_sets(tasks, options, corpus.notes)
    for place, text, annotations in tasks:
        with expecting("regions of text", place):
            mentions = [aspect for each in annotations for aspect in _aspects(each, sets, place)]
        if annotations:
            yield place_mentions(text, mentions, place, corpus)
        else:
            corpus.dropped.skip("not annotated", place)


def _choose_sets(tasks: list[_Task], options: ReadOptions, notes: list[str]) -> _Sets:
    values: dict[str, set[str]] = defaultdict(set)
    places: dict[str, set[Any]] = defaultdict(set)
    choices = set()
    for task in tasks:
        with expecting("regions of text", task.place):
            for region in (region for each in task.annotations for region in _regions(each)):
                values[name := _set_of(region)].update(_labels(region))
                places[name].add((task.place, _key(region)))
                choices |= {name} if "choices" in region["value"] else set()
    if not (sets := [name for name in values if not all(map(names_opinion, values[name]))]):
        return _Sets(None, None, set())
    if given := options.polarity_column or options.aspect_column:
        polarity = choose(sets, (), given, "polarity", notes)
    else:
        likely = (
            [name for name in sets if any(map(is_polarity, values[name]))]
            or [name for name in sets if name in choices]
            or [name for name in sets if any(map(names_aspect, values[name]))]
            or sets
        )
        if len(likely) > 1:
            listed = ", ".join(map(repr, likely))
            raise ValueError(f"the sets of labels are {listed}. Name one with `polarity_column`.")
        polarity = likely[0]
    others, topic = [name for name in sets if name != polarity], None
    if options.topic_column or (options.topic_column is None and usual(others, names.TOPIC)):
        topic = choose(others, names.TOPIC, options.topic_column, "topic", notes)
    hosts = {name for name in others if polarity in choices and places[name] & places[polarity]}
    if unused := [repr(name) for name in others if name != topic and name not in hosts]:
        notes.append(
            f"The labels are read from {polarity!r}, and not from {' or '.join(unused)}; "
            "`polarity_column` picks another set."
        )
    return _Sets(polarity, topic, hosts)


def _aspects(results: Results, sets: _Sets, place: str) -> list[Mention]:
    regions = _regions(results)
    judged = {_key(region) for region in regions if _set_of(region) == sets.polarity}
    topics = {_range(r): _labels(r) for r in regions if _set_of(r) == sets.topic}
    spans = []
    for region in regions:
        labels = _labels(region)
        if _set_of(region) != sets.polarity and not any(map(names_opinion, labels)):
            if _set_of(region) not in sets.hosts or _key(region) in judged:
                continue
            labels = []  # a region whose choice was left open
        spans += [
            (_key(region), replace(mention, topic=topic))
            for mention in to_mentions(region["value"] | {"labels": labels}, place)
            for topic in topics.get(_range(region)) or [None]  # type: ignore[list-item]
        ]
    relations = [
        (result["from_id"], result["to_id"], label)
        for result in results
        if result.get("type") == "relation"
        for label in result.get("labels") or [""]
    ]
    return aspects_among(spans, relations)


def _regions(results: Results) -> Results:
    marked = (result for result in results if "start" in result.get("value", ()))
    return [region for region in marked if region["value"].keys() & {"labels", "choices"}]


def _set_of(region: dict[str, Any]) -> str:
    return region.get("from_name") or region["type"]


def _labels(region: dict[str, Any]) -> list[str]:
    return [
        str(each) for each in region["value"].get("labels") or region["value"].get("choices", ())
    ]


def _range(region: dict[str, Any]) -> tuple[int, int]:
    return region["value"]["start"], region["value"]["end"]


def _key(region: dict[str, Any]) -> Any:
    return region.get("id", _range(region))
