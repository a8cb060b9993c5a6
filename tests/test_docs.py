"""Every example in the docs works, and every link leads somewhere."""

import csv
import json
import re
import shlex
from contextlib import chdir
from functools import cache
from pathlib import Path
from unittest.mock import ANY, patch

import openpyxl
import pytest
from doc_examples import PAGES, ROOT, SPARK_PAGE, blocks, check_command, commands, prose
from typer.testing import CliRunner

from spacy_absa.cli import app
from spacy_absa.text.topics import parse_topics
from spacy_absa.training.corpus.read import read_corpus

REVIEWS = [["review", "branch"], ["Great food.", "Harbour"], ["The bed was awful.", "Lakeside"]]
LABELS = "text,aspect,polarity\n" + "".join(
    f"The {thing} is {word}.,{thing},{polarity}\n"
    for thing in ("food", "screen", "price")
    for word, polarity in [("great", "positive"), ("awful", "negative")]
)
FAULTS = """text,aspect,polarity
Good food.,wine,positive
Hot tea and cold tea.,tea,positive
Nice view.,view,positive
Nice view.,view,negative
"""
OUTPUT_FLAGS = ("-o", "--output", "--report", "--errors", "--csv")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture(scope="module")
def spacy_absa(tmp_path_factory, tiny_bert):
    """Runs the command in a folder that has the files that the docs name."""

    @cache  # Pages share some commands.
    def run(*arguments, piped=None):
        if arguments[0] == "train":
            arguments += ("--epochs", "1", *["--base", tiny_bert] * ("--base" in arguments))
        result = CliRunner().invoke(app, arguments, piped, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        flags = zip(arguments, arguments[1:], strict=False)
        outputs = [Path(name) for flag, name in flags if flag in OUTPUT_FLAGS]
        assert all(path.stat().st_size for path in outputs) and (outputs or result.stdout)
        return result

    # With one core, --jobs starts no process that would load the model again.
    one_core = patch("spacy_absa.analysis.jobs.usable_cores", return_value=1)
    with chdir(tmp_path_factory.mktemp("docs")), one_core:
        Path("assets").symlink_to(ROOT / "assets")
        Path("reviews.csv").write_text("\n".join(map(",".join, REVIEWS)))
        book = openpyxl.Workbook()
        for row in REVIEWS:
            book.active.append(row)
        book.save("reviews.xlsx")
        header, *rows = csv.reader(
            (ROOT / "assets/sample-reviews.csv").read_text("utf-8").splitlines(True)
        )
        for name, week in (("week1.csv", rows[:40]), ("week2.csv", rows[30:50])):
            with open(name, "w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([header, *week])
        for name in ("labels.csv", "test.csv", "opiniones.csv"):
            Path(name).write_text(LABELS)
        yield run


def run_line(words, page, spacy_absa):
    match words:
        case ["spacy-absa", *arguments]:
            spacy_absa(*arguments)
        case ["echo", text, "|", "spacy-absa", *arguments]:
            assert json.loads(spacy_absa(*arguments, piped=text).stdout)["aspects"]
        case _:
            check_command(words, page)


def saved(name, content):
    Path(name).write_text(content, "utf-8")
    return Path(name)


@each_page
def test_examples(page, spacy_absa, capsys):
    names = {}
    for language, code in blocks(page):
        match language, page.name:
            case "python", SPARK_PAGE.name:
                pass  # test_spark.py runs these on its cluster.
            case "python", _:
                capsys.readouterr()
                exec(code, names)
                # A comment at the start of a line is what the example prints.
                assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", code, re.M)
            case "sh" | "bash", _:
                for words in commands(code):
                    run_line(words, page, spacy_absa)
            case ("csv", _) | ("text", "labelling.md"):
                corpus = read_corpus(saved(f"example.{language}", code))
                assert any(text.labels for text in corpus.texts) and not corpus.summary()
            case "json", "analyze.md":
                shown = json.loads(code, parse_float=lambda n: pytest.approx(float(n), abs=0.05))
                first = spacy_absa("analyze", "reviews.csv").stdout.splitlines()[0]
                assert json.loads(first) | {"judged_by": ANY, "meanings": [ANY]} == shown
                assert "weights=" in first and len(json.loads(first)["meanings"]) == 1
            case "text", "topics.md":
                assert len(parse_topics(code, page.name)) == len(code.splitlines())
            case "text", "data.md":
                saved("faults.csv", FAULTS)
                assert code in spacy_absa("convert", "faults.csv", "-o", "faults.spacy").stderr
            case _:
                pytest.fail(f"No rule checks this {language} example:\n{code}")


@each_page
def test_commands_in_prose(page):
    for line in re.findall(r"`((?:python -m|spacy project run|make|pip) [^`]+)`", prose(page)):
        check_command(shlex.split(line), page)


@pytest.mark.parametrize(
    "line",
    [
        "ls",
        "make nothing",
        "pip install .[nothing]",
        "spacy project run nothing",
        "spacy project run train --vars.model spm",
        "spacy project run train . --vars.modle spm",
        "spacy project run train . --vars.model nothing",
        "spacy project run train . --vars.corpus nothing",
        "SPACY_CONFIG_OVERRIDES='--training.nothing 8' spacy project run train",
        "python -m benchmarks.nothing",
        "python -m benchmarks.memory assets/nothing.txt",
        "python -m benchmarks.int8 --nothing",
        "python -m scripts.reproduce nothing",
    ],
)
def test_a_wrong_command_fails(line):
    with pytest.raises((AssertionError, pytest.fail.Exception)):
        check_command(shlex.split(line), PAGES[0])


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@each_page
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
