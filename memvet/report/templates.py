"""Render the templates in reports/, with the filters that keep text as text in Markdown and in HTML."""

import re

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape
from markupsafe import Markup, escape

from memvet import __version__
from memvet.display import plural
from memvet.engine.results import Run
from memvet.report import causes, outline
from memvet.resources import resource

_CODE_SPAN = re.compile(r"(?<!`)`([^`]+)`(?!`)")


def render_template(name: str, run: Run) -> str:
    environment = Environment(
        loader=FileSystemLoader(resource("reports")),
        autoescape=select_autoescape(["html.j2"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"md": md_text, "code": md_code, "fenced": md_fenced, "prose": html_text, "plural": plural}
    return environment.get_template(name).render(run=run, outline=outline, causes=causes.causes, version=__version__)


def md_text(text: str) -> str:
    """A message may have `code spans`; nothing else in it is markup."""
    pieces = enumerate(_CODE_SPAN.split(text))
    return "".join(md_code(piece) if n % 2 else re.sub(r"[\\`*_\[\]<>|&#]", r"\\\g<0>", piece) for n, piece in pieces)


def md_code(text: str) -> str:
    ticks = _longer_than_any_in(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def md_fenced(text: str, language: str = "") -> str:
    ticks = _longer_than_any_in(text, 3)
    return f"{ticks}{language}\n{text.rstrip()}\n{ticks}"


def html_text(text: str) -> Markup:
    pieces = enumerate(_CODE_SPAN.split(text))
    return Markup().join(Markup("<code>%s</code>") % piece if n % 2 else escape(piece) for n, piece in pieces)


def _longer_than_any_in(text: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
