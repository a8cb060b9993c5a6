"""Tells the form of a labelled file by its content, and starts the reader for it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...files.decoding import detect_encoding, read_text
from ...files.formats import open_table
from ...files.packed import unpack
from ...text.cells import is_blank
from . import usual_names as names
from .jsonl import read_span_lists, read_statements
from .label_studio import read_label_studio, read_short_export
from .marked import MARK, read_marked
from .options import ReadOptions
from .prodigy import read_prodigy
from .pyabsa import TAGGED_ASPECT, TAGGED_TOKEN, read_atepc, read_inference
from .records import Corpus, LabelledText
from .semeval import read_semeval
from .three_line import read_three_line
from .tuples import ACOS_QUAD, read_acos, read_aste, read_memd
from .usual_names import Record, as_list, choose, usual
from .verdict_rows import read_table

DOCBIN = "a DocBin"
SEMEVAL = "SemEval XML"
THREE_LINE = "three lines an aspect"
ASTE = "ASTE lines"
ACOS = "ACOS lines"
MEMD = "MEMD's quadruples"
STATEMENTS = "lists of statements"
TAGGED = "PyABSA's tagged lines"

# An xlsx workbook, Parquet, and an old workbook that the table reader refuses by name.
_BINARY_TABLES = (b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0")
_ACOS = re.compile(rf"[^\t\n]+{ACOS_QUAD}(\s|$)")
_JSON = re.compile(r'\s*(\{\s*"|\[\s*\{\s*")')
_XML = re.compile(r"\s*<[?!A-Za-z]")
_XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding=["'](?!utf)([\w-]+)""", re.IGNORECASE)

Form = tuple[str, Iterator[LabelledText]]


def open_form(path: Path, options: ReadOptions, corpus: Corpus) -> Form:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix == ".spacy":
        # The only reader that needs spaCy, which takes seconds to import.
        from .docbin import read_docbin

        return DOCBIN, read_docbin(path, corpus.dropped)
    if suffix == ".zip":
        raise ValueError("this is a zip archive. Unpack it, and give the file in it.")
    with unpack(path) as (stream, _, _):
        head = stream.read(10_000)
    if head.startswith(_BINARY_TABLES):
        return _open_records(path, options, corpus, "row")
    is_table = suffix in (".csv", ".tsv") and not _ACOS.match(head.decode(errors="replace"))
    if not is_table and options.sheet is None:
        encoding = options.encoding or detect_encoding(path)
        guessed = not options.encoding and not encoding.startswith("utf")
        if guessed and (declared := _XML_ENCODING.match(head)):
            encoding, guessed = declared[1].decode(), False
        if form := _open_lines(read_text(path, encoding), corpus):
            if guessed:
                corpus.notes.append(f"The file is read as {encoding}; `encoding` names another.")
            return form
    return _open_records(path, options, corpus, "line")


def _open_lines(content: str, corpus: Corpus) -> Form | None:
    # Joined files have a byte-order mark at each seam.
    numbered = enumerate(content.replace("\n\ufeff", "\n").split("\n"), 1)
    lines = [(number, line) for number, line in numbered if line.strip()]
    first, dropped = lines[0][1] if lines else "", corpus.dropped
    if _JSON.match(content):
        return None
    if "$T$" in first:
        return THREE_LINE, read_three_line(lines, dropped)
    if "####[" in first:
        return ASTE, read_aste(lines)
    if _ACOS.match(first):
        return ACOS, read_acos(lines)
    if TAGGED_ASPECT.search(first):
        return TAGGED, read_inference(lines, dropped)
    if lines and all(TAGGED_TOKEN.fullmatch(line) for _, line in lines[:2]):
        return "PyABSA's tagged words", read_atepc(lines, dropped)
    if _XML.match(content) and not MARK.search(first):
        return SEMEVAL, read_semeval(content, dropped)
    if MARK.search(content):
        return "marked lines", read_marked(lines, dropped)
    return None


def _open_records(path: Path, options: ReadOptions, corpus: Corpus, unit: str) -> Form:
    given = [options.text_column, options.aspect_column, options.polarity_column]
    expected = [*filter(None, given), *names.TEXT, *names.ASPECT, *names.POLARITY]
    table = open_table(path, expected, options.encoding, options.sheet)
    corpus.notes += table.notes
    rows = [row for row in table.rows() if not all(map(is_blank, row.values.values()))]
    unit = table.unit if table.unit == "record" else unit
    records = [(f"{unit} {row.line}", row.values) for row in rows]
    columns = table.columns
    if not records:
        return "a table", iter(())
    if len(columns) == 1:
        raise ValueError("no labels in a form that spacy-absa reads; see docs/data.md.")

    def holds(column: str, kind: Any) -> bool:
        return any(isinstance(record.get(column), kind) for _, record in records)

    def text_column() -> str:
        # doccano adds a list of "Comments".
        strings = [column for column in columns if holds(column, str)]
        return choose(strings, names.TEXT, options.text_column, "text", corpus.notes)

    if holds("data", dict) and (holds("annotations", list) or holds("completions", list)):
        return "a Label Studio export", read_label_studio(records, options, corpus)
    if not options.aspect_column and (column := _doccano_spans(records)):
        # Its metadata lies beside the text and the spans, under any names.
        own = [name for name in ("text", "data") if holds(name, str)]
        text = own[0] if own and not options.text_column else text_column()
        return "a doccano export", read_span_lists(records, text, column, corpus, utf16=True)
    if holds("raw_words", str) and holds("quadruples", list):
        return MEMD, read_memd(records)
    if holds("statements", list) and not options.aspect_column:
        return STATEMENTS, read_statements(records, text_column(), corpus)
    if holds("spans", list) or {"answer", "_task_hash"} <= set(columns):
        return "a Prodigy export", read_prodigy(records, text_column(), corpus)
    if found := _span_list(columns, records, options):
        if "annotation_id" in columns:
            texts = read_short_export(records, text_column(), options, corpus)
            return "a Label Studio export", texts
        column, span = found
        from_doccano = isinstance(span, list) or "start_offset" in span
        texts = read_span_lists(records, text_column(), column, corpus, utf16=from_doccano)
        return "a doccano export" if from_doccano else "lists of spans", texts
    return "a table", read_table(columns, records, options, corpus)


def _doccano_spans(records: list[Record]) -> str | None:
    """Imported labels may linger as metadata beside the entities of a project with relations."""
    for column in ("entities", "label", "labels"):
        for _, record in records:
            match record.get(column):
                case [{"start_offset": _}, *_] | [[int(), int(), str()], *_]:
                    return column
    return None


def _span_list(
    columns: list[str], records: list[Record], options: ReadOptions
) -> tuple[str, Any] | None:
    """The column that holds each text's spans, and one of them. None for a row an aspect."""
    named = [options.aspect_column] if options.aspect_column else usual(columns, names.ASPECT)
    for column in columns if "annotation_id" in columns else named[:1] or columns:
        for _, record in records:
            first = next(iter(as_list(record.get(column)) or ()), None)
            if isinstance(first, list) or (
                isinstance(first, dict) and (column in named or usual(first, names.START))
            ):
                return column, first
    # Texts without a single aspect.
    if "aspects" in columns and all(record.get("aspects") == [] for _, record in records):
        return "aspects", {}
    return None
