import pytest
import spacy
from spacy.tokens import Doc, Span

from benchmarks.browser import launch, open_page
from spacy_absa import render
from spacy_absa.pipeline.stored import set_details

MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    def opened(docs):
        path = tmp_path_factory.mktemp("render") / "page.html"
        path.write_text(render(docs, page=True), "utf-8")
        return open_page(browser, path)

    with launch() as browser:
        yield opened


def walked(word="dreadful", label="negative"):
    doc = Doc(
        spacy.blank("en").vocab,
        words=["The", "room", "service", "was", word],
        heads=[2, 2, 3, 3, 3],
        deps=["det", "compound", "nsubj", "ROOT", "acomp"],
    )
    doc.spans["aspects"] = [span := Span(doc, 1, 3, label)]
    steps = [(doc[i].idx, doc[i].idx + len(doc[i])) for i in (2, 3, 4, 4)]
    set_details(span, {label: 1.0}, steps[-1:], [(step, 0.9) for step in steps], is_walk=True)
    return doc


def test_verdicts_are_readable_without_colour(bundled, show):
    doc = bundled("Great food but the service was dreadful!")
    with show(doc) as page:
        assert page.locator("mark").all_inner_texts() == ["food+ POSITIVE", "service− NEGATIVE"]
        assert page.locator("u").all_inner_texts() == ["Great", "dreadful"]
        shown = page.locator(".absa-reason >> nth=1 >> .absa-evidence").all_inner_texts()
    assert "dreadful" in shown


def test_the_walk_is_picked_out(show):
    with show(walked()) as page:
        assert page.locator(".absa-walked").all_text_contents() == ["nsubj", "acomp"]
        assert sorted(page.locator(".absa-arc").all_text_contents()) == ["compound", "det"]
        assert page.get_by_label("Walk: service → was → dreadful → dreadful").is_visible()


def test_markup_stays_text(bundled, show):
    text = f"The {MARKUP} food was </div><script>alert(1)</script> great"
    with show([bundled(text), walked(MARKUP, MARKUP), bundled("")]) as page:
        assert page.locator("img, script").count() == 0
        assert page.locator("figure").count() == 3
        assert MARKUP in page.locator(".absa-text").nth(1).inner_text()


def test_overlapping_aspects_keep_every_label(bundled):
    doc = bundled.make_doc("The wine list was great")
    doc.spans["aspects"] = [doc[1:2], doc[1:3], doc[2:3]]
    html = render(bundled(doc), evidence=False)
    assert (html.count("<mark"), html.count("</mark>"), html.count("absa-label")) == (1, 1, 3)


def test_a_notebook_shows_it():
    html = render(walked()[:])
    assert html._repr_html_() == html and "<svg" in html


def test_raw_text_is_refused():
    with pytest.raises(TypeError, match=r"nlp\(text\)"):
        render("Great food")


def test_a_verdict_with_no_aspect_is_marked(show, bundled):
    with show(bundled("Lovely graphics, but it keeps crashing.")) as page:
        marks = [text.lower() for text in page.locator("mark").all_inner_texts()]
    assert any("keeps crashing" in text and "negative" in text for text in marks)
