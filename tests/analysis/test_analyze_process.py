"""The command as a real process, with real signals and pipes."""

import gzip
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest

from spacy_absa.cli.analyze import analyze

COMMAND = [sys.executable, "-m", "spacy_absa", "analyze"]
REVIEWS = [("The food was delicious.", "positive"), ("The service was terrible.", "negative")]


def table(rows):
    return "id,text\n" + "".join(f"{i},{REVIEWS[i % 2][0]}\n" for i in range(rows))


@contextmanager
def started(*arguments, **options):
    with subprocess.Popen(
        [*COMMAND, *arguments],
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A test run in the background would pass on that it ignores Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **options,
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def size(path):
    return path.stat().st_size if path.exists() else 0


def wait_for_rows(process, path):
    enough = size(path) + 30_000
    while size(path) < enough:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.005)


def test_no_row_is_lost_or_doubled_by_ctrl_c_or_kill_9(tmp_path):
    rows = 1200
    source, output = tmp_path / "in.csv", tmp_path / "out.jsonl"
    partial = tmp_path / "out.jsonl.partial"
    source.write_text(table(rows))
    arguments = [source, "-o", output, "--resume"]

    with started(*arguments, "--jobs", "2") as process:
        wait_for_rows(process, partial)
        wait_for_rows(process, partial)  # the bar is drawn just after the first batch is written
        # A terminal sends Ctrl-C to the jobs too.
        os.killpg(process.pid, signal.SIGINT)
        errors = process.communicate(timeout=120)[1].decode()
    assert process.returncode == 130
    assert f"/{rows} [" in errors and "Traceback" not in errors
    assert errors.endswith("add --resume to finish.\n")

    with started(*arguments) as process:
        wait_for_rows(process, partial)
        process.kill()
        assert process.wait() == -signal.SIGKILL

    assert not output.exists()
    analyze(source, output, resume=True)
    results = [json.loads(line) for line in output.read_text().splitlines()]
    assert [(r["row"], r["fields"], [a["polarity"] for a in r["aspects"]]) for r in results] == [
        (i + 1, {"id": str(i)}, [REVIEWS[i % 2][1]]) for i in range(rows)
    ]
    assert sorted(tmp_path.iterdir()) == [source, output]


def test_standard_input_is_read_and_a_closed_pipe_ends_the_run_quietly():
    with started("-", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(gzip.compress(table(3000).encode("utf-16")))
        process.stdin.close()
        first = json.loads(process.stdout.readline())
        process.stdout.close()
        errors = process.stderr.read().decode()
        assert process.wait() == 1
    assert (first["text"], first["aspects"][0]["polarity"]) == REVIEWS[0]
    assert not any(word in errors for word in ("Error", "Exception", "Traceback"))


def test_sigterm_leaves_no_copy_of_standard_input(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with started("-", stdin=subprocess.PIPE, env=environment) as process:
        process.stdin.write(table(10).encode())
        process.stdin.flush()
        while not list(tmp_path.glob("*/*")):
            assert process.poll() is None
            time.sleep(0.005)
        process.terminate()
        assert process.wait() == 128 + signal.SIGTERM
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("argument", ["--help", "gone.csv"])
def test_help_and_early_errors_import_nothing_slow(argument):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], argument]
    lines = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    imported = {line.split("|")[-1].strip() for line in lines}
    assert "spacy_absa.cli.analyze" in imported
    assert not imported & {"spacy", "thinc", "torch", "numpy", "openpyxl", "pyarrow"}
