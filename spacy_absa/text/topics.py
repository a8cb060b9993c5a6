"""The user's own topics: each is a name with any number of example words or phrases."""

import re
from collections.abc import Iterable, Mapping

Topics = dict[str, list[str]]

MAX_TOPICS = 5000
_UNNAMED = re.compile(r"unnamed \w+ \d+")
_FORM = "as in 'Service: staff, waiter'"


def parse_topics(content: str, source: str) -> Topics:
    """One topic a line, as in `Service: staff, waiter`. `source` names the file in errors."""
    entries = []
    for number, line in enumerate(content.splitlines(), 1):
        if (line := line.strip()) and not line.startswith("#"):
            name, colon, rest = line.replace("：", ":").partition(":")
            place = f"{source}, line {number}"
            if not colon and re.search(r"[,;\t]", name.strip(",;\t")):
                raise ValueError(f"{place}: put a colon after the topic's name, {_FORM}.")
            examples = [word.strip("\"'[] ") for word in re.split(r"[,;\t]", rest)]
            entries.append((place, name.strip("\"' ,;\t"), examples))
    if not entries:
        raise ValueError(f"{source} has no topics. Write one a line, {_FORM}.")
    return _merged(entries)


def check_topics(topics: Mapping[str, Iterable[str] | None]) -> Topics:
    """The same topics as a file with these lines would give."""
    if not topics:
        raise ValueError("`topics` has no topics. Leave it out to use the built-in ones.")
    entries = []
    for name, given in topics.items():
        examples = list(given or ()) if isinstance(given, list | tuple | set | None) else [None]
        if not isinstance(name, str) or not all(isinstance(word, str) for word in examples):
            raise ValueError(
                f"`topics`: give {name!r} a list of example words, which may be empty."
            )
        entries.append(("`topics`", name, [str(word) for word in examples]))
    return _merged(entries)


def phrases_of(name: str, examples: list[str]) -> list[str]:
    """What says a topic's meaning. A name such as "unnamed problem 3" says none."""
    return examples if examples and _UNNAMED.fullmatch(name) else [name, *examples]


def _merged(entries: list[tuple[str, str, list[str]]]) -> Topics:
    """A name given twice is one topic."""
    topics: Topics = {}
    names: dict[str, str] = {}
    owners: dict[str, str] = {}
    for place, given, examples in entries:
        if not (name := " ".join(given.split())):
            raise ValueError(f"{place}: a topic needs a name, {_FORM}.")
        name = names.setdefault(name.casefold(), name)
        own = topics.setdefault(name, [])
        if len(topics) > MAX_TOPICS:
            raise ValueError(f"{place}: there may be at most {MAX_TOPICS:,} topics.")
        for example in filter(None, map(str.strip, examples)):
            if (owner := owners.setdefault(example.casefold(), name)) != name:
                raise ValueError(f"{place}: {example!r} is already an example of {owner!r}.")
            own.append(example)
    return topics
