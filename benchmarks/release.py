"""Runs code on a checkout of the first release, to measure it beside today's."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

# The installed entry point names today's module, which the first release lacks.
_PRELUDE = """
import json, sys
import spacy_absa.pipeline
sys.modules.setdefault("spacy_absa.pipeline.pipe", spacy_absa.pipeline)
given = json.load(sys.stdin)
"""


def run_in(checkout: Path, code: str, given: Any) -> Any:
    """The code reads `given` and sets `result`. Both are plain JSON."""
    command = [sys.executable, "-c", f"{_PRELUDE}{code}\nprint(json.dumps(result))"]
    environment = os.environ | {"PYTHONPATH": "."}
    output = subprocess.check_output(
        command, input=json.dumps(given), text=True, cwd=checkout, env=environment
    )
    return json.loads(output)
