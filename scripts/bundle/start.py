"""The weights that the small models go on from, which git keeps."""

import subprocess

from .. import ASSETS

# Its models were trained from the stock encoders, by the workflows of that commit.
COMMIT = "f6542e1"


def earlier_weights(name: str, commit: str = COMMIT) -> bytes:
    command = ["git", "show", f"{commit}:spacy_absa/weights/{name}"]
    return subprocess.run(command, cwd=ASSETS, capture_output=True, check=True).stdout
