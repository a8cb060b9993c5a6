"""Downloads, from a server of the test's own, and the project's corpora."""

import hashlib
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from scripts import corpora, fetch

CONTENT = b"$T$ is good\ntea\n1\n"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The path of the one source's file on the server. It does not exist yet."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(fetch, "HOST", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(fetch, "DOWNLOADS", tmp_path / "downloads")
    monkeypatch.setattr(fetch, "SOURCES", {"a/tea": ("tea", hashlib.sha256(CONTENT).hexdigest())})
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("SPACY_ABSA_DATA", raising=False)
    yield tmp_path / "tea"
    server.shutdown()
    server.server_close()


def test_a_file_is_downloaded_once(served):
    served.write_bytes(CONTENT)
    path = fetch.fetch("a/tea")
    served.unlink()
    assert fetch.fetch("a/tea").read_bytes() == CONTENT
    assert list(path.parent.iterdir()) == [path]


def test_a_404_stops_the_run(served):
    with pytest.raises(SystemExit, match="Could not download.*404.*SPACY_ABSA_DATA"):
        fetch.fetch("a/tea")
    assert not any(path.is_file() for path in fetch.DOWNLOADS.rglob("*"))


def test_a_wrong_hash_stops_every_run(served):
    served.write_bytes(b"something else")
    for _ in range(2):
        with pytest.raises(SystemExit, match="SHA256 hash .* does not match"):
            fetch.fetch("a/tea")


def test_a_file_that_changed_after_its_download_is_refused(served):
    served.write_bytes(CONTENT)
    fetch.fetch("a/tea").write_bytes(b"something else")
    with pytest.raises(SystemExit, match="wrong SHA-256.*Delete it"):
        fetch.fetch("a/tea")


def test_a_local_folder_takes_the_place_of_downloads(served, tmp_path, monkeypatch):
    served.write_bytes(CONTENT)
    monkeypatch.setenv("SPACY_ABSA_DATA", str(tmp_path))
    with pytest.raises(SystemExit, match="SPACY_ABSA_DATA has no a/tea"):
        fetch.fetch("a/tea")
    (tmp_path / "a").mkdir()
    served.rename(tmp_path / "a/tea")
    assert fetch.fetch("a/tea") == tmp_path / "a/tea"


def test_every_public_corpus_has_pinned_files():
    assert {name for pair in corpora.PUBLIC.values() for name in pair} <= set(fetch.SOURCES)


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.setattr(corpora, "ASSETS", tmp_path)

    def save(name, count, polarity="pos"):
        rows = [f"Good tea number {i}.,tea,{polarity}" for i in range(count)]
        (tmp_path / name).write_text("\n".join(["text,aspect,polarity", *rows]))

    return save


def test_a_file_in_assets_is_a_corpus(save):
    def sizes():
        return [len(texts) for texts in corpora.read_splits("mine").values()]

    save("mine.csv", 100)
    assert sizes() == [81, 9, 10]
    save("mine.test.csv", 7)
    assert sizes() == [90, 10, 7]


@pytest.mark.parametrize(
    ("files", "name", "message"),
    [
        ([], "mine", "assets/mine.csv.*rest14"),
        ([("mine.csv", 9), ("mine.txt", 9)], "mine", "Keep only one"),
        ([("rest14.csv", 9)], "rest14", "another name"),
        ([("mine.csv", 1)], "mine", "too few"),
        ([("mine.csv", 9, "2")], "mine", "--labels 2=NAME\n.*spacy-absa convert"),
    ],
)
def test_a_corpus_that_cannot_be_used_says_why(save, tmp_path, files, name, message):
    for file in files:
        save(*file)
    with pytest.raises(SystemExit, match=message):
        corpora.convert(name, tmp_path / "corpus")
