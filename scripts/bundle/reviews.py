"""Whole public reviews by trade: those to learn from, and those set aside for dev and test."""

import csv
import gzip
import hashlib
import html
import json
import random
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from spacy_absa.training.corpus.split import text_key

from ..fetch import SOURCES, fetch

HELD_OUT_APPS = {"dev": ("Pixel Dungeon", "A Comic Viewer")}
HELD_OUT_APPS["test"] = ("AcDisplay", "Signal Private Messenger")
HELD_OUT_GOODS = ("vacuums", "bags_and_cases")
HELD_OUT_PER_TRADE = 100
SCORED_SHARE_OF_ANSWERS = 0.25
PATIENTS_QUESTIONS = {
    "What was good?": "positive",
    "How could we improve?": "negative",
    "What could we do better?": "negative",
}
# The spaces that tokenizers put in: "did n't", "well -made", "( cheap ) ."
_TOKENIZER_SPACE = re.compile(
    r""" (?=[.,!?;:)%]|n't\b|'(?:t|s|ve|m|re|ll|d)\b|[-/]\w|"(?: |$))|(?<=[($]) """, re.IGNORECASE
)


class Review(NamedTuple):
    trade: str
    text: str
    product: str = ""
    stars: float | None = None
    asked: str | None = None  # the side that a survey's question or a heading asks for

    @property
    def key(self) -> str:
        return text_hash(f"{self.asked or ''}{self.text}")


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def is_scored(answer: str) -> bool:
    """Whether a survey's answer is kept out of training. Its copies fall on the same side."""
    return int(text_hash(text_key(answer)), 16) % 100 < 100 * SCORED_SHARE_OF_ANSWERS


def rows_of(name: str) -> list[dict[str, str]]:
    with fetch(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def cebab() -> list[dict]:
    with zipfile.ZipFile(fetch("cebab/CEBaB-v1.1.zip")) as archive:
        return json.loads(archive.read("CEBaB-v1.1/train_inclusive.json"))


def _review(
    trade: str, text: str, product: str = "", stars: object = None, asked: str | None = None
) -> Review:
    """Labels count the characters of this form, so it must never change."""
    lines = html.unescape(re.sub(r"<br ?/?>", "\n", text)).splitlines()
    text = "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
    rating = float(str(stars)) if re.fullmatch(r"\d(\.\d)?", str(stars)) else None
    return Review(trade, text, product, rating, asked)


def _unlabelled(trade: str, name: str) -> list[Review]:
    with gzip.open(fetch(f"text/{name}.jsonl.gz"), "rt", encoding="utf-8") as file:
        return [
            _review(trade, f"{r.get('title', '')}\n{r['text']}", r.get("item", ""), r.get("rating"))
            for r in map(json.loads, file)
        ]


def _dmaste(trade: str, *names: str) -> Iterator[Review]:
    for name in names:
        for line in fetch(f"dmaste/{name}.txt").read_text("utf-8").splitlines():
            yield _review(trade, _TOKENIZER_SPACE.sub("", line.split("####")[0]), name)


def _oposum(trade: str, *kinds: str) -> Iterator[Review]:
    for name in (f"oposum/{kind}-{part}.asp" for kind in kinds for part in ("dev", "tst")):
        for block in fetch(name).read_text("utf-8").strip().split("\n\n")[1:]:
            number, *clauses = (line.split("\t")[0] for line in block.strip().splitlines())
            yield _review(trade, _TOKENIZER_SPACE.sub("", " ".join(clauses)), number[:10])


def _hu_liu() -> Iterator[Review]:
    for name in (name for name in SOURCES if name.startswith("hu_liu/") and "ipod" not in name):
        for block in fetch(name).read_text("utf-8", "replace").split("[t]")[1:]:
            lines = [line.split("##", 1)[1] for line in block.splitlines() if "##" in line]
            yield _review("electronics", _TOKENIZER_SPACE.sub("", " ".join(lines)), name)


def clothing() -> list[Review]:
    return _unlabelled("clothing", "clothing")


def urr() -> list[Review]:
    rows = rows_of("urr/reviews.csv")
    return [_review("apps", row["reviewText"], row["app"], row["ratingStars"]) for row in rows]


def restaurants() -> list[Review]:
    """For scoring only, as are the groceries."""
    rows = rows_of("reviews/zomato_restaurants.csv")
    return [_review("restaurants", r["Review"], r["Restaurant"], r["Rating"]) for r in rows]


def groceries() -> list[Review]:
    rows = rows_of("reviews/amazon_fine_food_1k.csv")
    return [_review("groceries", row["Text"], row["ProductId"], row["Score"]) for row in rows]


def held_out_goods() -> list[Review]:
    return list(_oposum("goods", *HELD_OUT_GOODS))


def patients() -> Iterator[Review]:
    for row in rows_of("nhs_fft/comments.csv"):
        asked = PATIENTS_QUESTIONS.get(row["FFT question"])
        yield _review("patients", row["FFT answer"], asked=asked)


def pros_and_cons() -> Iterator[Review]:
    for heading, asked in (("Pros", "positive"), ("Cons", "negative")):
        lines = fetch(f"liu_pros_cons/Integrated{heading}.txt").read_text("latin-1")
        for answer in re.findall(f"<{heading}>(.*)</{heading}>", lines):
            yield _review("pros-and-cons", answer, asked=asked)


@cache
def _hotels() -> tuple[list[Review], list[Review]]:
    """Those that may be learned from, and those of hotels that pool.py never reads."""
    reviews = _unlabelled("hotels", "hotels")
    read = {review.product for review in reviews[::6]}
    return [r for r in reviews if r.product in read], [r for r in reviews if r.product not in read]


def _distinct(reviews: Iterable[Review]) -> list[Review]:
    return list({(r.asked, key): r for r in reviews if (key := text_key(r.text))}.values())


@cache
def held_out(split: str) -> list[Review]:
    """A random sample of six trades. Dev and test share no product, and no model learns one."""

    def own(reviews: Iterable[Review]) -> list[Review]:
        return [r for r in reviews if int(text_hash(r.product), 16) % 2 == (split == "test")]

    learned_food = {text_key(review.text) for review in _unlabelled("food", "food")}
    trades = [
        own(_hotels()[1]),
        own(restaurants()),
        own(review for review in groceries() if text_key(review.text) not in learned_food),
        [review for review in urr() if review.product in HELD_OUT_APPS[split]],
        list(_dmaste("books", f"book/{split}")),
        list(_oposum("goods", HELD_OUT_GOODS[split == "test"])),
    ]
    rng = random.Random(0)
    return [r for reviews in trades for r in rng.sample(_distinct(reviews), HELD_OUT_PER_TRADE)]


@cache
def learnable() -> list[Review]:
    """Every openly licensed review that a model may learn from."""
    held_out_apps = {app for apps in HELD_OUT_APPS.values() for app in apps}
    scored_food = {text_key(review.text) for review in groceries()}
    goods = [f"{kind}/{p}" for kind in ("beauty", "fashion", "home") for p in ("train", "dev")]
    return _distinct(
        [
            *_hotels()[0],
            *_unlabelled("cars", "cars"),
            *clothing(),
            *(r for r in _unlabelled("food", "food") if text_key(r.text) not in scored_food),
            *_unlabelled("games", "game"),
            *(_review("games", r["cleaned_review"]) for r in rows_of("steam_aspects/train.csv")),
            *(review for review in urr() if review.product not in held_out_apps),
            *(_review("apps", r["text"], r["app"]) for r in rows_of("app_search/reviews.csv")),
            *_hu_liu(),
            *_dmaste("electronics", "electronics/train", "electronics/dev"),
            *_oposum("electronics", "bluetooth", "keyboards", "tv"),
            *_dmaste("goods", *goods),
            *_oposum("goods", "boots"),
            *(_review("restaurants", r["description"]) for r in cebab() if r["is_original"]),
            *(r for r in (*patients(), *pros_and_cons()) if not is_scored(r.text)),
        ]
    )
