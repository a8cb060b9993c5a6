"""One HTML file. The full page carries every statement, so its filters count afresh."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined

from ..findings.evidence import Evidence
from ..findings.wording import as_words, counted
from .overview import Overview, cost_text
from .packing import figures, packed
from .sharing import shared_figures
from .stories import percent
from .texts import packed_texts

MAX_BYTES = 25_000_000
# For the page's own code, style and notes.
_FRAME_BYTES = 150_000
_IMPORT = re.compile(r'^import [^;]+ from "\./(\w+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def full_page(levels: list[Evidence], title: str, top: str) -> str:
    """`levels` has the evidence at each confidence, and `top` is shown where scripts do not run.

    Where the reviews' text does not all fit, this adds a warning to the summary.
    """
    summary = levels[0].summary
    data = packed(figures(levels))
    texts = packed_texts(summary, MAX_BYTES - _FRAME_BYTES - len(data))
    if texts.reviews < len(summary.reviews):
        which = "latest" if summary.days.any() else "first"
        summary.remarks.warnings.append(
            f"To limit its size, the page has the text of only the {which} {texts.reviews:,} of "
            f"{counted(len(summary.reviews), 'review')}. The figures count them all, but quotes "
            "and the search leave out the rest."
        )
    script = _joined("main.js", set())
    return _render(
        "page.html",
        title=title,
        summary=summary,
        top=top,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        data=data,
        texts=texts,
    )


def sharing_page(overview: Overview, title: str) -> str:
    shown = shared_figures(overview)
    return _render(
        "sharing.html", title=title, summary=overview.summary, overview=overview, **shown
    )


def notebook_view(overview: Overview) -> str:
    return _render("notebook.html", overview=overview)


def _render(name: str, **values: object) -> str:
    return _templates().get_template(name).render(values)


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FunctionLoader(_read),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(read=_read, percent=percent, cost_text=cost_text, as_words=as_words)
    return environment


def _read(name: str) -> str:
    return (files(__package__) / "web" / name).read_text("utf-8")


def _joined(name: str, seen: set[str]) -> str:
    """A page opened from disk cannot import, so each module is put after those that it needs."""
    if name in seen:
        return ""
    seen.add(name)
    source = _read(name)
    needed = [_joined(other, seen) for other in _IMPORT.findall(source)]
    return "".join([*needed, _EXPORT.sub("", _IMPORT.sub("", source))])
