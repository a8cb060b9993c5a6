"""The months' names, in the languages of one column."""

from collections import Counter
from collections.abc import Iterable

# dateparser has 200 languages, and loading them all takes many seconds.
_LANGUAGES = (
    "es fr de it pt nl sv da nb fi is pl cs sk hr sl hu ro bg ru uk sr el tr id ms ca et lt lv "
    "ar he"
)
# A column that holds more words than this is not one of dates.
_MAX_WORDS = 200


def month_numbers(words: Iterable[str]) -> dict[str, int]:
    """The language that knows most of the words decides. Where two disagree, there is no month.

    "listopad" is November in Polish and October in Croatian.
    """
    common = [word for word, _ in Counter(words).most_common(_MAX_WORDS)]
    english = _known(common, "en")
    if len(english) == len(common):
        return english
    languages = [english, *(_known(common, language) for language in _LANGUAGES.split())]
    numbers = {}
    for word in common:
        knowing = [known for known in languages if word in known]
        most = max(map(len, knowing), default=0)
        if len(months := {known[word] for known in knowing if len(known) == most}) == 1:
            numbers[word] = months.pop()
    return numbers


def _known(words: list[str], language: str) -> dict[str, int]:
    if not words:
        return {}
    from dateparser import DateDataParser

    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "DATE_ORDER": "DMY"}
    parser = DateDataParser([language], settings=settings)
    days = {word: parser.get_date_data(f"15 {word} 2020").date_obj for word in words}
    return {word: day.month for word, day in days.items() if day and day.day == 15}
