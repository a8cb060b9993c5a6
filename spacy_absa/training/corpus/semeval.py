"""SemEval XML: the 2014 form, which MAMS shares, and the 2015 and 2016 form."""

from collections.abc import Iterator
from xml.etree import ElementTree

from .records import BAD_OFFSETS, Dropped, Label, LabelledText


def read_semeval(content: str, dropped: Dropped) -> Iterator[LabelledText]:
    try:
        root = ElementTree.fromstring(content.lstrip())
    except ElementTree.ParseError as error:
        raise ValueError(f"not well-formed XML ({error}).") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]  # without its namespace
    # The laptop sets give only categories, so their texts hold aspects that nobody marked.
    marks = [mark for tag in ("aspectTerm", "Opinion") for mark in root.iter(tag)]
    complete = not marks or any({"term", "target"} & set(mark.attrib) for mark in marks)
    for number, sentence in enumerate(root.iter("sentence"), 1):
        place = f"sentence {sentence.get('id', number)}"
        text = sentence.findtext("text") or ""
        labels, unnamed = [], []
        for mark in (*sentence.iter("aspectTerm"), *sentence.iter("Opinion")):
            term, topic = mark.get("term", mark.get("target", "NULL")), mark.get("category") or None
            start, end, polarity = (mark.get(key, "").strip() for key in ("from", "to", "polarity"))
            if polarity.lower() == "conflict":
                dropped.skip("labelled conflict", place)
            elif term == "NULL":
                unnamed.append(Label(0, len(text), polarity, topic=topic))
            elif not (start.isdecimal() and end.isdecimal()) or text[int(start) : int(end)] != term:
                dropped.add(BAD_OFFSETS, place)
            else:
                labels.append(Label(int(start), int(end), polarity, topic=topic))
        categories = [
            (category, polarity)
            for mark in sentence.iter()
            if (category := mark.get("category"))
            and (polarity := mark.get("polarity", "").strip()).lower() != "conflict"
        ]
        yield LabelledText(text, labels, place, complete, unnamed or None, categories)
