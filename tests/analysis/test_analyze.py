"""The command, run in this process with the bundled model."""

import csv
import gc
import gzip
import json
import os
import re
import resource
import sys
from base64 import b64decode
from contextlib import contextmanager
from pathlib import Path

import pytest

from spacy_absa.analysis import jobs, judge
from spacy_absa.analysis.judge import Judge
from spacy_absa.cli import main
from spacy_absa.files.formats import open_table
from spacy_absa.nn.tagging import MIN_THRESHOLD
from spacy_absa.pipeline.loading import load_pipeline

TEXT = "The food was delicious but the service was terrible."
VERDICTS = [("food", "positive"), ("service", "negative")]
ROWS = [["shop", "review"], ["North", TEXT], ["South", ""], ["=South", TEXT]]


def save(rows, name="in.csv"):
    with open(name, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def parsed(lines):
    return [json.loads(line) for line in lines.splitlines()]


def saved(name="out.jsonl"):
    return parsed(Path(name).read_text("utf-8"))


def verdicts(aspects):
    return [(aspect["text"], aspect["polarity"]) for aspect in aspects]


def mode(path):
    return os.stat(path).st_mode & 0o777


def files():
    return sorted(path.name for path in Path().iterdir())


@pytest.fixture
def analyze(tmp_path, monkeypatch, capsys):
    """Runs a command line beside in.csv, checks how it ends, and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    save(ROWS)

    def analyze(arguments, ends=0):
        monkeypatch.setattr(sys, "argv", ["spacy-absa", "analyze", *arguments.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        if isinstance(ends, str):
            assert ends in stop.value.code and "\n" not in stop.value.code
        else:
            assert stop.value.code == ends
        return capsys.readouterr()

    return analyze


@pytest.fixture
def stopped(analyze, monkeypatch):
    """Runs a command line, and presses Ctrl-C after its first two rows."""
    extract = Judge.__call__

    def stopped(arguments):
        def extract_until_last_row(self, texts, sides):
            if len(texts) == 1:
                raise KeyboardInterrupt
            return extract(self, texts, sides)

        with monkeypatch.context() as patch:
            patch.setattr(jobs, "BATCH_REVIEWS", 2)
            patch.setattr(Judge, "__call__", extract_until_last_row)
            assert "2 rows are saved" in analyze(arguments, ends=130).err

    return stopped


def test_every_row_goes_to_standard_output(analyze):
    printed = analyze("in.csv")
    lines = parsed(printed.out)
    assert [len(line.pop("statements")) for line in lines] == [2, 0, 2]
    assert [len(line.pop("meanings", [])) for line in lines] == [2, 0, 2]
    assert [line.pop("overall") is None for line in lines] == [False, True, False]
    assert all(re.fullmatch("model=default; weights=[0-9a-f]+", x.pop("judged_by")) for x in lines)
    assert [line | {"aspects": verdicts(line["aspects"])} for line in lines] == [
        {"row": 1, "text": TEXT, "fields": {"shop": "North"}, "aspects": VERDICTS},
        {"row": 2, "text": "", "fields": {"shop": "South"}, "aspects": []},
        {"row": 3, "text": TEXT, "fields": {"shop": "=South"}, "aspects": VERDICTS},
    ]
    assert printed.err == "Reading 3 reviews from the column 'review'.\n"


@pytest.mark.parametrize("name", ["out.csv", "out.TSV", "out.xlsx", "out.parquet"])
def test_tables_have_a_row_for_each_statement(analyze, name):
    assert analyze(f"in.csv -o {name}").out == ""
    rows = [row.values for row in open_table(Path(name)).rows()]
    found = [(int(row["row"]), row["aspect"] or None, row["shop"].lstrip("'")) for row in rows]
    assert found == [
        (1, "food", "North"),
        (1, "service", "North"),
        (2, None, "South"),
        (3, "food", "=South"),
        (3, "service", "=South"),
    ]
    assert files() == ["in.csv", name]


@pytest.mark.parametrize(
    "text",
    [
        "<p>The <b>food</b> was&nbsp;<i>delicious</i> but the servic&#101; was terrible.</p>",
        TEXT.replace(" ", "\xa0") + "\x00",
    ],
)
def test_markup_changes_no_verdict_and_offsets_point_into_the_text_as_given(analyze, text):
    save([["text"], [TEXT], [text]])
    plain, marked = parsed(analyze("in.csv").out)
    assert marked["text"] == text
    assert [aspect["polarity"] for aspect in marked["aspects"]] == ["positive", "negative"]
    for one, other in zip(plain["aspects"], marked["aspects"], strict=True):
        assert other["text"].replace("&#101;", "e") == one["text"]
        assert other["confidence"] == pytest.approx(one["confidence"], abs=1e-4)
        for span in (other, *other["opinions"]):
            assert text[span["start"] : span["end"]] == span["text"]
    for statement in marked["statements"]:
        for span in (statement, statement["aspect"], *statement["opinions"]):
            assert text[span["start"] : span["end"]] == span["text"]


def test_a_broken_row_is_named_and_kept(analyze):
    save([*ROWS, ["East", TEXT, "surplus"]])
    printed = analyze("in.csv")
    assert "Warning: in.csv, line 5: 3 cells" in printed.err
    last = parsed(printed.out)[3]
    assert verdicts(last["aspects"]) == VERDICTS
    assert last["fields"] == {"shop": "East", "column 3": "surplus"}
    assert last["warning"].startswith("line 5")


def test_a_higher_threshold_finds_fewer_aspects(analyze):
    assert judge.MIN_THRESHOLD == MIN_THRESHOLD
    assert len(parsed(analyze("in.csv --threshold 1").out)[0]["aspects"]) < len(VERDICTS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("gone.csv", "There is no file gone.csv"),
        (".", "is a folder"),
        ("in.csv --text-column body", "no column 'body', only 'shop', 'review'"),
        ("in.csv --encoding klingon", "no encoding called"),
        ("in.csv --sheet one", "Only a workbook has sheets"),
        ("in.csv -o out.pdf", "must end in .jsonl"),
        ("in.csv -o .", "it is a folder"),
        ("in.csv -o gone/out.jsonl", "there is no folder gone"),
        ("in.csv -o ./in.csv", "would overwrite the input"),
        ("in.csv -o same --report same", "cannot both be same"),
        ("in.csv -o out.jsonl --model gone", "No pipeline at gone"),
        ("in.csv --threshold 0", "--threshold must be from"),
        ("in.csv --threshold nan", "--threshold must be from"),
        ("in.csv --jobs 0", "--jobs must be 1 or more"),
        ("in.csv --jobs 2 --gpu-id 0", "--jobs is for the CPU"),
        ("in.csv --gpu-id 99", "--gpu-id 99: "),
        ("in.csv --resume", "--resume needs a file"),
        ("in.csv --append", "--append needs a file"),
        ("in.csv -o out.jsonl --id-column key", "--id-column: there is no column 'key'"),
        ("in.csv --by shop", "need --report"),
        ("in.csv -o out.jsonl --report r.html --by town", "--by: there is no column 'town'"),
        ("in.csv -o out.jsonl --report r.html --date day", "--date: there is no column 'day'"),
        ("in.csv -o out.jsonl --report r.html --topics gone.txt", "gone.txt"),
        ("in.csv --report r.html --csv in.csv", "would overwrite the input"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(analyze, arguments, message):
    before = Path("in.csv").read_bytes()
    assert analyze(arguments, ends=message).out == ""
    assert files() == ["in.csv"]
    assert Path("in.csv").read_bytes() == before


def test_the_input_is_safe_under_any_name(analyze, monkeypatch):
    Path("soft.csv").symlink_to("in.csv")
    Path("hard.csv").hardlink_to("in.csv")
    save(ROWS, "out.jsonl.partial")
    for arguments in ("in.csv -o soft.csv", "in.csv -o hard.csv", "out.jsonl.partial -o out.jsonl"):
        analyze(arguments, ends="would overwrite the input")
    with open("in.csv", "a+") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", file)
        analyze("- -o in.csv", ends="would overwrite the input")
        patch.setattr(sys, "stdout", file)
        analyze("in.csv", ends="would overwrite the input")


@pytest.mark.parametrize(
    ("length", "name", "message"),
    [(100_001, "out.jsonl", "the limit is 100,000"), (32_768, "out.xlsx", "at most 32,767")],
)
def test_a_long_text_is_refused_before_the_model_is_loaded(analyze, length, name, message):
    save([*ROWS, ["East", "a" * length]])
    analyze(f"in.csv -o {name} --model gone", ends=message)


def test_a_named_pipe_is_written_in_place(analyze):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        analyze("in.csv -o pipe")
        assert len(parsed(pipe.read())) == 3
    assert Path("pipe").is_fifo()


@pytest.mark.parametrize("output", ["", "-o -", "-o out.jsonl", "-o out.xlsx"])
def test_a_report_goes_with_any_output(analyze, output):
    printed = analyze(f"in.csv {output} --report report.html --by shop --title Spring")
    page = Path("report.html").read_text("utf-8")
    data = json.loads(gzip.decompress(b64decode(re.search('id="data".*?>(.*?)<', page)[1])))
    assert "<h1>Spring</h1>" in page and "service" in data["names"] and "North" in data["groups"]
    assert len(parsed(printed.out)) == (3 if output == "-o -" else 0)
    assert set(files()) - {"out.jsonl", "out.xlsx"} == {"in.csv", "report.html"}


@pytest.mark.parametrize("output", ["-o out.jsonl", "-o out.csv", "--report out.html"])
def test_a_stopped_run_is_finished_by_resume(analyze, stopped, output):
    name = output.split()[1]
    stopped(f"in.csv {output}")
    assert files() == ["in.csv", f"{name}.partial", f"{name}.partial.settings"]
    assert "Resuming after row 2." in analyze(f"in.csv {output} --resume").err
    assert files() == ["in.csv", name]
    if name == "out.jsonl":
        assert [verdicts(line["aspects"]) for line in saved()] == [VERDICTS, [], VERDICTS]


@contextmanager
def room_for(size):
    """The kernel refuses to write a file past this size, as it does when a disk is full."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_full_disk_in_the_middle_of_a_line_loses_no_row(analyze, monkeypatch):
    monkeypatch.setattr(jobs, "BATCH_REVIEWS", 1)
    whole = analyze("in.csv").out.encode()
    with room_for(len(whole) - 20):
        analyze("in.csv -o out.jsonl", ends="2 rows are saved")
    assert "out.jsonl" not in files()
    analyze("in.csv -o out.jsonl --resume")
    assert Path("out.jsonl").read_bytes() == whole


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("name", ["out.xlsx", "out.parquet"])
def test_a_full_disk_leaves_no_half_table(analyze, name):
    with room_for(len(analyze("in.csv").out.encode())):
        analyze(f"in.csv -o {name}", ends="3 rows are saved")
    gc.collect()
    assert files() == ["in.csv", f"{name}.partial", f"{name}.partial.settings"]
    analyze(f"in.csv -o {name} --resume")
    assert len(list(open_table(Path(name)).rows())) == 5


def test_resume_refuses_any_change_and_keeps_the_work(analyze, stopped):
    stopped("in.csv -o out.jsonl")
    resume = "in.csv -o out.jsonl --resume"
    analyze(f"{resume} --threshold 0.9", ends="--threshold has changed")
    Path("topics.txt").write_text("Food")
    analyze(f"{resume} --topics topics.txt", ends="--topics has changed")
    analyze(f"{resume} --text-column shop", ends="how the input is read has changed")
    analyze("in.csv -o out.jsonl --model gone --overwrite", ends="No pipeline")
    save([*ROWS[:3], ["=North", TEXT]])
    analyze(resume, ends="the input has changed")
    save(ROWS)
    assert "Resuming after row 2." in analyze(resume).err


def test_resume_refuses_a_model_changed_in_place(analyze, stopped):
    load_pipeline().to_disk("mine")
    stopped("in.csv -o out.jsonl --model mine")
    assert verdicts(saved("out.jsonl.partial")[0]["aspects"]) == VERDICTS
    analyze("in.csv -o out.jsonl --resume", ends="the model has changed")
    with open("mine/aspect_sentiment/model", "ab") as weights:
        weights.write(b"\0")
    analyze("in.csv -o out.jsonl --resume --model mine", ends="the model has changed")


@pytest.mark.parametrize("output", ["-o out.jsonl", "-o out.csv", ""])
def test_when_only_the_report_fails_nothing_is_judged_again(analyze, monkeypatch, output):
    command = f"in.csv {output} --report report.html"
    with room_for(10_000):
        analyze(command, ends="too large" if output else "3 rows are saved")
    left = [Path(name) for name in files() if "partial" in name]
    assert bool(left) != bool(output) and {mode(path) for path in left} <= {0o600}
    assert not output or "terrible" in Path(output.split()[1]).read_text("utf-8")
    monkeypatch.delattr(Judge, "__call__")
    analyze(f"{command} --by shop --resume")
    assert files() == ["in.csv", *output.split()[1:], "report.html"]


def test_topics_and_survey_columns_from_flags(analyze):
    save([["a", "b", "c"], ["The canteen", "The parking", TEXT]])
    Path("topics.txt").write_text("Eating: food, canteen\nPeople: service\nCars: parking")
    flags = "--praise-column a --complaints-column b --text-column c --topics topics.txt"
    assert [
        (line["column"], statement["polarity"], statement["topic"])
        for line in parsed(analyze(f"in.csv {flags}").out)
        for statement in line["statements"]
    ] == [
        ("a", "positive", "Eating"),
        ("b", "negative", "Cars"),
        ("c", "positive", "Eating"),
        ("c", "negative", "People"),
    ]


def test_a_run_that_stops_between_the_columns_of_a_row_is_resumed(analyze, monkeypatch):
    save([["pros", "cons"], ["The canteen", "The parking"], ["The view", "The stairs"]])
    monkeypatch.setattr(jobs, "BATCH_REVIEWS", 1)
    whole = analyze("in.csv")
    assert "--no-guess-sides turns this off" in whole.err
    with room_for(len(whole.out) - 20):
        analyze("in.csv -o out.jsonl", ends="rows are saved")
    analyze("in.csv -o out.jsonl --resume")
    assert saved() == parsed(whole.out)


def test_a_title_column_is_pointed_out_with_the_flags_that_read_it(analyze):
    save([["Review title", "Text"], ["Mixed", TEXT]])
    assert "--text-column 'Review title' --text-column Text reads" in analyze("in.csv").err


def test_only_overwrite_discards_an_unfinished_run(analyze, stopped):
    stopped("in.csv -o out.jsonl")
    analyze("in.csv -o out.jsonl", ends="--resume finishes it; --overwrite discards")
    save([["text"], ["Hello"]])
    analyze("in.csv -o out.jsonl --append", ends="an unfinished run of 2 rows")
    assert len(saved("out.jsonl.partial")) == 2
    analyze("in.csv -o out.jsonl --overwrite")
    assert [line["text"] for line in saved()] == ["Hello"]
    assert files() == ["in.csv", "out.jsonl"]


@pytest.mark.parametrize("name", ["out.jsonl", "out.xlsx"])
def test_resume_never_replaces_finished_results(analyze, name):
    assert "no unfinished run" in analyze(f"in.csv -o {name} --resume").err
    before = Path(name).read_bytes()
    assert "finished already" in analyze(f"in.csv -o {name} --resume").err
    analyze(f"in.csv -o {name} --resume --threshold 0.9", ends="--overwrite replaces it")
    for rows in (ROWS[:-1], [*ROWS, ["East", "Hello"]], [*ROWS[:-1], ["East", TEXT]]):
        save(rows)
        analyze(f"in.csv -o {name} --resume", ends="--overwrite replaces it")
    assert Path(name).read_bytes() == before


def test_a_stopped_addition_leaves_the_earlier_results_and_is_resumed(analyze, stopped):
    save([["shop", "review"], ["West", TEXT]], "first.csv")
    analyze("first.csv -o out.jsonl")
    before = Path("out.jsonl").read_bytes()
    command = "in.csv -o out.jsonl --append"
    stopped(command)
    analyze("in.csv -o out.jsonl --resume", ends="--append has changed")
    with room_for(3 * len(before) - 100):
        analyze(f"{command} --resume", ends="3 rows are saved")
    assert Path("out.jsonl").read_bytes() == before
    analyze(f"{command} --resume")
    assert Path("out.jsonl").read_bytes().startswith(before)
    assert [line["row"] for line in saved()] == [1, 2, 3, 4]
    assert files() == ["first.csv", "in.csv", "out.jsonl"]


@pytest.mark.parametrize("flags", ["-o out.jsonl", "-o out.xlsx", "--append -o out.csv"])
@pytest.mark.parametrize("before", [0o600, 0o640, None])
def test_a_file_keeps_its_permissions(analyze, flags, before):
    outputs = [Path(flags.split()[-1]), Path("report.html"), Path("summary.csv")]
    for path in outputs if before else ():
        path.touch()
        path.chmod(before)
    analyze(f"in.csv {flags} --report report.html --csv summary.csv")
    assert {mode(path) for path in outputs} == {before or mode("in.csv")}


def test_a_topics_file_is_not_replaced(analyze, monkeypatch):
    Path("topics.txt").write_text("Mine: soup")
    monkeypatch.setattr(sys, "argv", ["spacy-absa", "topics", "in.csv", "-o", "topics.txt"])
    with pytest.raises(SystemExit, match="--overwrite replaces it"):
        main()
    assert Path("topics.txt").read_text() == "Mine: soup"


def test_an_input_that_changes_during_the_run_gives_no_results(analyze, monkeypatch):
    extract = Judge.__call__

    def extract_while_edited(self, texts, sides):
        save(ROWS[:2])
        return extract(self, texts, sides)

    monkeypatch.setattr(Judge, "__call__", extract_while_edited)
    analyze("in.csv -o out.jsonl", ends="changed during the run")
    assert files() == ["in.csv"]


@pytest.mark.parametrize(
    ("count", "asked", "threads"), [(2, "", 4), (3, "", 2), (8, "", 1), (2, "1", 1), (4, "8", 2)]
)
def test_jobs_share_eight_cores(monkeypatch, count, asked, threads):
    monkeypatch.setattr(jobs, "usable_cores", lambda: 8)
    monkeypatch.setenv("OMP_NUM_THREADS", asked)
    assert jobs.threads_per_job(count) == threads


def test_there_are_no_more_jobs_than_cores(analyze, monkeypatch):
    monkeypatch.setattr(jobs, "usable_cores", lambda: 1)
    assert "Using --jobs 1" in analyze("in.csv --jobs 64").err
