import os
import subprocess
import sys

import pytest

from spacy_absa.cli.terminal import say, show, with_flags


@pytest.mark.parametrize(
    ("message", "printed"),
    [
        ("Name it with `text_column`.", "Name it with --text-column."),
        ("It's saved; add `resume=True`, it's quick.", "It's saved; add --resume, it's quick."),
        ("Try `day_first=False` or `jobs=2`.", "Try --month-first or --jobs 2."),
        ("`by`: there is no column '`date`'.", "--by: there is no column '`date`'."),
        ('No column "it\'s `by`"; see `by`.', 'No column "it\'s `by`"; see --by.'),
        ("Try `text_column=['a `by`', 'b']`.", "Try --text-column 'a `by`' --text-column b."),
        ("Call `nlp.initialize` or `to_dict`.", "Call `nlp.initialize` or `to_dict`."),
    ],
)
def test_keywords_become_flags_and_quoted_text_stays(message, printed):
    assert with_flags(message) == printed


def test_a_file_name_stays(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["spacy-absa", "analyze", "my `model`.csv"])
    assert with_flags("No my `model`.csv; see `model`.") == "No my `model`.csv; see --model."


def test_escape_codes_are_shown_and_not_obeyed(capsys):
    say("a\x1b[2Jb\rc")
    show("`by`\x9b\u202e\n\tend")
    assert capsys.readouterr() == ("`by`\\x9b\\u202e\n\tend\n", "a\\x1b[2Jb\\rc\n")


def test_an_error_is_harmless_and_whole_in_any_code_page(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "spacy_absa", "analyze", tmp_path / "😀\x1b[2J.csv"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert done.returncode == 1
    assert done.stderr.decode().strip().endswith("😀\\x1b[2J.csv.")
