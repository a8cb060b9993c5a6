"""Opens saved results of any form, and gives each of their reviews once."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, NamedTuple

from ..files.decoding import detect_encoding, open_text
from .corrections import open_statement_table, read_corrected, sheet_names
from .fingerprint import parse_signature, same_judge
from .repeats import Entry, match
from .saved import Snapshot, clean_lines, to_line
from .schema import Record, by_review
from .source import Names, Source, as_list, open_source
from .statement_table import is_table
from .versions import Versions


def open_results(path: Path) -> Snapshot:
    """The JSON Lines or the table that `analyze` wrote to `path`, in this release or another."""
    if path.suffix == ".partial":
        raise ValueError(f"{path} is an unfinished run. Finish it with analyze and `resume=True`.")
    if not path.is_file():
        raise ValueError(f"There is no file {path}.")
    if _is_saved_table(path):
        return Snapshot(map(to_line, read_corrected(path)), str(path), is_table=True)
    snapshot = Snapshot(clean_lines(path), str(path))
    # A wrong file is refused here, rather than at its first use.
    next(iter(snapshot), None)
    return snapshot


def holds_results(path: Path) -> bool:
    """Whether `path` is results and not reviews. A glance at its start rules out most files."""
    if not os.path.isfile(path):
        return False
    with suppress(ValueError):
        if path.suffix.lower() == ".xlsx":
            likely = "aspects" in sheet_names(path)
        elif not (likely := path.suffix.lower() == ".parquet"):
            with open_text(path, detect_encoding(path)) as text:
                start = text.read(4096)
            if start.startswith('{"row":'):
                with closing(clean_lines(path)) as lines:
                    return any(Snapshot(islice(lines, 1)))
            likely = is_table(path) and "polarity" in start
        return likely and {"sentence", "confidence"} <= set(open_statement_table(path).columns)
    return False


@contextmanager
def open_reviews(reviews: Any, text_column: Names = None, **reading: Any) -> Iterator[Source]:
    """As `open_source`, but a file of results gives the reviews that it was made from."""
    is_path = isinstance(reviews, str | os.PathLike)
    asks_for_part = not {"sentence", "statement"}.isdisjoint(as_list(text_column))
    if not is_path or asks_for_part or not holds_results(Path(reviews)):
        with open_source(reviews, text_column, **reading) as source:
            yield source
        return
    saved = open_results(Path(reviews))
    sides = {}
    taken: set[str] = set()
    for record in saved.without_verdicts():
        sides[record.get("column")] = record.get("side")
        taken.update(record["fields"])
    sole = next(name for n in count() if (name := "text" + "_" * n) not in taken)
    rows = (
        {each.get("column", sole): each["text"] for each in answers} | answers[0]["fields"]
        for answers in by_review(saved.without_verdicts())
    )
    reading |= {"encoding": None, "sheet": None}
    for keyword, side in (("complaints_column", "negative"), ("praise_column", "positive")):
        known = [column or sole for column in sides if sides[column] == side]
        reading[keyword] = known or reading.get(keyword)
    with open_source(rows, [column or sole for column in sides], **reading) as source:
        yield replace(source, name=str(reviews), notes=[f"Judging the reviews in {reviews} again."])


def _is_saved_table(path: Path) -> bool:
    return is_table(path) or path.suffix.lower() in (".xls", ".xlsm", ".xlsb", ".ods")


def entries_of(snapshot: Snapshot, part: int = 0) -> tuple[list[Entry], list[Record]]:
    """An entry for each review, from `part` on, and a record for each way that they were made."""
    entries: list[Entry] = []
    kinds: dict[object, Record] = {}
    for answers in by_review(snapshot.without_verdicts()):
        first = answers[0]
        # Where files were joined, the numbers start again.
        part += bool(entries) and first["row"] <= entries[-1].row
        entries.append(Entry.of(answers, part))
        kinds.setdefault((first.get("judged_by"), first.get("id_column")), first)
    return entries, list(kinds.values())


def saved_id_column(kinds: Iterable[Record]) -> str | None:
    """The `id_column` that was last named for these results."""
    return next(filter(None, [record.get("id_column") for record in kinds][::-1]), None)


def numbered_on(snapshots: Iterable[Snapshot]) -> Iterator[list[Record]]:
    """Each review's records. Where the numbers start again, they go on from the last instead."""
    last = shift = 0
    for answers in chain.from_iterable(map(by_review, snapshots)):
        if answers[0]["row"] + shift <= last:
            shift = last + 1 - answers[0]["row"]
        last = answers[0]["row"] + shift
        for answer in answers:
            answer["row"] = last
        yield answers


@dataclass
class _Reread:
    """Records that are read from disk each time, since they may not fit in memory."""

    read: Callable[[], Iterator[Record]]

    def __iter__(self) -> Iterator[Record]:
        return self.read()


class Counted(NamedTuple):
    records: Iterable[Record]
    # What was left out, and what makes the results hard to compare, in sentences.
    notes: list[str]
    # Each `judged_by` among them.
    signatures: list[str]


def count_once(snapshots: Sequence[Snapshot], id_column: str | None = None) -> Counted:
    """The records to draw conclusions from: those of `snapshots`, less the repeats.

    Of an edited review, the newest text is kept. Of the rest, the copy with the most answers is:
    the first, or one in a table, which may be corrected. `id_column` is as in `analyze`.
    """
    entries: list[Entry] = []
    kinds: list[Record] = []
    in_table: set[Entry] = set()
    for snapshot in snapshots:
        own, own_kinds = entries_of(snapshot, part=len(entries))
        entries += own
        kinds += own_kinds
        in_table.update(own if snapshot.is_table else ())
    matched = match(entries, id_column or saved_id_column(kinds))
    places = {entry: place for place, entry in enumerate(entries)}
    versions = Versions(entries)
    # By the place of each review that is kept, the fields that it gains from its other copies.
    newer_fields: dict[int, dict[str, Any]] = {}
    for copies in matched.copies:
        newest = versions.newest(copies)
        current = [each for each in copies if each.says_the_same(newest)]
        kept = max(current, key=lambda e: (sum(map(bool, e.texts.values())), e in in_table))
        lacking = {name: v for each in copies for name, v in kept.lacks_from(each).items()}
        newer_fields[places[kept]] = lacking | kept.changes_in(newest)

    def records() -> Iterator[Record]:
        for place, answers in enumerate(numbered_on(snapshots)):
            for answer in answers if place in newer_fields else ():
                answer["fields"].update(newer_fields[place])
                yield answer

    notes = []
    if repeats := len(entries) - len(matched.copies):
        left_out = "1 repeat is" if repeats == 1 else f"{repeats:,} repeats are"
        notes.append(f"Each review counts once, going by {matched.basis}: {left_out} left out.")
    signatures = [record.get("judged_by", "") for record in kinds]
    if not all(same_judge(signatures[0], other) for other in signatures):
        names = {parse_signature(each).get("model", "an earlier release") for each in signatures}
        notes.append(
            f"These results were made by different models or settings ({', '.join(sorted(names))}),"
            " so a trend across them means little. Give them to analyze to judge them again."
        )
    return Counted(_Reread(records), notes, signatures)
