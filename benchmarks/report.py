"""Measures the report's size and speed on many reviews, made by repeating saved results.

In each repeat, the words that only one review uses are spelled anew. So the vocabulary and the
aspects grow faster than real ones do, and repeating does not help the compression.
"""

import random
import re
import string
import time
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer
from playwright.sync_api import Page

from spacy_absa.analysis.opening import open_results
from spacy_absa.analysis.schema import Record
from spacy_absa.report import write_report

from .browser import launch, open_page

GROUPS, DAYS, REPEATS = 100, 1000, 3
_WORD = re.compile("[a-z]+")

_SET = "{{ const e = $('{}'); e.value = '{}'; e.dispatchEvent(new Event('{}')) }}"
# Each is undone by going back.
ACTIONS = {
    "filter by group": _SET.format("#group", 3, "change"),
    "filter by confidence": _SET.format("#confidence", 1, "change"),
    "search for two words": _SET.format("#search", "not good", "input"),
    "open the largest topic": "$('.opener').click()",
    "list all aspects": "$('#table .switcher :last-child').click()",
    "list the top praise": "$('#others .positive .figure').click()",
}


def repeated(records: list[Record], size: int) -> Iterator[Any]:
    uses = Counter(word for record in records for word in set(_WORD.findall(record["text"])))
    generator = random.Random(0)
    for row in range(size):
        if row % len(records) == 0:
            letters = string.ascii_lowercase
            cipher = str.maketrans(letters, "".join(generator.sample(letters, len(letters))))
        record = records[row % len(records)]
        text = record["text"]
        for match in _WORD.finditer(text) if row >= len(records) else ():
            if uses[match[0]] == 1:
                text = text[: match.start()] + match[0].translate(cipher) + text[match.end() :]
        statements = [
            {**each, "aspect": (a := each["aspect"]) and {**a, "text": text[a["start"] : a["end"]]}}
            for each in record["statements"]
        ]
        fields = {
            "branch": f"Branch {generator.randrange(GROUPS)}",
            "date": date(2022, 1, 1) + timedelta(generator.randrange(DAYS)),
            "rating": generator.randint(1, 5),
        }
        yield record | {"row": row + 1, "text": text, "fields": fields, "statements": statements}


def timed(page: Page, action: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and those of the page's own work, which other load spares."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def worked() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "ThreadTime")

    before, start = worked(), time.perf_counter()
    action()
    return time.perf_counter() - start, worked() - before


def measure(page: Page) -> Iterator[tuple[str, list[tuple[float, float]]]]:
    def load() -> None:
        page.reload()
        page.wait_for_selector("main")

    def act(code: str) -> tuple[float, float]:
        # Reading a height makes the browser lay the page out.
        script = (
            f"{{ const $ = (s) => document.querySelector(s); {code}; document.body.offsetHeight }}"
        )
        seconds = timed(page, lambda: page.evaluate(script))
        page.go_back()
        return seconds

    page.wait_for_selector("main")
    yield "open the page", [timed(page, load) for _ in range(REPEATS)]
    yield "enter the search box", [timed(page, lambda: page.focus("#search"))]
    for name, code in ACTIONS.items():
        yield name, [act(code) for _ in range(REPEATS)]


def main(
    results: Annotated[Path, typer.Argument(help="JSON Lines from the analyze command.")],
    reviews: int = 100_000,
) -> None:
    records = [record for record in open_results(results) if record["text"].strip()]
    length = sum(len(record["text"]) for record in records) / len(records)
    said = sum(len(record["statements"]) for record in records) / len(records)
    print(f"{reviews:,} reviews, of {length:.0f} characters and {said:.1f} statements")
    with TemporaryDirectory() as folder, launch() as browser:
        path, start = Path(folder) / "report.html", time.process_time()
        written = write_report(repeated(records, reviews), path, by="branch")
        print(f"{path.stat().st_size / 1e6:.1f} MB, in {time.process_time() - start:.0f} s of CPU")
        print(*(note for note in written.notes if "size" in note), sep="\n")
        with open_page(browser, path) as page:
            for name, times in measure(page):
                clock, work = (1000 * median(each) for each in zip(*times, strict=True))
                print(f"{name:<26}{clock:7.0f} ms{work:7.0f} ms of CPU")


if __name__ == "__main__":
    typer.run(main)
