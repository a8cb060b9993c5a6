"""Runs code in a fresh process on any checkout, to measure two versions side by side."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent.parent


def run_in(checkout: Path, code: str, given: Any, **environment: str) -> Any:
    """`code` reads `given` and sets `result`, which are plain JSON. It has `spacy` and `time`."""
    start = "import json, sys, time, spacy\ngiven = json.load(sys.stdin)"
    command = [sys.executable, "-c", f"{start}\n{code}\nprint(json.dumps(result))"]
    # With -c, Python imports from the working folder first.
    output = subprocess.check_output(
        command, input=json.dumps(given), text=True, cwd=checkout, env=os.environ | environment
    )
    return json.loads(output)
