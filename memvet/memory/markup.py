"""The links, code spans and headings of a Markdown text, as a CommonMark reader sees them."""

import re
from typing import Any, NamedTuple

import pyromark

_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_WIKILINKS)
_COMMENT = re.compile(rb"<!--.*?-->", re.DOTALL)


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


def read_markup(text: str, first_line: int = 1) -> Markup:
    markup = Markup([], [], [], [], [])
    data = text.encode()  # the parser counts bytes
    position, line = 0, first_line
    events: Any = _PARSER.events_with_range(text)
    for event, span in events:
        if "Code" in event:
            kind, detail = "Code", event["Code"]
        elif "Start" in event and (tag := event["Start"]) != "Paragraph" and tag != "Item":
            kind, detail = (tag, None) if isinstance(tag, str) else tag.popitem()
        else:
            continue
        start = span["start"]
        position, line = start, line + data.count(b"\n", position, start)
        if kind == "Code":
            markup.code.append(Span(detail, line))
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
    return markup
