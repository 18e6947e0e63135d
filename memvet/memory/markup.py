"""The one Markdown reader: the links, code, headings and list items of a text, as CommonMark defines them.

It departs from CommonMark where people do: `•` starts a list item, and so does a marker between HTML tags.
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

import pyromark

_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_WIKILINKS)
_COMMENT = re.compile(rb"<!--.*?-->", re.DOTALL)
_DOT_MARKER = re.compile(r"(?m)^([ \t]*)•(?=[ \t]+\S)")
_LONGEST_MARKER = 12  # characters: nine digits, a full stop, a space and the start of the text


class Link(NamedTuple):
    target: str  # as written, but for a wikilink's |alias
    line: int
    is_wiki: bool


class Span(NamedTuple):
    text: str
    line: int


class Heading(NamedTuple):
    level: int
    text: str
    line: int


class Markup(NamedTuple):
    links: list[Link]  # none from inside code
    code: list[Span]  # inline code spans
    headings: list[Heading]
    code_blocks: list[range]  # line numbers
    comments: list[range]  # the line numbers of block HTML comments, which the client strips
    items: set[int]  # the lines on which a list item starts


def read_markup(text: str, first_line: int = 1) -> Markup:
    markup = Markup([], [], [], [], [], set())
    if "•" in text:
        text = _DOT_MARKER.sub(r"\1-", text)
    data = text.encode()  # the parser counts bytes
    position, line = 0, first_line
    events: Any = _PARSER.events_with_range(text)
    for event, span in events:
        if "Code" in event:
            kind, detail = "Code", event["Code"]
        elif "Start" in event and (tag := event["Start"]) != "Paragraph":
            kind, detail = (tag, None) if isinstance(tag, str) else tag.popitem()
        else:
            continue
        start = span["start"]
        if kind == "Item" and data[start] == ord("\n"):  # where a tab indents it, the span starts a line early
            start += 1
        position, line = start, line + data.count(b"\n", position, start)
        if kind == "Code":
            markup.code.append(Span(detail, line))
        elif kind == "Item":
            markup.items.add(line)
        elif kind == "Link":
            is_wiki = isinstance(detail["link_type"], dict)
            markup.links.append(Link(detail["dest_url"].rstrip("\\"), line, is_wiki))
        elif kind == "Heading":
            title = data[start : span["end"]].partition(b"\n")[0].decode().strip("# \t")
            markup.headings.append(Heading(int(detail["level"][1]), title, line))
        elif kind == "CodeBlock":
            markup.code_blocks.append(range(line, line + data.count(b"\n", start, span["end"] - 1) + 1))
        elif kind == "HtmlBlock" and _COMMENT.fullmatch(data[start : span["end"]].strip()):
            markup.comments.append(range(line, line + data.count(b"\n", start, span["end"] - 1) + 1))
        elif kind == "HtmlBlock":
            markup.items.update(read_markup(data[start : span["end"]].decode().replace("<", "("), line).items)
    return markup


def starts_item(line: str) -> bool:
    """Whether a line, read by itself, starts a list item. For a line of a document, use `Document.marker`."""
    return _is_item(line.lstrip()[:_LONGEST_MARKER])


@lru_cache(maxsize=1024)
def _is_item(start: str) -> bool:
    return not start.startswith(">") and bool(read_markup(start.encode(errors="replace").decode()).items)
