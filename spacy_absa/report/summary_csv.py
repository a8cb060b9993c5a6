"""The summary table as CSV, and its top in the terminal."""

import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ..files.formulas import guard
from ..findings.costs import Cost
from ..findings.significance import wilson
from ..findings.subjects import Subject, ranked
from ..findings.summary import Summary
from ..findings.wording import counted

TOP = 5
_WORDS, _INCLUDES = 5, 50


def write_csv(summary: Summary, costs: list[Cost], path: Path) -> None:
    """Every row. A share is of the reviews that mention it, with the ends of its 95% interval."""
    figures = ("", "_share", "_low", "_high", "_words")
    header = ["aspect", "reviews", *(label + end for label in summary.labels for end in figures)]
    header += ["includes", "kind"]
    if summary.ratings:
        header += ["rating_difference", "rating_low", "rating_high"]
    differences = {cost.row: [round(figure, 3) for figure in cost[2:]] for cost in costs}
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(guard, header))
        for number, row in enumerate(summary.rows[1:], 1):
            cells: list[object] = [guard(row.name), row.total]
            for label in summary.labels:
                count = row.counts[label]
                shares = count / max(row.total, 1), *wilson(count, row.total)
                words = guard("; ".join(row.usual_phrases(label)[:_WORDS]))
                cells += [count, *(round(share, 3) for share in shares), words]
            cells += [guard("; ".join(row.includes[:_INCLUDES])), row.kind]
            if summary.ratings:
                cells += differences.get(number, ["", "", ""])
            writer.writerow(cells)


def brief(summary: Summary, costs: list[Cost]) -> str:
    tops = {label: _top(ranked(summary.main, label)) for label in summary.leads}
    names = [row.name for rows in tops.values() for row in rows]
    width = max(map(len, [*summary.leads.values(), *names])) + 2
    uses = Counter(phrase for each in summary.everything.statements for phrase in each.phrases)
    lines = [counted(len(summary.reviews), "review")]
    for label, heading in summary.leads.items():
        lines += ["", f"{heading:<{width}}{'reviews':>20}  share (95% interval)"]
        for row in tops[label]:
            count = row.counts[label]
            low, high = wilson(count, row.total)
            counts = f"{count:,} of {row.total:,}"
            share = f"{count / row.total:5.0%} ({100 * low:.0f}-{high:.0%})"
            words = ", ".join(row.telling_phrases(label, uses)[:3])
            lines.append(f"  {row.name:<{width - 2}}{counts:>20}  {share:<17}{words}".rstrip())
        if not tops[label]:
            lines.append("  none")
    return "\n".join([*lines, *_cost_lines(summary, costs)]) + "\n"


def _top(rows: list[Subject]) -> list[Subject]:
    return rows[:TOP] + [row for row in rows[TOP:] if row.is_general]


def _cost_lines(summary: Summary, costs: list[Cost]) -> Iterator[str]:
    if not summary.ratings or not costs:
        return
    heading, rated, rows = "What complaints cost", int(summary.ratings.rated.sum()), summary.rows
    width = max(len(heading), *(len(rows[cost.row].name) + 2 for cost in costs[:TOP])) + 2
    yield ""
    yield f"{heading:<{width}}{'rated reviews':>18}  difference in rating (95% interval)"
    for cost in costs[:TOP]:
        counts = f"{cost.complaints:,} of {rated:,}"
        difference = f"{cost.difference:+.2f} ({cost.low:+.2f} to {cost.high:+.2f})"
        yield f"  {rows[cost.row].name:<{width - 2}}{counts:>18}  {difference}"
    yield "  This is an association, allowing for the other verdicts, and no proof of cause."
