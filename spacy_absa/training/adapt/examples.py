"""Turns a user's labelled texts into the Examples that a model learns from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ...ml.batch import Range
from ...ml.model import reads_text
from ...pipeline.groups import covering
from ...pipeline.loading import aspect_pipe, unjudged
from ...pipeline.stored import UNKNOWN_KEY
from ...pipeline.tokens import Tokens, split_unspaced
from ...text.cleaning import clean_review
from ..corpus.docbin import to_doc
from ..corpus.records import Label, LabelledText
from ..notes import Say
from .gaps import Filler
from .place import in_its_sentences, placed
from .predictions import Predictions, predict


def fresh_examples(nlp: Language, texts: list[LabelledText]) -> list[Example]:
    """With no model to ask, a verdict with no aspect and no clause takes its whole sentence."""
    texts = [in_its_sentences(nlp, as_read(text)) for text in texts]
    return [to_example(nlp, text) for text in texts]


def adapting_examples(
    nlp: Language, texts: list[LabelledText], partial: bool | None, say: Say
) -> tuple[list[Example], bool]:
    """With all that the file leaves open filled in from `nlp`. Also, whether it is partial."""
    texts = [as_read(text) for text in texts]
    by_text = predict(nlp, texts)
    more_unnamed = partial if partial is not None else _guess_more_unnamed(texts, by_text, say)
    if partial is None and (partial := _guess_partial(texts, by_text, say)):
        texts = [replace(text, complete=False) for text in texts]
    filler, examples = Filler(nlp, texts, more_unnamed), []
    for text, predictions in zip(texts, by_text, strict=True):
        text = in_its_sentences(nlp, placed(text, predictions))
        filled = filler.filled(text, predictions)
        examples.append(to_example(nlp, filled, predictions.unlisted(text)))
    return examples, bool(partial)


def looks_partial(texts: Sequence[LabelledText], unlisted: Sequence[list[Range]]) -> bool:
    """Whoever lists texts with no aspect has looked for them all."""
    listed = [len(text.labels) for text in texts]
    return all(listed) and sum(map(len, unlisted)) > sum(listed) / 2


def _guess_partial(texts: list[LabelledText], by_text: list[Predictions], say: Say) -> bool:
    unlisted = list(map(Predictions.unlisted, by_text, texts))
    partial = looks_partial(texts, unlisted)
    found = f"Aspects that the bundled model finds and the file lacks: {sum(map(len, unlisted))}."
    if partial:
        say(f"{found} The file looks partial, so they are left alone. If not, add `partial=False`.")
    elif any(own and text.complete for text, own in zip(texts, unlisted, strict=True)):
        say(f"{found} It will learn to leave them out. To keep them, add `partial=True`.")
    return partial


def _guess_more_unnamed(texts: list[LabelledText], by_text: list[Predictions], say: Say) -> bool:
    """A few rows with no aspect must not teach that the other texts hold no such verdict."""
    counts = [
        (len(text.unnamed), len(predictions.unnamed))
        for text, predictions in zip(texts, by_text, strict=True)
        if text.unnamed is not None and all(label.clause is None for label in text.statements)
    ]
    listed, more = sum(own for own, _ in counts), sum(max(n - own, 0) for own, n in counts)
    if keep := 0 < listed < more:
        say(
            f"The file has {listed} verdicts with no aspect, and the bundled model finds {more} "
            "more. It keeps those. To have it leave them out, add `partial=False`."
        )
    return keep


def as_read(text: LabelledText) -> LabelledText:
    """The text as the pipe will show it to the model: without markup or damage."""
    cleaned = clean_review(text.text)
    if cleaned.text == text.text:
        return text

    def left_of(words: Range) -> Range | None:
        start, end = cleaned.cleaned_range(*words)
        return (start, end) if cleaned.text[start:end].strip() else None

    def moved(labels: list[Label]) -> Iterator[Label]:
        for label in labels:
            if words := left_of(label.ranges[0]):
                opinions = label.opinions and tuple(filter(None, map(left_of, label.opinions)))
                clause = label.clause and left_of(label.clause)
                yield replace(label, start=words[0], end=words[1], opinions=opinions, clause=clause)

    unnamed = text.unnamed and list(moved(text.unnamed))
    return replace(text, text=cleaned.text, labels=list(moved(text.labels)), unnamed=unnamed)


def to_example(nlp: Language, text: LabelledText, unlisted: list[Range] | None = None) -> Example:
    """In an incomplete text, only the `unlisted` spans are left in doubt, where they are known.

    With all unlabelled words in doubt, the finder would only ever be told to find more.
    """
    reference = to_doc(nlp, replace(text, complete=text.complete or unlisted == []))
    if not text.complete and unlisted:
        reference.spans[UNKNOWN_KEY] = [covering(reference, *span) for span in unlisted]
    doc = unjudged(nlp, text.text)
    return Example(as_tokenised(nlp, doc), reference)


def as_tokenised(nlp: Language, doc: Doc) -> Doc:
    """`doc` with the tokens that the pipe of `nlp` will show to its model."""
    return split_unspaced(Tokens.of(doc)).doc if reads_text(aspect_pipe(nlp).model) else doc
