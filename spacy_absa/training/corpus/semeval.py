"""SemEval XML: the 2014 form, which MAMS shares, and the 2015 and 2016 form."""

from collections.abc import Iterator
from xml.etree import ElementTree

from .records import BAD_OFFSETS, IMPLICIT, Dropped, Label, LabelledText


def read_semeval(content: str, dropped: Dropped) -> Iterator[LabelledText]:
    try:
        root = ElementTree.fromstring(content.lstrip())
    except ElementTree.ParseError as error:
        raise ValueError(f"not well-formed XML ({error}).") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]  # without its namespace
    for number, sentence in enumerate(root.iter("sentence"), 1):
        place = f"sentence {sentence.get('id', number)}"
        text = sentence.findtext("text") or ""
        labels = []
        for mark in (*sentence.iter("aspectTerm"), *sentence.iter("Opinion")):
            term = mark.get("term", mark.get("target", "NULL"))
            start, end, polarity = (mark.get(key, "").strip() for key in ("from", "to", "polarity"))
            if term == "NULL":
                dropped.skip(IMPLICIT, place)
            elif polarity.lower() == "conflict":
                dropped.skip("labelled conflict", place)
            elif not (start.isdecimal() and end.isdecimal()) or text[int(start) : int(end)] != term:
                dropped.add(BAD_OFFSETS, place)
            else:
                labels.append(Label(int(start), int(end), polarity))
        yield LabelledText(text, labels, place)
