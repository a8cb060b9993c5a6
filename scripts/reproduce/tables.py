"""Builds the tables of docs/papers.md from the result files."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from statistics import mean

from ..results import Result
from ..tables import percent, table
from . import grid
from .grid import ASPECT_COUNTS, FIVE, TWO, System

PAGE = Path("docs/papers.md")
PUBLISHED = tomllib.loads(Path(__file__).with_name("published.toml").read_text("utf-8"))
NOT_RUN = "not run"
_ACCURACY = itemgetter("polarity_acc")
Rows = list[list[str]]


def results(system: System, corpus: str) -> list[Result]:
    return [result for run in system.runs(corpus) if (result := run.saved())]


def cell(scores: list[Result]) -> str:
    """Accuracy / macro-F1, with the count of seeds if there are several."""
    if not scores:
        return NOT_RUN
    both = [percent(*(own[key] for own in scores)) for key in ("polarity_acc", "polarity_macro_f")]
    return " / ".join(both) + (f" ({len(scores)})" if len(scores) > 1 else "")


def ours(system: System, corpora: tuple[str, ...]) -> list[str]:
    return [cell([result["test"] for result in results(system, name)]) for name in corpora]


def published(paper: str, row: str, corpora: tuple[str, ...]) -> list[str]:
    figures = PUBLISHED[paper].get(row, {})
    return [" / ".join(f"{x:.2f}" for x in figures.get(name, ())) for name in corpora]


def beside(*columns: list[str]) -> list[str]:
    return [figure for corpus in zip(*columns, strict=True) for figure in corpus]


def titles(corpora: tuple[str, ...]) -> list[str]:
    return ["MAMS" if name == "mams" else name.title() for name in corpora]


def spm() -> Rows:
    corpora = grid.SPM.corpora
    return [
        ["system", *titles(corpora)],
        ["published", *published("spm", "spm", corpora)],
        ["`spm-paper`", *ours(grid.SPM_PAPER, FIVE), ""],
        ["`spm`", *ours(grid.SPM, corpora)],
    ]


def ablations() -> Rows:
    systems = {"spm": grid.SPM} | grid.ABLATIONS | {s.model: s for s in grid.BERT_BASELINES}
    rows = [["system", *beside(titles(TWO), ["published"] * 2)]]
    for name, system in systems.items():
        title = f"`spm` {name}" if system.arguments else f"`{name}`"
        rows.append([title, *beside(ours(system, TWO), published("spm", name, TWO))])
    return rows


def aspect_counts() -> Rows:
    rows = [["system", "corpus", *ASPECT_COUNTS]]
    for corpus, title in zip(TWO, titles(TWO), strict=True):
        for name, system in {"`spm`": grid.SPM, "`spm` w/o I": grid.ABLATIONS["w/o I"]}.items():
            groups = [result["by_aspects"] for result in results(system, corpus)]
            rows.append([name, title, *(cell([g[size] for g in groups]) for size in ASPECT_COUNTS)])
    return rows


def sentrl() -> Rows:
    return [
        ["system", "walk", *titles(FIVE)],
        ["published", "learned", *published("sentrl", "sentrl", FIVE)],
        ["published", "random", *published("sentrl", "random", FIVE)],
        ["`sentrl-paper`", "learned", *ours(grid.SENTRL_PAPER, FIVE)],
        ["`sentrl-paper`", "random", *ours(grid.SENTRL_PAPER_RANDOM, FIVE)],
        ["`sentrl`", "learned", *ours(grid.SENTRL, FIVE)],
        ["`sentrl`", "random", *ours(grid.SENTRL_RANDOM, FIVE)],
    ]


def walk_lengths() -> Rows:
    cells = [ours(system, ("rest14",))[0] for system in grid.WALK_LENGTHS.values()]
    return [["`steps`", *map(str, grid.WALK_LENGTHS)], ["`sentrl`, Rest14", *cells]]


def baselines() -> Rows:
    rows = [["system", *beside(titles(TWO), ["SentRL paper"] * 2, ["SPM paper"] * 2)]]
    for system in grid.BASELINES:
        theirs = (published(paper, system.model, TWO) for paper in ("sentrl", "spm"))
        rows.append([f"`{system.model}`", *beside(ours(system, TWO), *theirs)])
    return rows


def best() -> Rows:
    rows = [
        ["system", *beside(titles(TWO), ["ARTS robustness"] * 2)],
        ["SPM, published", *beside(published("spm", "spm", TWO), [""] * 2)],
    ]
    for system in (grid.BEST, grid.BEST_WRITTEN, grid.HEAD_START):
        arts = [[r["arts"]["robustness"] for r in results(system, name)] for name in TWO]
        robustness = [percent(*own) or NOT_RUN for own in arts]
        title = f"`{system.model}`" + (", with written sentences" if system.written else "")
        rows.append([title, *beside(ours(system, TWO), robustness)])
    return rows


def best_on_test() -> Rows:
    """The gap is from the SPM paper's figure for SPM, and otherwise from the SentRL paper's."""
    heads = ["picked on dev", "whole training set, last epoch"]
    rows = [["system", "corpus", *heads, "best epoch on test", "gap"]]
    for system in grid.WHOLE:
        name = system.model.removesuffix("-paper")
        theirs = PUBLISHED["spm" if name == "spm" else "sentrl"][name]
        for corpus, title in zip(system.corpora, titles(system.corpora), strict=True):
            if own := results(system, corpus):
                picked = [r["test"] for r in results(replace(system, whole=False), corpus)]
                last = [r["test"] for r in own]
                tops = [max([*r["epochs"], r["test"]], key=_ACCURACY) for r in own]
                cells = [percent(*map(_ACCURACY, each)) or NOT_RUN for each in (picked, last, tops)]
                gap = 100 * mean(map(_ACCURACY, tops)) - theirs[corpus][0]
                rows.append([f"`{system.model}`", title, *cells, f"{gap:+.1f}"])
    return rows


def beside_ours(own: System, corpus: str) -> Rows:
    """A system's row, then one for each config that has been measured as it stands."""
    stock = [s for stage in grid.STAGES for s in stage if not (s.arguments or s.written or s.whole)]
    systems = [own, *(s for s in stock if s.model != own.model and results(s, corpus))]
    rows = [[f"`{system.model}`", *ours(system, (corpus,))] for system in systems]
    return [["system", *titles((corpus,))], *rows]


TABLES: dict[str, Callable[[], Rows]] = {
    build.__name__: build
    for build in (
        spm,
        ablations,
        aspect_counts,
        sentrl,
        walk_lengths,
        baselines,
        best,
        best_on_test,
    )
}


def filled(page: str) -> str:
    """The page with a fresh table under each `<!-- table: NAME -->`."""

    def fresh(found: re.Match) -> str:
        heads, *rows = TABLES[found[1]]()
        return f"<!-- table: {found[1]} -->\n{table(heads, rows)}"

    return re.sub(r"<!-- table: (\w+) -->\n(?:\|.*\n)*", fresh, page)
