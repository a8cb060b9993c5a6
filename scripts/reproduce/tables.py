"""Builds the tables of docs/papers.md and docs/models.md from the result files."""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from ..results import Result
from ..tables import percent, table
from . import grid
from .grid import ASPECT_COUNTS, FIVE, TWO, Pick, System

PAGES = (Path("docs/papers.md"), Path("docs/models.md"))
PUBLISHED = tomllib.loads(Path(__file__).with_name("published.toml").read_text("utf-8"))
NOT_RUN = "not run"
ONCE_AN_EPOCH, BY_SENTENCE = "†", "‡"
_SCORES = ("polarity_acc", "polarity_macro_f")
_PICKS = {Pick.PAPERS: "their protocol", Pick.DEV: "picked on dev"}
Rows = list[list[str]]


def results(system: System, corpus: str) -> list[Result]:
    return [result for run in system.runs(corpus) if (result := run.saved())]


def figures(scores: list[Result], keys: tuple[str, ...] = _SCORES) -> str:
    """Accuracy / macro-F1. Several seeds give the means, accuracy's spread and their count."""
    first, *others = (percent(*(own[key] for own in scores)) for key in keys)
    both = " / ".join([first, *(other.partition(" ±")[0] for other in others)])
    return both + (f" ({len(scores)})" if len(scores) > 1 else "") if scores else NOT_RUN


def measured(system: System, corpus: str) -> tuple[list[Result], str]:
    """Each seed's test scores, or else those of the system's stand-in with its marks."""
    if own := results(system, corpus):
        return [result["test"] for result in own], ""
    pick = Pick.EPOCH if system.pick is Pick.PAPERS else system.pick
    for other in grid.STAND_INS:
        alike = (other.model, other.arguments, other.pick) == (system.model, system.arguments, pick)
        if alike and (own := results(other, corpus)):
            scores = [_best_epoch(each) if pick is Pick.EPOCH else each["test"] for each in own]
            return scores, ONCE_AN_EPOCH * (pick is Pick.EPOCH) + BY_SENTENCE * other.by_sentence
    return [], ""


def cell(system: System, corpus: str, keys: tuple[str, ...] = _SCORES) -> str:
    if corpus not in system.corpora:
        return ""
    scores, marks = measured(system, corpus)
    return f"{figures(scores, keys)} {marks}".strip()


def _best_epoch(result: Result) -> Result:
    return {key: max(each[key] for each in [*result["epochs"], result["test"]]) for key in _SCORES}


def ours(system: System, corpora: tuple[str, ...]) -> list[str]:
    return [cell(system, corpus) for corpus in corpora]


def published(paper: str, row: str, corpus: str, count: int = 2) -> str:
    return " / ".join(f"{x:.2f}" for x in PUBLISHED[paper][row].get(corpus, ())[:count])


def titles(corpora: tuple[str, ...]) -> list[str]:
    return ["MAMS" if name == "mams" else name.title() for name in corpora]


def block(title: str, source: tuple[str, str] | None, *systems: System) -> Rows:
    """The published row, which `source` names by its paper and system, and then ours."""
    rows = [["published", *(published(*source, corpus) for corpus in FIVE)]] if source else []
    rows += [[_PICKS[system.pick], *ours(system, FIVE)] for system in systems]
    return [["" if number else title, *row] for number, row in enumerate(rows)]


def both_ways(title: str, source: tuple[str, str] | None, system: System) -> Rows:
    return block(title, source, system.papers(), system)


def spm() -> Rows:
    rows = [["system", "figure", *titles(FIVE)]]
    rows += block("`spm-paper`", ("spm", "spm"), grid.SPM_PAPER.papers(3), grid.SPM_PAPER)
    for system in grid.BERT_BASELINES:
        rows += both_ways(f"`{system.model}`", ("spm", system.model), system)
    return rows + block("`spm`", None, grid.SPM)


def ablations() -> Rows:
    systems = {"spm": grid.SPM} | grid.ABLATIONS
    rows = [["accuracy", "whole", *grid.ABLATIONS]]
    for corpus, title in zip(TWO, titles(TWO), strict=True):
        rows.append([f"{title}, published", *(published("spm", s, corpus, 1) for s in systems)])
        rows.append([f"{title}, `spm`", *(cell(s, corpus, _SCORES[:1]) for s in systems.values())])
    return rows


def sentrl() -> Rows:
    return [
        ["system", "figure", *titles(FIVE)],
        *both_ways("`sentrl-paper`", ("sentrl", "sentrl"), grid.SENTRL_PAPER),
        *block("`sentrl-paper-small`", None, grid.SENTRL_SMALL),
        *block("`sentrl`", None, grid.SENTRL.on(("rest14",)).papers(), grid.SENTRL),
    ]


def walks() -> Rows:
    paper = [[PUBLISHED["sentrl"][row][name][0] for row in ("random", "sentrl")] for name in FIVE]
    gain = mean(learned - random for random, learned in paper)
    cells = (f"{random:.2f} → {learned:.2f}" for random, learned in paper)
    return [
        ["random → learned", *titles(FIVE), "mean gain"],
        ["published", *cells, f"{gain:+.1f}"],
        walk_row(grid.SENTRL_PAPER_RANDOM, grid.SENTRL_PAPER.papers()),
        walk_row(grid.SENTRL_SMALL_RANDOM, grid.SENTRL_SMALL),
        walk_row(grid.SENTRL_RANDOM, grid.SENTRL),
    ]


def walk_row(random: System, learned: System) -> list[str]:
    """Accuracies over as many seeds of one as of the other, and with the same marks."""
    cells, gains = [], []
    for corpus in FIVE:
        (before, marks), (after, other_marks) = measured(random, corpus), measured(learned, corpus)
        seeds = min(len(before), len(after))
        if not seeds or marks != other_marks:
            cells.append(NOT_RUN)
            continue
        low, high = (100 * mean(s["polarity_acc"] for s in own[:seeds]) for own in (before, after))
        cells.append(f"{low:.1f} → {high:.1f} ({seeds}) {marks}".strip())
        gains.append(high - low)
    title = f"`{learned.model}`, {_PICKS[learned.pick]}"
    return [title, *cells, f"{mean(gains):+z.1f}" if gains else ""]


def baselines() -> Rows:
    rows = [["system", "figure", *titles(FIVE)]]
    for system in (grid.SVM, *grid.NEURAL):
        rows += block(
            f"`{system.model}`", ("sentrl", system.model), system.papers(), system.on(TWO)
        )
    return rows


def best() -> Rows:
    rows = [["system", *(head for title in titles(TWO) for head in (title, "ARTS robustness"))]]
    for system in (grid.BEST, grid.BEST_WRITTEN, grid.HEAD_START):
        rows.append([f"`{system.model}`" + (", with written sentences" if system.written else "")])
        for corpus in TWO:
            robustness = percent(*(own["arts"]["robustness"] for own in results(system, corpus)))
            rows[-1] += [cell(system, corpus), robustness or NOT_RUN]
    return rows


def aspect_counts() -> Rows:
    rows = [["aspects in the sentence", *ASPECT_COUNTS]]
    for corpus, title in zip(TWO, titles(TWO), strict=True):
        for name, system in {"`spm`": grid.SPM, "`spm` w/o I": grid.ABLATIONS["w/o I"]}.items():
            groups = [result["by_aspects"] for result in results(system, corpus)]
            cells = (figures([own[size] for own in groups], _SCORES[:1]) for size in ASPECT_COUNTS)
            rows.append([f"{title}, {name}", *cells])
    return rows


def walk_lengths() -> Rows:
    cells = [cell(system, "rest14") for system in grid.WALK_LENGTHS.values()]
    return [["`steps`", *map(str, grid.WALK_LENGTHS)], ["`sentrl`, Rest14", *cells]]


def other_corpora() -> Rows:
    return [
        ["config", "corpus", "accuracy / macro-F1"],
        ["`spm`", "MAMS", cell(grid.SPM, "mams")],
        [
            "`sentrl`, with 20 epochs and dropout of 0.5",
            "Rest14's XML files",
            cell(grid.SENTRL_XML, grid.XML),
        ],
    ]


def beside_ours(own: System, corpus: str) -> Rows:
    """A system's row, then one for each config that has been measured in the same way."""
    systems = {own.model: own}
    for system in grid.GRID:
        plain = not (system.arguments or system.written) and system.pick is own.pick
        if plain and system.model != own.model and results(system, corpus):
            systems[system.model] = system  # A later entry has more seeds.
    rows = [[f"`{name}`", cell(system, corpus)] for name, system in systems.items()]
    return [["system", *titles((corpus,))], *rows]


TABLES: dict[str, Callable[[], Rows]] = {
    build.__name__: build
    for build in (
        spm,
        sentrl,
        walks,
        baselines,
        best,
        ablations,
        aspect_counts,
        walk_lengths,
        other_corpora,
    )
}


def filled(page: str) -> str:
    """The page with a fresh table under each `<!-- table: NAME -->`."""

    def fresh(found: re.Match) -> str:
        heads, *rows = TABLES[found[1]]()
        return f"<!-- table: {found[1]} -->\n{table(heads, rows)}"

    return re.sub(r"<!-- table: (\w+) -->\n(?:\|.*\n)*", fresh, page)
