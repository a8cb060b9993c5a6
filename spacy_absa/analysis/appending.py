"""Adds an export to earlier results: which of its rows to judge, and where they go."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

from ..files.rows import listed
from ..files.values import Kind, as_text, kind_of
from ..files.writers import OutputTable
from ..text.cells import is_blank
from .corrections import number_in, open_statement_table, sheet_names, truth_in
from .fingerprint import same_judge
from .opening import entries_of, open_results, saved_id_column
from .repeats import Entry, match
from .saved import Snapshot, from_line, to_line
from .schema import Record, by_review
from .statement_table import OWN_COLUMNS, Layout, column_name, is_table, to_table, write_table
from .versions import Column, Edit, Versions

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
    # The saved reviews that the export changes.
    edits: dict[Entry, Edit] = field(default_factory=dict)
    # By the export's rows that need judging, the saved review that they give another answer.
    edited: dict[int, Entry] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def save(self, judged: Snapshot, layout: Layout) -> Snapshot:
        """Write and give all the results. `judged` has the rows of `numbers`, as `layout` does."""
        if _stamp(self.path) != self.stamp:
            raise ValueError(f"{self.path} was changed during the run, so it is left as it is.")
        if not self.numbers and not self.edits and self.stamp:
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

    def _new(self, judged: Snapshot) -> Iterator[Record]:
        return (answer for old, answers in self._reviews(judged) if not old for answer in answers)

    def _answers(self, judged: Snapshot) -> dict[Entry, dict[Column, Record]]:
        """The judged answers that edited reviews take, by column, with all the review's fields."""
        taken = {}
        for old, answers in self._reviews(judged):
            if old:
                edit, own = self.edits[old], {each.get("column"): each for each in answers}
                for before, column in edit.replaced.items():
                    own[column]["earlier_texts"] = edit.earlier_texts(before)
                for answer in answers:
                    answer["fields"] = old.fields | edit.fields
                taken[old] = {name: own[name] for name in (*edit.replaced.values(), *edit.added)}
        return taken

    def _lines(self, judged: Snapshot) -> Iterator[bytes]:
        answers, lines = self._answers(judged), self.earlier.lines()
        for entry in self.saved:
            own = list(islice(lines, len(entry.texts)))
            if not (edit := self.edits.get(entry)):
                yield from own
                continue
            for record in (from_line(line, entry.row) for line in own):
                record["fields"].update(edit.fields)
                if (column := record.get("column")) in edit.replaced:
                    record = answers[entry][edit.replaced[column]]
                yield to_line(record)
            yield from (to_line(answers[entry][column]) for column in edit.added)
        yield from map(to_line, self._new(judged))

    def _table(self, judged: Snapshot, layout: Layout) -> OutputTable:
        """The old rows stay cell for cell, with whatever people have written beside them."""
        old, answers = open_statement_table(self.path), self._answers(judged)
        edits = {entry.row: edit for entry, edit in self.edits.items()}
        if any(edit.replaced for edit in edits.values()):
            layout.optional.add("earlier_texts")

        def cells_of(records: Iterable[Record]) -> Iterator[dict[str, Any]]:
            table = to_table(records, layout)
            return (dict(zip(table.columns, row, strict=True)) for row in table.rows)

        def old_rows() -> Iterator[tuple[tuple[int, Column], dict[str, Any]]]:
            answer: tuple[int, Column] = 0, None
            for cells in (_typed(row.values) for row in old.rows()):
                if cells["row"]:
                    answer = cells["row"], as_text(cells.get("column")) or None
                if not all(map(is_blank, cells.values())):
                    yield answer, cells

        # The rows of each answer of an edited review, wherever sorting has put them.
        before: dict[tuple[int, Column], list[dict[str, Any]]] = {}
        for answer, cells in old_rows() if answers else ():
            if answer[0] in edits:
                before.setdefault(answer, []).append(cells)

        def rows() -> Iterator[dict[str, Any]]:
            done = set()
            for (number, column), cells in old_rows():
                if not (edit := edits.get(number)):
                    yield cells
                elif column not in edit.replaced:
                    yield cells | _as_cells(edit.fields)
                elif (number, column) not in done:
                    done.add((number, column))
                    kept = _inputs(before[number, column]) | _as_cells(edit.fields)
                    record = answers[edit.saved][edit.replaced[column]]
                    yield from (each | kept for each in cells_of([record]))
            for entry, own in answers.items():
                edit = self.edits[entry]
                kept = _as_cells(entry.fields | edit.fields)
                yield from (each | kept for each in cells_of(own[name] for name in edit.added))
            yield from cells_of(self._new(judged))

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

    # The export's reviews in its order, each as its newest row and its newest copy in the results.
    pairs, versions = {}, Versions(saved + incoming)
    for copies in matched.copies:
        if own := [each for each in copies if each.part > len(saved)]:
            known = copies[: -len(own)]
            pairs[versions.newest(own)] = versions.newest(known) if known else None
    pairs = dict(sorted(pairs.items(), key=lambda pair: pair[0].row))
    deleted = _deleted(
        [old.row if old else None for old in pairs.values()], {each.row for each in saved}
    )

    last = max((entry.row for entry in saved), default=0)
    for place, (new, old) in enumerate(pairs.items()):
        if old:
            edit = versions.edit(old, new)
            if edit.replaced or edit.added:
                addition.numbers[new.row], addition.edited[new.row] = old.row, old
            if edit.replaced or edit.added or edit.fields:
                addition.edits[old] = edit
        elif place not in deleted:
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
    """The places of those unknown reviews that just fill a gap between two known ones.

    `numbers` has the export's reviews in order: each one's number in the results, or None. A
    deleted review leaves only that gap, and exports keep their order or reverse it. With a known
    review on one side only, the unknown one may as well be new.
    """
    known = [(place, number) for place, number in enumerate(numbers) if number]
    deleted: set[int] = set()
    for (start, one), (end, other) in pairwise(known):
        gap = range(min(one, other) + 1, max(one, other))
        if len(gap) == end - start - 1 and present.isdisjoint(gap):
            deleted.update(range(start + 1, end))
    return deleted


def _as_cells(fields: dict[str, Any]) -> dict[str, Any]:
    return {column_name(name): value for name, value in fields.items()}


def _inputs(rows: list[dict[str, Any]]) -> dict[str, Any]:
    """The cells beside our own. Where people have written several notes, they are joined."""
    cells = {}
    for name in rows[0].keys() - OWN_COLUMNS:
        values = {as_text(row[name]): row[name] for row in rows if not is_blank(row[name])}
        cells[name] = "; ".join(values) if len(values) > 1 else next(iter(values.values()), None)
    return cells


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
