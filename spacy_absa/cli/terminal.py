"""Everything that the commands print goes through here."""

import ast
import io
import re
import shlex
import sys
from functools import cache

# Escape codes, and marks that reverse the text around them. Tabs and new lines are harmless.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# A message quotes users' text with `repr`.
_QUOTED = r"""(?<!\w)(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
_KEYWORD = rf"`(?P<keyword>[a-z][a-z0-9_]*)(?:=(?P<value>(?:{_QUOTED}|[^`\n])*+))?`"


def say(message: str) -> None:
    """Print a note or a warning to standard error, since standard output may carry results."""
    print(harmless(with_flags(message)), file=sys.stderr)


def show(text: str) -> None:
    """Print a result, such as a table, to standard output."""
    print(harmless(text))


def harmless(text: str) -> str:
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def use_utf8() -> None:
    """On Windows, output that is piped or saved is otherwise in a code page with no emoji."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def with_flags(message: str) -> str:
    """Turn `text_column` into --text-column and `resume=True` into --resume.

    Quoted text stays as it is, and so does whatever the user typed, such as a file's name.
    """
    if "`" not in message:
        return message
    typed = [part for word in sys.argv[1:] for part in (word, word.partition("=")[2])]
    kept = [re.escape(part) for part in typed if "`" in part]
    return re.sub("|".join([*kept, _QUOTED, _KEYWORD]), _as_flag, message)


def _as_flag(match: re.Match[str]) -> str:
    if match["keyword"] not in _flags():
        return match[0]
    flag, opposite = _flags()[match["keyword"]]
    if match["value"] == "False":
        return opposite or flag
    if match["value"] in (None, "True"):
        return flag
    if re.fullmatch(rf"\[{_QUOTED}(, {_QUOTED})*\]", match["value"]):
        return " ".join(f"{flag} {shlex.quote(each)}" for each in ast.literal_eval(match["value"]))
    if re.fullmatch(_QUOTED, match["value"]):
        return f"{flag} {shlex.quote(ast.literal_eval(match['value']))}"
    return f"{flag} {match['value']}"


@cache
def _flags() -> dict[str, tuple[str, str | None]]:
    """The flag for each keyword, and the one that turns it off."""
    from typer.main import get_group

    from . import app

    flags = {}
    for command in get_group(app).commands.values():
        for parameter in command.params:
            if (flag := max(parameter.opts, key=len)).startswith("--"):
                opposite = next(iter(parameter.secondary_opts), None)
                flags[flag[2:].replace("-", "_")] = flag, opposite
    return flags
