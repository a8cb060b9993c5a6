"""examples/serve.py, with its real pipe."""

import runpy
from pathlib import Path
from unittest.mock import patch

import pytest
from fastapi.testclient import TestClient


@pytest.fixture(scope="module")
def started():
    with patch("uvicorn.run") as run:
        runpy.run_path(str(Path(__file__).parent.parent / "examples/serve.py"), run_name="__main__")
    return run.call_args


@pytest.fixture(scope="module")
def post(started):
    client = TestClient(started.args[0])
    return lambda **body: client.post("/statements", **body)


def test_it_listens_on_loopback(started):
    assert started.kwargs["host"] == "127.0.0.1"


def test_each_request_gets_its_statements(post):
    for _ in range(2):
        answer = post(json={"text": "The waiter was rude."}).json()
        assert answer["overall"] == "negative"
        assert [(s["aspect"]["text"], s["topic"]) for s in answer["statements"]] == [
            ("waiter", "Staff and service")
        ]
    assert post(json={"text": ""}).json() == {"overall": None, "statements": []}


def test_large_and_malformed_requests_are_refused(post):
    assert post(json={"text": "good " * 20_000}).status_code == 413
    chunks = (b" " * 1000 for _ in range(100))
    assert post(content=chunks, headers={"content-type": "application/json"}).status_code == 413
    for text in ("good " * 3000, "!" * 9000, 5):
        assert post(json={"text": text}).status_code == 422
