import pytest

from spacy_absa.analysis.journal import open_journal
from spacy_absa.files.replacing import replacing


def test_a_journal_cut_at_any_byte_resumes_after_its_last_whole_line(tmp_path):
    target = tmp_path / "out.jsonl"
    lines = [f'{{"row": {row}, "text": "é"}}\n'.encode() for row in (1, 2, 3)]
    whole = b"".join(lines)
    for size in range(1, len(whole) + 1):
        with open_journal(target) as journal:
            journal.start({})
            journal.append([whole[:size]])
        with open_journal(target) as journal:
            journal.resume() if journal.done else journal.start({})
            journal.append(lines[journal.done :])
            assert b"".join(journal.lines()) == whole and not journal.obstacle({})
            journal.remove()
        assert not list(tmp_path.iterdir())


def test_two_runs_cannot_share_an_output(tmp_path):
    with (
        open_journal(tmp_path / "out.jsonl"),
        pytest.raises(ValueError, match="Another run"),
        open_journal(tmp_path / "out.jsonl"),
    ):
        pass


def test_a_failed_write_leaves_the_old_file(tmp_path):
    target = tmp_path / "out.csv"
    target.write_text("old")
    with pytest.raises(OSError, match="full"), replacing(target) as draft:
        draft.write_text("half")
        raise OSError("full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
