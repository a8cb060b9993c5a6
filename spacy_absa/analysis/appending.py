"""Adds an export to earlier results: which of its rows to judge, and where they go."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice, takewhile
from pathlib import Path
from typing import Any

from ..files.rows import is_blank, listed
from ..files.values import Kind, kind_of
from ..files.writers import OutputTable
from .corrections import number_in, open_statement_table, sheet_names, truth_in
from .fingerprint import same_judge
from .opening import entries_of, open_results, saved_id_column
from .repeats import Entry, match
from .saved import Snapshot, from_line, to_line
from .schema import Record, by_review
from .statement_table import OWN_COLUMNS, Layout, column_name, is_table, to_table, write_table

_NAMED_ROWS = 10


@dataclass
class Addition:
    """What an export changes in the results at `path`."""

    path: Path
    earlier: Snapshot
    # The file's size and time when it was read.
    stamp: object
    id_column: str | None
    saved: list[Entry]
    # By the export's rows that need judging, the number that each gets in the results.
    numbers: dict[int, int] = field(default_factory=dict)
    # By the export's row, the saved review whose text it replaces.
    edited: dict[int, Entry] = field(default_factory=dict)
    # Saved reviews whose verdicts stay, with the fields that the export has changed or added.
    new_fields: dict[Entry, dict[str, Any]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def save(self, judged: Snapshot, layout: Layout) -> Snapshot:
        """Write and give all the results. `judged` has the rows of `numbers`, as `layout` does."""
        if _stamp(self.path) != self.stamp:
            raise ValueError(f"{self.path} was changed during the run, so it is left as it is.")
        if not self.numbers and not self.new_fields and self.stamp:
            return self.earlier
        whole = Snapshot(self._lines(judged), str(self.path), is_table(self.path))
        if not is_table(self.path):
            whole.write(self.path)
        elif self.stamp:
            write_table(self._table(judged, layout), self.path)
        else:
            write_table(to_table(judged, layout), self.path)
        return whole

    def _reviews(self, judged: Snapshot) -> Iterator[tuple[Entry | None, list[Record]]]:
        """Each judged review, after the saved one that it replaces."""
        return zip(map(self.edited.get, self.numbers), by_review(judged), strict=True)

    def _lines(self, judged: Snapshot) -> Iterator[bytes]:
        replacements = {old: answers for old, answers in self._reviews(judged) if old}
        lines = self.earlier.lines()
        for entry in self.saved:
            own = list(islice(lines, len(entry.texts)))
            if entry in replacements:
                yield from map(to_line, replacements[entry])
            elif entry in self.new_fields:
                for record in (from_line(line, entry.row) for line in own):
                    record["fields"].update(self.new_fields[entry])
                    yield to_line(record)
            else:
                yield from own
        for old, answers in self._reviews(judged):
            yield from () if old else map(to_line, answers)

    def _table(self, judged: Snapshot, layout: Layout) -> OutputTable:
        """The old rows stay cell for cell, with whatever people have written beside them."""
        old = open_statement_table(self.path)
        replacements = {entry.row: answers for entry, answers in self._reviews(judged) if entry}
        changes = {
            entry.row: {column_name(name): value for name, value in fields.items()}
            for entry, fields in self.new_fields.items()
        }

        def cells_of(records: Iterable[Record]) -> Iterator[dict[str, Any]]:
            table = to_table(records, layout)
            return (dict(zip(table.columns, row, strict=True)) for row in table.rows)

        def rows() -> Iterator[dict[str, Any]]:
            waiting, number = dict(replacements), 0
            for cells in (_typed(row.values) for row in old.rows()):
                number = cells["row"] or number
                if number in replacements:
                    yield from cells_of(waiting.pop(number, ()))
                elif not all(map(is_blank, cells.values())):
                    yield cells | changes.get(number, {})
            new = (answers for entry, answers in self._reviews(judged) if not entry)
            yield from cells_of(answer for answers in new for answer in answers)

        kinds: dict[str, set[Kind]] = {name: set() for name in (*old.columns, *layout.columns())}
        # Only Parquet has a type for a whole column.
        for cells in rows() if self.path.suffix.lower() == ".parquet" else ():
            for name, value in cells.items():
                kinds[name].update(() if value is None else [kind_of(value)])
        kinds |= {name: {OWN_COLUMNS[name]} for name in kinds.keys() & OWN_COLUMNS}
        return OutputTable(kinds, (list(map(cells.get, kinds)) for cells in rows()))


def plan_addition(
    path: Path, export: Iterable[Record], judged_by: str, id_column: str | None
) -> Addition:
    """Compare the unjudged records of `export` with the results at `path`, which need not exist.

    `judged_by` is the signature of the model that would judge them, and `id_column` is as in
    `analyze`.
    """
    stamp = _stamp(path)
    earlier = open_results(path) if stamp else Snapshot([])
    saved, kinds = entries_of(earlier)
    _check_can_add(path, kinds, judged_by)
    incoming = [Entry.of(answers, len(saved) + 1) for answers in by_review(export)]
    addition = Addition(path, earlier, stamp, id_column or saved_id_column(kinds), saved)
    matched = match(saved + incoming, addition.id_column, start=len(saved))

    # The export's reviews in its order, each as its last row and its last copy in the results.
    pairs = {}
    for copies in matched.copies:
        if copies[-1].part > len(saved):
            known = [each for each in copies if each.part <= len(saved)]
            pairs[copies[-1]] = known[-1] if known else None
    pairs = dict(sorted(pairs.items(), key=lambda pair: pair[0].row))
    deleted = _deleted(
        [old.row if old else None for old in pairs.values()], {each.row for each in saved}
    )

    last = max((entry.row for entry in saved), default=0)
    for place, (new, old) in enumerate(pairs.items()):
        if old and not old.says_the_same(new):
            addition.numbers[new.row], addition.edited[new.row] = old.row, old
        elif old and (fields := old.changes_in(new)):
            addition.new_fields[old] = fields
        elif not old and place not in deleted:
            addition.numbers[new.row] = last = last + 1

    edited, judged = len(addition.edited), len(addition.numbers)
    addition.notes.append(
        f"Going by {matched.basis}, the reviews are {judged - edited:,} new, {edited:,} edited and "
        f"{len(incoming) - judged - len(deleted):,} seen before."
    )
    if rows := [str(new.row) for place, new in enumerate(pairs) if place in deleted]:
        named = ", ".join(rows[:_NAMED_ROWS]) + " and others" * (len(rows) > _NAMED_ROWS)
        addition.notes.append(
            f"Leaving out {len(rows):,} that you deleted from {path} (the input's rows: {named})."
        )
    return addition


def was_added_to(path: Path) -> bool:
    """Whether `path` holds results that `append` has gathered."""
    try:
        if is_table(path):
            return {"added", "judged_by"} <= set(open_statement_table(path).columns)
        return any("added" in record for record in open_results(path).without_verdicts())
    except ValueError:
        return False


def _check_can_add(path: Path, kinds: list[Record], judged_by: str) -> None:
    for saved in (record.get("judged_by", "") for record in kinds):
        if not same_judge(saved, judged_by):
            raise ValueError(
                f"Cannot add to {path}: it was judged by {saved or 'an earlier release'!r}, and "
                f"this run would use {judged_by!r}. A trend across the two would mean nothing. "
                "Give the same `model`, `topics` and `threshold` as before, or judge the old "
                f"reviews again: analyze {path} itself, with a new `output`, and add to that."
            )
    sheets = sheet_names(path) if path.exists() else []
    if len(sheets) > 1 and (others := [name for name in sheets if not name.startswith("aspects")]):
        raise ValueError(
            f"Cannot add to {path}: its sheets {listed(others)} would be lost. Move them to "
            "another workbook."
        )


def _deleted(numbers: list[int | None], present: set[int]) -> set[int]:
    """The places of those unknown reviews that stand just where the results lack a number.

    `numbers` has the export's reviews in order: each one's number in the results, or None. A
    deleted review leaves only that gap, and exports keep their order or reverse it.
    """
    top = max(present, default=0)

    def gap_after(number: int, step: int) -> int:
        beyond = range(number + step, top if step > 0 else 0, step)
        return sum(1 for _ in takewhile(lambda each: each not in present, beyond))

    def step_between(one: int, other: int) -> int:
        """1 or -1 where the two are neighbours in the results, and otherwise 0."""
        step = 1 if other > one else -1
        return step if one + step * (gap_after(one, step) + 1) == other else 0

    known = [(place, number) for place, number in enumerate(numbers) if number]
    deleted: set[int] = set()
    # A stretch of known reviews whose numbers follow each other also shows which way they run.
    pairs = zip(known, known[1:], strict=False)
    for step, stretch in groupby(pairs, lambda pair: step_between(pair[0][1], pair[1][1])):
        if not step:
            continue
        own = list(stretch)
        for (start, one), (end, other) in own:
            if end - start == abs(other - one):
                deleted.update(range(start + 1, end))
        for (place, number), way in ((own[0][0], -1), (own[-1][1], 1)):
            beyond = range(place + way, len(numbers) if way > 0 else -1, way)
            unknown = takewhile(lambda each: numbers[each] is None, beyond)
            deleted.update(islice(unknown, gap_after(number, step * way)))
    return deleted


def _typed(cells: dict[str, Any]) -> dict[str, Any]:
    """CSV holds our numbers and truth values as text."""
    for name in cells.keys() & OWN_COLUMNS:
        if is_blank(cells[name]):
            cells[name] = cells[name] or None
        elif OWN_COLUMNS[name] != "text":
            cells[name] = (truth_in if OWN_COLUMNS[name] == "bool" else number_in)(cells, name)
    return cells


def _stamp(path: Path) -> tuple[int, int] | None:
    """None for a file that is missing or empty."""
    status = path.stat() if path.exists() else None
    return (status.st_size, status.st_mtime_ns) if status and status.st_size else None
