"""Imports point the way that data flows, and only the command knows a flag's name."""

import ast
import re
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "spacy_absa"
BASE = {"errors", "text", "files"}
MAY_IMPORT = {
    "errors": set(),
    "text": {"errors"},
    "files": {"errors", "text"},
    "upgrade": {"text"},
    "nn": set(),
    "ml": {"text", "upgrade", "nn"},
    "heads": {"nn", "ml"},
    "pipeline": {"text", "upgrade", "nn", "ml"},
    "training": BASE | {"nn", "ml", "pipeline"},
    "analysis": BASE | {"ml", "pipeline", "upgrade"},
    "findings": BASE | {"ml", "pipeline", "analysis"},
    "report": BASE | {"analysis", "findings"},
    "api": BASE | {"analysis", "findings", "report"},
    "spark": BASE | {"pipeline", "analysis"},
    "cli": BASE | {"pipeline", "training", "analysis", "findings", "report", "api"},
}
MODULES = [path for path in PACKAGE.rglob("*.py") if not path.match("spacy_absa/__*__.py")]


def layer(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imported(path):
    package = ".".join(path.parent.relative_to(PACKAGE.parent).parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    backwards = {
        (path.relative_to(PACKAGE).as_posix(), name.split(".")[1])
        for path in MODULES
        for name in imported(path)
        if name.startswith("spacy_absa.")
        and name.split(".")[1] not in MAY_IMPORT[layer(path)] | {layer(path)}
    }
    assert not backwards


@pytest.mark.parametrize("folder", ["nn", "text", "files"])
def test_plain_layers_know_nothing_of_spacy(folder):
    names = {name for path in MODULES if layer(path) == folder for name in imported(path)}
    assert not {name.split(".")[0] for name in names} & {"spacy", "thinc"}


def test_only_the_command_names_flags():
    flag = re.compile(r"(?<![\w(-])--[a-z]{2}[a-z-]+")
    outside = [path for path in MODULES if layer(path) != "cli"]
    assert not {(p.name, name) for p in outside for name in flag.findall(p.read_text("utf-8"))}


def test_predicting_loads_none_of_the_model_classes_of_transformers():
    code = (
        "import sys, spacy; nlp = spacy.blank('en'); before = set(sys.modules); "
        "nlp.add_pipe('aspect_sentiment'); nlp('Good food.'); "
        "print([name for name in set(sys.modules) - before if name.startswith('transformers')])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
