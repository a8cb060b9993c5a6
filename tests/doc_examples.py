"""Finds the docs' examples, and checks the commands that a test cannot afford to run."""

import re
import runpy
import shlex
from configparser import ConfigParser
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

import pytest
import srsly
from spacy.util import dot_to_object

from scripts import configs
from scripts.corpora import PUBLIC
from scripts.reproduce.grid import all_runs

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("*/weights/README.md")]
PAGES += [ROOT / "assets/README.md"]
SPARK_PAGE = ROOT / "docs/spark.md"
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.M | re.S)


def read(name):
    return (ROOT / name).read_text("utf-8")


def blocks(page):
    """Each fenced example's language and content."""
    found = FENCE.findall(read(page))
    assert 2 * len(found) == read(page).count("```"), "A fence is not of the usual form."
    return found


def prose(page):
    return FENCE.sub("", read(page))


def commands(script):
    lines = script.replace("\\\n", " ").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def check_command(words, page):
    """Whatever the command names must exist."""
    for word in words:
        if word.startswith(("assets/", "benchmarks/", "configs/", "examples/")):
            assert (ROOT / word).exists(), word
    match [Path(words[0]).name, *words[1:]]:
        case [setting, *rest] if setting.startswith("SPACY_CONFIG_OVERRIDES="):
            flags = shlex.split(words[0].partition("=")[2])
            config = configs.load(check_project(rest, page)["model"])
            for flag in flags[::2]:
                section, _, key = flag.removeprefix("--").rpartition(".")
                assert key in dot_to_object(config, section), flag
        case ["spacy", "project", "run", *_]:
            check_project(words, page)
        case ["spacy", "train", config, *flags]:
            paths = {f"--paths.{name}" for name in configs.load(Path(config).stem)["paths"]}
            assert set(flags[::2]) <= {"--output", *paths}
        case ["pip", "install", "-r", file]:
            assert read(file).strip()
        case ["pip", "install", target] if found := re.fullmatch(r"\.(?:\[(.+)\])?", target):
            setup = ConfigParser()
            setup.read_string(read("setup.cfg"))
            extras = found[1].split(",") if found[1] else []
            assert set(extras) <= set(setup["options.extras_require"]), target
        case ["pip", "install", "torch", "--index-url", index]:
            assert index == "https://download.pytorch.org/whl/cpu"
        case ["pip", "install", "fastapi", "uvicorn"]:
            assert all(f"    {name}>=" in read("setup.cfg") for name in words[2:])
        case ["python", example] if example.startswith("examples/"):
            assert example in read(f"tests/test_{Path(example).name}")
        case ["python", "-m", "docs.images.retake"]:
            assert read("docs/images/retake.py").strip()
        case ["make", target]:
            assert f"\n{target}:" in read("Makefile")
        case ["source", ".venv/bin/activate"]:
            assert "-m venv .venv\n" in read("Makefile")
        case ["python", "-m", "venv", folder]:
            assert f"{folder}/bin/python" in read(page)
        case ["python", "-m", "spacy", "download", pipeline]:
            assert f'"{pipeline}"' in read("benchmarks/few_shot.py")
        case ["python", "-m", module, *arguments] if module.startswith(("benchmarks.", "scripts.")):
            check_module(module, arguments)
        case _:
            pytest.fail(f"No rule checks `{shlex.join(words)}`. Add one to check_command.")


def check_project(words, page):
    """Returns the variables that the run would have."""
    project = srsly.read_yaml(ROOT / "project.yml")
    _, _, _, name, *flags = (word for word in words if word not in (".", "--force"))
    assert name in [*project["workflows"], *(each["name"] for each in project["commands"])]
    # Without the folder, spaCy would take the first variable for it.
    assert not flags or words[4] == "."
    names = [flag.removeprefix("--vars.") for flag in flags[::2]]
    assert set(names) <= set(project["vars"])
    chosen = project["vars"] | dict(zip(names, flags[1::2], strict=True))
    model = chosen["model"]
    assert model in configs.model_names() or f"`examples/{model}.cfg`" in read(page)
    corpus = chosen["corpus"].removesuffix("+written")
    assert corpus in ("starter", *PUBLIC) or f"`assets/{corpus}." in read(page)
    assert any(fnmatch(run.name, chosen["runs"]) for run in all_runs())
    return chosen


def check_module(module, arguments):
    """Typer refuses an unknown command or flag before it answers --help, and runs nothing."""
    spec = find_spec(module)
    assert spec, f"There is no module {module}."
    assert "import typer" in read(spec.origin.replace("__init__", "__main__"))
    with patch("sys.argv", [module, *arguments, "--help"]), pytest.raises(SystemExit) as stop:
        runpy.run_module(module, run_name="__main__")
    assert stop.value.code == 0, arguments
