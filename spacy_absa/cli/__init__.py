"""The `spacy-absa` command. Commands import spaCy only when they run, to keep `--help` quick."""

import gc
import signal
import sys
from contextlib import suppress

import typer

from .analyze import analyze
from .convert import convert
from .evaluate import evaluate
from .report import report
from .terminal import harmless, use_utf8, with_flags
from .topics import topics
from .train import train

_OBJECTS_BETWEEN_COLLECTIONS = 50_000

app = typer.Typer(
    help="Aspect-based sentiment analysis with spaCy.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (analyze, report, topics, convert, train, evaluate):
    app.command()(command)


def main() -> None:
    """Expected errors are one line. Typer ends quietly on Ctrl-C and on a broken pipe."""
    use_utf8()
    # Imports and reviews make millions of objects and few cycles, which Python would keep seeking.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Leaving by an exception removes drafts and temporary copies, as Ctrl-C does.
    for name in {"SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        if signal.getsignal(signal.Signals[name]) == signal.SIG_DFL:
            signal.signal(signal.Signals[name], lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="spacy-absa")
    except (ValueError, OSError) as error:
        _drop_unwritable_output()
        message = " ".join(str(error).split())
        if notes := getattr(error, "__notes__", None):
            message = " ".join([message.rstrip(".") + ".", *notes])
        sys.exit(f"Error: {harmless(with_flags(message))}")


def _drop_unwritable_output() -> None:
    """Otherwise Python tries again as it exits, and reports a full disk a second time."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            sys.stdout.close()
