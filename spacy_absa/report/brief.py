"""The top of the report, for a terminal."""

from .overview import TOP, Overview, Ranking, cost_text
from .stories import percent


def brief(overview: Overview) -> str:
    rankings, news = overview.rankings(), overview.news()
    names = [f"  {line.subject.name}" for each in rankings for line in each.lines]
    width = max(map(len, [*names, *(each.heading for each in rankings)])) + 2
    lines = [overview.totals]
    for ranking in rankings:
        lines += ["", *_ranking(ranking, overview, width)]
    if news:
        lines += ["", "What is new"]
    for each in news[:TOP]:
        lines.append(f"  {each.title}: {each.story.trend}, {each.story}")
        lines += [f"    {each.story.led} {'; '.join(each.drivers)}"] * bool(each.drivers)
    if any(line.cost for each in rankings for line in each.lines):
        lines += ["", "A cost is the difference in those reviews' rating, and no proof of cause."]
    return "\n".join(line.rstrip() for line in lines) + "\n"


def _ranking(ranking: Ranking, overview: Overview, width: int) -> list[str]:
    if not ranking.lines:
        return [
            ranking.heading,
            f"  Nothing specific that {overview.least} reviews share. {ranking.remark}",
        ]
    cost = "cost" * any(line.cost for line in ranking.lines)
    lines = [f"{ranking.heading:<{width}}{'reviews':>8}{'share':>7}{cost:>9}"]
    for line in ranking.lines:
        figures = f"{line.reviews:>8,}{percent(line.reviews, overview.size):>7}"
        name, cost = line.subject.name, cost_text(line.cost)
        lines.append(f"  {name:<{width - 2}}{figures}{cost:>9}  {line.trend}")
        lines += [f'    "{line.quote}"'] * bool(line.quote)
    return lines + [f"  {ranking.remark}"] * bool(ranking.remark)
