"""The labels of made-up training texts point at the right words."""

import random
import re

from scripts.bundle.ratings import rated_lists
from scripts.bundle.slips import with_slip
from scripts.bundle.standoff import decode

TEXT = decode("Horrible soup, nice bread", "0-13,9-13,-,0-8,food 15-25,20-25,+,15-19,food")


def test_scores_follow_the_labelling_rule():
    sides = set()
    for text in rated_lists([TEXT] * 6, 300, random.Random(0)):
        assert {text.text[label.start : label.end] for label in text.labels} <= {"soup", "bread"}
        for label in text.statements:
            if score := re.fullmatch(r"([\d.]+)/(\d+)", text.text[slice(*label.opinions[0])]):
                sides.add((float(score[1]) / int(score[2]), label.polarity))
    assert {(0.4, "negative"), (0.6, "neutral"), (0.7, "positive")} <= sides
    assert len(sides) == len(dict(sides))


def test_a_slip_moves_the_labels_with_it():
    for seed in range(30):
        text = with_slip(TEXT, random.Random(seed))
        words = [text.text[slice(*own)] for label in text.labels for own in label.ranges[::-1]]
        assert words == text.text.replace(",", "").split()
        assert words[1::2] == ["soup", "bread"]
