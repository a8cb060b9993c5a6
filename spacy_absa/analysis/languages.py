"""Whether a model reads other languages than English, and what to say if it does not."""

from collections import Counter
from configparser import ConfigParser, Error

from ..text.english import LANGUAGE
from .fingerprint import DEFAULT, own_folder

MULTILINGUAL = "multilingual"
_ANY_LANGUAGE = "xx"
_NAMED_LANGUAGES = 5


def is_multilingual(model: str) -> bool:
    """Told from the config, since with several jobs this process loads no model."""
    if not (folder := own_folder(model)):
        return model == MULTILINGUAL
    config = ConfigParser(interpolation=None)
    try:
        config.read(folder / "config.cfg", "utf-8")
        language = config.get("nlp", "lang").strip('"')
    except Error:
        return False  # loading will say what is wrong
    names = {
        block.get("name", DEFAULT).strip('"')
        for block in config.values()
        if "Bundled" in block.get("@architectures", "")
    }
    if names and language in (LANGUAGE, _ANY_LANGUAGE):
        return MULTILINGUAL in names
    return language != LANGUAGE


def foreign_warning(languages: Counter[str], texts: int) -> str:
    counts = [f"{code} {count:,}" for code, count in languages.most_common(_NAMED_LANGUAGES)]
    counts += ["and others"] * (len(languages) > _NAMED_LANGUAGES)
    return (
        f"{languages.total():,} of {texts:,} texts do not look like English ({', '.join(counts)}). "
        "This model's verdicts on them mean little: their results are marked with the language, "
        f"and the report leaves them out. `model={MULTILINGUAL!r}` reads them."
    )
