"""The benchmarks' forms, PyABSA's and the marked form."""

import gzip
import subprocess
import sys

import pytest

from spacy_absa.training.corpus.options import ReadOptions
from spacy_absa.training.corpus.read import read_corpus
from spacy_absa.training.corpus.records import Label, LabelledText
from spacy_absa.training.corpus.split import split_dev, text_key

TEXT = "Good crème brûlée but slow service"
LABELS = [(5, 17, "positive"), (27, 34, "negative")]
FORMS = {
    "SemEval 2014": f"""<?xml version="1.0" encoding="UTF-8"?>
<sentences><sentence id="a"><text>{TEXT}</text><aspectTerms>
<aspectTerm term="crème brûlée" polarity="positive" from="5" to="17"/>
<aspectTerm term="service" polarity="negative" from="27" to="34"/>
</aspectTerms></sentence></sentences>""",
    "SemEval 2016": f"""<Reviews><Review><sentences><sentence><text>{TEXT}</text><Opinions>
<Opinion target="service" polarity="negative" from="27" to="34"/>
<Opinion target="crème brûlée" polarity="positive" from="5" to="17"/>
</Opinions></sentence></sentences></Review></Reviews>""",
    "three lines": "Good $T$ but slow service\ncrème brûlée\n1\n"
    "Good crème brûlée but slow $T$\nservice\n-1",
    "apc": "Good $T$ but slow service\ncrème brûlée\nPositive\n"
    "Good crème brûlée but slow $T$\nservice\nNegative",
    "atepc": "Good O -100\ncrème B-ASP Positive\nbrûlée I-ASP Positive\nbut O -100\nslow O -100\n"
    "service B-ASP -100\n\nGood O -100\ncrème B-ASP -100\nbrûlée I-ASP -100\nbut O -100\n"
    "slow O -100\nservice B-ASP Negative",
    "inference": "Good [B-ASP]crème brûlée[E-ASP] but slow [B-ASP]service[E-ASP] "
    "$LABEL$ Positive, Negative",
    "old inference": "Good [ASP]crème brûlée[ASP] but slow service !sent! 1\n"
    "Good crème brûlée but slow [ASP]service[ASP] !sent! -1",
    "ASTE": f"{TEXT}####[([1, 2], [0], 'POS'), ([5], [4], 'NEG')]",
    "marked": "# A comment\nGood [crème brûlée|+|Good] but slow [service|-|slow]",
}
SAVED = {
    "plainly": str.encode,
    "on Windows": lambda text: f"{text}\n\n".replace("\n", "\r\n").encode("utf-8-sig"),
    "as UTF-16": lambda text: text.encode("utf-16"),
    "in a code page": lambda text: text.encode("cp1252"),
    "after a blank line": lambda text: f"\n{text}".encode(),
    "gzipped": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="data.txt", **flags):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_corpus(tmp_path / name, ReadOptions(**flags))

    return read


def labels(corpus):
    return [[(a.start, a.end, a.polarity) for a in text.labels] for text in corpus.texts]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same(read, form, saved):
    # Its one line has too few words to tell cp1252 from cp1250.
    options = {"encoding": "cp1252"} if (form, saved) == ("ASTE", "in a code page") else {}
    corpus = read(SAVED[saved](FORMS[form]), **options)
    assert [text.text for text in corpus.texts] == [TEXT]
    assert labels(corpus) == [LABELS]
    assert not corpus.dropped.places


@pytest.mark.parametrize("form", ["ASTE", "marked"])
def test_opinions(read, form):
    assert [a.opinions for a in read(FORMS[form]).texts[0].labels] == [((0, 4),), ((22, 26),)]


def test_semeval_counts_what_it_drops(read):
    corpus = read(
        """<sentences><sentence id="7"><text>Tea &amp; cake</text>
        <Opinion target="NULL" polarity="positive" from="0" to="0"/>
        <aspectTerm term="Tea" polarity="conflict" from="0" to="3"/>
        <aspectTerm term="cake" polarity="positive" from="0" to="4"/>
        <aspectTerm term="cake" polarity="neutral" from="6" to="10"/>
        </sentence><sentence><text>Hello</text></sentence></sentences>"""
    )
    assert labels(corpus) == [[(6, 10, "neutral")], []]
    reasons = ["labelled conflict", "offsets do not give the aspect"]
    assert corpus.dropped.places == dict.fromkeys(reasons, ["sentence 7"])
    assert corpus.texts[0].complete


def test_xml_is_read_in_the_encoding_that_it_declares(read):
    xml = '<?xml version="1.0" encoding="ISO-8859-7"?><sentence><text>καφές</text></sentence>'
    assert read(xml.encode("iso-8859-7")).texts[0].text == "καφές"


def test_three_lines_take_the_first_mark_and_keep_every_row(read):
    corpus = read("tea , $T$ and $T$\ntea\n0\ntea , $T$ and $ t$\ntea\n1\n")
    assert {text.text for text in corpus.texts} == {"tea , tea and tea"}
    assert labels(corpus) == [[(6, 9, "neutral")], [(6, 9, "positive")]]


def test_three_lines_with_other_numbers(read):
    content = "$T$ is bad\ntea\n0\n$T$ is good\ntea\n2\n"
    with pytest.raises(ValueError, match="`labels=0=negative,2=positive"):
        read(content)
    corpus = read(content, labels="0=negative,2=positive")
    assert labels(corpus) == [[(0, 3, "negative")], [(0, 3, "positive")]]


def test_atepc_with_adjacent_aspects_and_minus_one_for_none(read):
    corpus = read("nice O -1\ntea B-ASP 2\ncake B-ASP -1\n", labels="2=positive")
    assert labels(corpus) == [[(5, 8, "positive")]]
    assert corpus.dropped.places == {"no polarity": ["line 1 ('cake')"]}


def test_dmaste_has_ranges_and_implicit_aspects(read):
    corpus = read("the left ear cup broke####[([1, 3], [4, 4], 'NEG'), ([-1], [4], 'NEG')]####x")
    assert labels(corpus) == [[(4, 16, "negative")]]
    assert corpus.texts[0].unnamed == [Label(17, 22, "negative", ((17, 22),))]


def test_marked_wholes_are_judged_and_not_found(read):
    (text,) = read("{Tablet|+} with a [stylus|0].").texts
    assert text.text == "Tablet with a stylus."
    assert [(a.findable, a.opinions) for a in text.labels] == [(False, None), (True, None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no labelled text"),
        ("Only reviews here.\nNo labels at all.", "no labels in a form"),
        (b"%PDF-1.7\n1 0 obj\n", "not text"),
        ("<sentences><sentence>", "not well-formed XML"),
        ("$T$ is good\ntea\n1\n$T$ is bad\ntea", "line 4: the last record"),
        ("$T$ is good\ntea\n$T$ is bad\ntea\n1", "line 3: expected a polarity"),
        ("tea####[([0], [5], 'POS')]", "line 1: not a sentence"),
        ("good tea####[([-2], [0], 'POS')]", "line 1: not a sentence"),
        ("[tea|+]\n[cake|good]", "line 2: a mark"),
        ("[tea|+|tasty]", "line 1: the opinion 'tasty'"),
        ("a O -100\ntea B-ASP pos\ncake", "line 3: expected a word"),
        ("The [B-ASP]tea[E-ASP] is good", "line 1: expected .LABEL."),
        ('{"text": "a", "aspects": []}\n{"text": "b", "asp', "line 2: not valid JSON"),
    ],
)
def test_errors_name_the_file_and_the_place(read, content, message):
    with pytest.raises(ValueError, match=f"data.txt.*{message}"):
        read(content)


def test_what_is_no_labelled_file(read, tmp_path):
    with pytest.raises(ValueError, match="Unpack"):
        read(b"PK\x03\x04", "export.zip")
    with pytest.raises(ValueError, match="There is no file"):
        read_corpus(tmp_path / "missing.csv")
    with pytest.raises(ValueError, match="is not a file"):
        read_corpus(tmp_path)


def test_the_dev_split_is_seeded_and_keeps_copies_together():
    texts = [LabelledText(form.format(i), []) for i in range(50) for form in ("Tea {}!", "tea {}")]
    train, dev = split_dev(texts)
    assert (len(train), len(dev)) == (90, 10)
    assert not {text_key(t.text) for t in train} & {text_key(t.text) for t in dev}
    assert dev == split_dev(texts)[1] != split_dev(texts, seed=1)[1]


def test_the_readers_do_not_import_spacy():
    code = "import sys, spacy_absa.training.corpus.read; sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("form", ["apc", "atepc", "inference"])
def test_a_polarity_may_end_in_a_full_stop(read, form):
    assert labels(read(FORMS[form].replace("tive", "tive."))) == [LABELS]


@pytest.mark.parametrize("mark", ["\ufeff", "\ufeff\ufeff", "\ufeff O -100\n"])
@pytest.mark.parametrize("encoding", [None, "utf-8"])
def test_atepc_with_a_byte_order_mark(read, mark, encoding):
    joined = f"{mark}{FORMS['atepc']}\n\n{mark}Bad O -100\ntea B-ASP Negative\n"
    corpus = read(joined, encoding=encoding)
    assert [text.text for text in corpus.texts] == [TEXT, "Bad tea"]
    assert labels(corpus) == [LABELS, [(4, 7, "negative")]]
