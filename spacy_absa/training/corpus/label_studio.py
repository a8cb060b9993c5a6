"""Label Studio's full JSON export."""

from collections.abc import Iterator
from typing import Any

from . import columns as names
from .columns import Record, choose
from .locate import Mention, place_mentions
from .records import Corpus, LabelledText
from .spans import aspects_among, expecting, names_opinion, text_of, to_mentions


def read_label_studio(
    records: list[Record], text_column: str | None, corpus: Corpus
) -> Iterator[LabelledText]:
    """Annotations count, and predictions do not. Those of several people are put together."""
    data = [task["data"] for _, task in records if isinstance(task.get("data"), dict)]
    keys = list(dict.fromkeys(key for fields in data for key in fields))
    column = choose(keys, keys if len(keys) == 1 else names.TEXT, text_column, "text", corpus.notes)
    shape = f'a Label Studio task with "{column}" and regions of text'
    tasks = []
    for line, task in records:
        place = f"task {task['id']}" if "id" in task else line
        with expecting(shape, place):
            given = task.get("annotations", task.get("completions")) or ()
            done = [each for each in given if not each.get("was_cancelled")]
            results = [each["result"] for each in done if each.get("ground_truth")]
            results = results or [each["result"] for each in done]
            has_choices = any(map(_choices, results))
            tasks.append((place, text_of(task["data"], column), results, has_choices))
    # Where a project has a choice for each region, that is the polarity and the label a category.
    by_choice = any(has_choices for *_, has_choices in tasks)
    for place, text, results, _ in tasks:
        with expecting(shape, place):
            mentions = [aspect for each in results for aspect in _aspects(each, place, by_choice)]
        if results:
            yield place_mentions(text, mentions, place, corpus)
        else:
            corpus.dropped.skip("not annotated", place)


def _regions(results: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [result for result in results if "start" in result.get("value", ())]


def _choices(results: list[dict[str, Any]]) -> dict[Any, list[str]]:
    return {_key(r): r["value"]["choices"] for r in _regions(results) if "choices" in r["value"]}


def _aspects(results: list[dict[str, Any]], place: str, by_choice: bool) -> list[Mention]:
    choices = _choices(results)
    spans = []
    for region in _regions(results):
        value = region["value"]
        if "labels" in value:
            labels = value["labels"]
            if by_choice and not any(map(names_opinion, labels)):
                labels = choices.get(_key(region), [])
            mentions = to_mentions(value | {"labels": labels}, place)
            spans += [(_key(region), mention) for mention in mentions]
    relations = [
        (result["from_id"], result["to_id"], label)
        for result in results
        if result.get("type") == "relation"
        for label in result.get("labels") or [""]
    ]
    return aspects_among(spans, relations)


def _key(region: dict[str, Any]) -> Any:
    return region.get("id", (region["value"]["start"], region["value"]["end"]))
