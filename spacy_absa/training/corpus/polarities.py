"""One name for each polarity, however a file spells it."""

import re
import unicodedata
from collections.abc import Collection

_SPELLINGS = {
    "positive": "pos + positif positiv positivo positiva positief",
    "negative": "neg - négatif negatif negativ negativo negativa negatief",
    "neutral": "neu neut ntr neutre neutro neutra neutrale neutraal",
}
_NAMES = {word: name for name, words in _SPELLINGS.items() for word in words.split()}
_SIGNED = {"-1": "negative", "0": "neutral", "1": "positive"}
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?(e[-+]?\d{1,2})?")
# What spreadsheets, pandas and R write in a cell without a value.
_MISSING = re.compile(r"n/?a|nan|null|<na>|-?inf|#n/a|#[a-z/0]+[!?]")
_EXAMPLES = {2: ["negative", "positive"], 3: ["negative", "neutral", "positive"]}
_MAX_LISTED = 10


def standard(spelling: str) -> str:
    """`POS.` is `positive`, `+1.0` is `1`, and any other label is in lower case."""
    plain = unicodedata.normalize("NFKC", spelling).lower()
    plain = " ".join(plain.replace("−", "-").replace("–", "-").split())
    # As typed at the end of a sentence, or as a language model quotes it.
    plain = plain.rstrip(".,;!。").strip("\"'“” ").rstrip(".") or plain
    if _NUMBER.fullmatch(plain):
        return f"{float(plain.replace(',', '.')) + 0:g}"
    return _NAMES.get(plain, plain)


def is_polarity(spelling: str) -> bool:
    return standard(spelling) in _SPELLINGS


def is_missing(spelling: str) -> bool:
    return not spelling.strip() or bool(_MISSING.fullmatch(spelling.strip().lower()))


def parse_labels(option: str | None) -> dict[str, str]:
    """The option `labels`. A label with an empty name is to be left out."""
    names: dict[str, str] = {}
    for pair in filter(str.strip, (option or "").split(",")):
        old, equals, new = pair.partition("=")
        if not equals or not old.strip() or "=" in new:
            raise ValueError(f"`labels` takes pairs such as 0=negative,1=positive, not {pair!r}.")
        if names.setdefault(standard(old), standard(new)) != standard(new):
            raise ValueError(f"`labels` gives {old.strip()!r} two meanings.")
    return names


def name_polarities(
    spellings: Collection[str], given: dict[str, str], *, signed: bool = False
) -> dict[str, str]:
    """Each spelling's polarity. `signed` is for a form whose numbers are -1, 0 and 1 by rule."""
    plain = {spelling: standard(spelling) for spelling in spellings}
    numbers = sorted({label for label in plain.values() if _NUMBER.fullmatch(label)}, key=float)
    names = given
    if set(numbers) <= set(_SIGNED) and (signed or "-1" in numbers or numbers == ["1"]):
        names = {number: given.get(name, name) for number, name in _SIGNED.items()} | given
    if unclear := [number for number in numbers if number not in names]:
        raise ValueError(_ask(numbers, unclear))
    return {spelling: names.get(label, label) for spelling, label in plain.items()}


def _ask(numbers: list[str], unclear: list[str]) -> str:
    if len(numbers) > _MAX_LISTED:
        return (
            f"the polarity takes {len(numbers)} different numbers, from {numbers[0]} to "
            f"{numbers[-1]}. Name a column of labels with `polarity_column`."
        )
    names = _EXAMPLES.get(len(numbers), ["NAME"] * len(numbers))
    example = ",".join(f"{number}={name}" for number, name in zip(numbers, names, strict=True))
    return (
        f"the meaning of the polarity {' or '.join(unclear)} is not clear. "
        f"Say what each number stands for, as in `labels={example}`"
    )
