from datetime import date, timedelta

import numpy as np
import pytest

from spacy_absa.analysis.dates import read_dates
from spacy_absa.findings.periods import cut_periods

YEAR = [date(2024, 1, 1) + timedelta(number) for number in range(0, 366, 5)]


@pytest.mark.parametrize(
    "value",
    [
        *["2024-03-25", "2024/3/25", "2024-03-25T23:30:00-08:00", "2024-03-25 09:05:00 UTC"],
        *["25/03/2024", "3/25/2024 15:54", "3/25/24 3:54 PM", "25.03.2024", "25-Mar-24"],
        *["25 March 2024", "March 25th, 2024", "Mon, 25 Mar 2024 10:00:00 GMT", "25MAR2024"],
        *["Mon Mar 25 10:00:00 +0000 2024", "Reviewed in Canada on March 25, 2024"],
        *["Mon Mar 25 10:00:00 PDT 2024", "25th of March, 2024", "2024-Mar-25"],
        *["20240325", 20240325, 45376, "45376.5", 1711360000, "1711360000000", 1711360000.0],
        *["25 mars 2024", "25. März 2024", "25 de marzo de 2024", "25 maart 2024", "25 Mart 2024"],
        *["25 марта 2024 г.", "2024. március 25.", "2024年3月25日", "2024년 3월 25일"],
        "03 25, 2024",
        "Rezension aus Deutschland vom 25. März 2024",
    ],
)
def test_spellings_of_a_date(value):
    dates = read_dates([value])
    assert (dates.days, dates.doubt) == ([date(2024, 3, 25)], None)


@pytest.mark.parametrize(
    "value", ["2024-03", "March 2024", "Mar-24", "03/2024", "marzo de 2024", "2024年3月"]
)
def test_a_month_is_its_first_day(value):
    assert read_dates([value]).days == [date(2024, 3, 1)]


def test_a_foreign_word_is_not_taken_for_an_english_month():
    # "mar." is Tuesday in French, and marraskuu is November in Finnish.
    values = ["mar. 4 juin 2024", "5. marraskuuta 2024", "6 janvier 2024", "7 juillet 2024"]
    assert [(day.day, day.month) for day in read_dates(values).days] == [
        (4, 6),
        (5, 11),
        (6, 1),
        (7, 7),
    ]


def test_the_column_settles_a_month_that_two_languages_share():
    assert read_dates(["5 listopada 2024", "1 stycznia 2024"]).days[0] == date(2024, 11, 5)
    assert read_dates(["5 listopada 2024", "1 siječnja 2024"]).days[0] == date(2024, 10, 5)


@pytest.mark.parametrize(
    "value",
    [
        *["3 weeks ago", "March 25", "10:30", "5", "n/a", "31/02/2024", "1900-01-01", "9" * 400],
        *["Summer 2024", "Week 12 2024", "3 Monday 2024", "5 days in March 2024", "25032024"],
        *["2403251530", "25 Zzz 2024"],
    ],
)
def test_what_is_no_date_is_not_guessed(value):
    dates = read_dates([value, None, " ", float("nan")])
    assert (dates.days, dates.unread) == ([None] * 4, [value])


def test_a_month_in_figures_stands_first_before_a_comma():
    dates = read_dates(["09 4, 2015", "11 2, 2015"])
    assert (dates.days, dates.doubt) == ([date(2015, 9, 4), date(2015, 11, 2)], None)


def test_order_of_day_and_month():
    settled = read_dates(["01/02/2024", "25/02/2024"])
    assert (settled.days[0], settled.doubt) == (date(2024, 2, 1), None)
    guessed = read_dates(["01/02/2024"])
    assert guessed.days == [date(2024, 1, 2)]
    assert "ambiguous" in guessed.doubt and "`day_first=True`" in guessed.doubt
    told = read_dates(["01/02/2024"], day_first=True)
    assert (told.days, told.doubt) == ([date(2024, 2, 1)], None)
    assert "both orders" in read_dates(["01/02/2024", "25/02/2024", "02/25/2024"]).doubt


@pytest.mark.parametrize("form", ["%y-%m-%d", "%y/%m/%d", "%d-%m-%y", "%d.%m.%y", "%m/%d/%y"])
@pytest.mark.parametrize("days", [YEAR, YEAR[:4]], ids=["a year", "a fortnight"])
def test_the_column_shows_where_a_short_year_stands(form, days):
    assert read_dates([f"{day:{form}}" for day in days]).days == days


def test_a_short_year_that_could_stand_at_either_end_is_not_guessed_silently():
    values = ["24-03-25", "24-04-23"]
    unsure = read_dates(values)
    assert unsure.unread == values and "may start or end with the year" in unsure.doubt
    assert read_dates(values, day_first=True).days[0] == date(2025, 3, 24)
    assert read_dates(values, day_first=False).days[0] == date(2024, 3, 25)
    usual = read_dates(["24/03/25"])
    assert usual.days == [date(2025, 3, 24)] and "read as ending with it" in usual.doubt


def test_a_stray_date_does_not_flatten_the_chart():
    days = [date(2025, 1, 1) + timedelta(number) for number in range(365)]
    ordinals = np.array([day.toordinal() for day in (*days, date(1999, 1, 1))])
    periods = cut_periods(ordinals)
    assert (periods.unit, len(periods.labels)) == ("month", 12)
    assert periods.labels[0] == "Jan 2025 and earlier"
    assert periods.of(ordinals[-2:]).tolist() == [11, 0]
