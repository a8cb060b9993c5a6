"""Runs code on a checkout of the first release, to measure it beside today's."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

# The installed entry point names today's module, which the first release lacks.
_PRELUDE = """
import json, sys, time, spacy
given, imported = json.load(sys.stdin), time.process_time()
import spacy_absa.pipeline
if hasattr(spacy_absa.pipeline, "make_aspect_sentiment"):
    sys.modules["spacy_absa.pipeline.pipe"] = spacy_absa.pipeline
"""


def run_in(checkout: Path, code: str, given: Any) -> Any:
    """The code reads `given` and sets `result`. Both are plain JSON. It runs on one thread."""
    command = [sys.executable, "-c", f"{_PRELUDE}{code}\nprint(json.dumps(result))"]
    environment = os.environ | {"PYTHONPATH": ".", "OMP_NUM_THREADS": "1"}
    output = subprocess.check_output(
        command, input=json.dumps(given), text=True, cwd=checkout, env=environment
    )
    return json.loads(output)
