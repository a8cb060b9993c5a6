"""One HTML file. It carries every statement, so its filters count afresh."""

import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from ..findings.evidence import Evidence
from ..findings.scope import Options
from ..findings.summary import Summary
from ..findings.wording import counted
from .packing import figures, packed
from .texts import packed_texts

MAX_BYTES = 25_000_000
# For the page's own code, style and notes.
_FRAME_BYTES = 150_000
_IMPORT = re.compile(r'^import [^;]+ from "\./(\w+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def render_page(summary: Summary, evidence: Evidence, options: Options, top: str) -> str:
    """Where the reviews' text does not all fit, this adds a warning to the summary."""
    data = packed(figures(summary, evidence))
    texts = packed_texts(summary, 0 if options.no_text else MAX_BYTES - _FRAME_BYTES - len(data))
    if texts.reviews < len(summary.reviews) and not options.no_text:
        which = "latest" if any(summary.days) else "first"
        summary.warnings.append(
            f"To limit its size, the page has the text of only the {which} {texts.reviews:,} of "
            f"{counted(len(summary.reviews), 'review')}. The figures count them all, but quotes "
            "and the search of the text leave out the rest."
        )
    script = _joined("main.js", set())
    environment = Environment(autoescape=True, undefined=StrictUndefined)
    return environment.from_string(_read("page.html")).render(
        title=options.title or "What the reviews say",
        warnings=summary.warnings,
        notes=summary.notes,
        top=top,
        has_topics=bool(summary.topics),
        style="".join(map(_read, ("page.css", "phone.css", "print.css"))),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        data=data,
        texts=texts,
    )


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
