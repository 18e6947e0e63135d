"""The references in a text, in two steps: a quick guess for every text, and a real parse for the few that need it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from memvet.memory.document import Document
from memvet.references.shapes import Reference, read_named, read_path, read_span

MAX_LINE = 10_000  # characters that are read for context, so that one huge line does not take quadratic time
_MAX_LENGTH = 300
_TIGHT_SPAN = re.compile(r"`([^`\s]{1,300}+)`")
# After a span that is wrapped over two lines, a pattern cannot tell which backticks open, so it takes each in turn.
_BETWEEN_BACKTICKS = re.compile(r"`([^`\n]{1,300}+)(?=`)")
_NAMING = re.compile(r"\.[a-z]++::?[A-Za-z_]")  # as in a.py::test_b
_SIBLING = re.compile(r"(?:\./|\.\./|archive/)?[^/]+\.md")
# Starting from the dot is what makes this quick.
_FILE_ENDING = re.compile(r"\.[a-z][a-z0-9]{0,9}+(?![A-Za-z0-9_/(-]|\.\w)")
_NOT_OF_A_PATH = re.compile(r"[^A-Za-z0-9À-ɏЀ-ӿ_.~@+/\[\]()*{}<>$…:\\-]|\]\(|\*\*(?!/)|(?<!\w):(?!/)")


class Mention(NamedTuple):
    reference: Reference
    line: int
    in_code: bool
    written: str  # the text that stands for it on its line
    in_command: bool = False  # it is only a part of its code span


def candidates(text: str) -> set[Reference]:
    """At least the references that `mentions` would find, for a fraction of the work."""
    pieces = _TIGHT_SPAN.split(text)
    found = set(map(_span, pieces[1::2]))
    rest = " ".join(pieces[::2])
    if None in found:  # `--config=etc/app.toml` is no path, and has one in it
        rest = " ".join([rest, *(span for span in pieces[1::2] if not _span(span))])
    if "`" in rest:
        found.update(_span(span.strip()) for span in _BETWEEN_BACKTICKS.findall(text))
    found.update(map(read_named, _BETWEEN_BACKTICKS.findall(text) if _NAMING.search(text) else ()))
    found.update(_word(word) for _, word in _file_words(rest))
    return set(filter(None, found))


def mentions(document: Document) -> Iterator[Mention]:
    """Code spans first. Frontmatter, code blocks and comments mention nothing."""
    spans_on: dict[int, list[str]] = {}
    for text, line in document.markup.code:
        if len(text) <= _MAX_LENGTH and (reference := _span(text)):
            yield from (Mention(each, line, True, text) for each in (reference, read_named(text)) if each)
        spans_on.setdefault(line, []).append(text)
    linked = {link.target for link in document.markup.links if link.is_wiki or _SIBLING.fullmatch(link.target)}
    prose, position, line = document.prose, 0, document.body_line
    for end, word in _file_words(prose):
        position, line = end, line + prose.count("\n", position, end)
        if (reference := _word(word)) and reference.subject not in linked:  # those are for the rule on links
            spans = [span for span in spans_on.get(line, [])[:50] if reference.subject in span]
            if not any(map(_span, spans)):
                yield Mention(reference, line, bool(spans), reference.subject, bool(spans))


def _file_words(text: str) -> Iterator[tuple[int, str]]:
    """Whatever stands between a space and the end of an extension."""
    for match in _FILE_ENDING.finditer(text):
        end = match.end()
        yield end, text[max(0, end - _MAX_LENGTH) : end].rpartition(" ")[2]


_span = cache(read_span)


@cache
def _word(word: str) -> Reference | None:
    """The path at the end of a word, less the brackets and emphasis around it."""
    path = _NOT_OF_A_PATH.split(word)[-1]
    for opening, closing in ("()", "[]", "<>"):
        if path.count(opening) > path.count(closing):
            path = path.rpartition(opening)[2] if not path.startswith(opening) else path[1:]
    reference = read_path(path)
    return reference if reference and (reference.is_file or not reference.is_whole) else None
