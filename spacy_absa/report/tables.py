"""The summary table as CSV, and its top in the terminal."""

import csv
from pathlib import Path

from ..files.formulas import guard
from .opinions import usual_words
from .rows import Row, ranked
from .statistics import wilson
from .summary import Summary, counted

TOP = 5
_WORDS = 5


def write_csv(summary: Summary, path: Path) -> None:
    """Every row. A share is of the reviews that mention it, with the ends of its 95% interval."""
    figures = ("", "_share", "_low", "_high", "_words")
    header = [label + figure for label in summary.labels for figure in figures]
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(guard, ["aspect", "reviews", *header, "includes"]))
        for row in summary.rows:
            cells: list[object] = [guard(row.name), row.total]
            for label in summary.labels:
                count = row.count(label)
                shares = count / max(row.total, 1), *wilson(count, row.total)
                words = guard("; ".join(_words(summary, row, label, _WORDS)))
                cells += [count, *(round(share, 3) for share in shares), words]
            writer.writerow([*cells, guard("; ".join(row.includes[:50]))])


def _words(summary: Summary, row: Row, label: str, most: int) -> list[str]:
    found = usual_words(row.by_label.get(label, ()), summary.saved.texts, most)
    return [words for words, _ in found]


def brief(summary: Summary) -> str:
    tops = {label: ranked(summary.rows, label)[:TOP] for label in summary.leads}
    names = [row.name for rows in tops.values() for row in rows]
    width = max(map(len, [*summary.leads.values(), *names])) + 2
    lines = [counted(len(summary.saved.texts), "review")]
    for label, heading in summary.leads.items():
        lines += ["", f"{heading:<{width}}{'reviews':>20}  share (95% interval)"]
        for row in tops[label]:
            count = row.count(label)
            low, high = wilson(count, row.total)
            counts = f"{count:,} of {row.total:,}"
            share = f"{count / row.total:5.0%} ({100 * low:.0f}-{high:.0%})"
            words = ", ".join(_words(summary, row, label, 3))
            lines.append(f"  {row.name:<{width - 2}}{counts:>20}  {share:<17}{words}".rstrip())
        if not tops[label]:
            lines.append("  none")
    return "\n".join(lines) + "\n"
