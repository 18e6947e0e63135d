"""Keep links and relationship keys pointing at the same memories when files get other paths."""

import posixpath
import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote

from memvet.edit.keys import with_name_replaced
from memvet.edit.lines import line_at, split, with_line
from memvet.memory.document import Document, Memory
from memvet.memory.links import Resolver, full_path, linked_path
from memvet.memory.markup import Link
from memvet.probe.memory import ARCHIVE, is_index

RELATIONS = ("updates", "extends", "derives", "related", "superseded_by")
# The parser says which links are real and on what line; this finds their extent within that line.
LINK = re.compile(
    r"\[\[(?P<name>[^\]|]+)(?:\|(?P<alias>[^\]]*))?\]\]"
    r"|\[(?P<text>(?:\\.|[^\]\\])*)\]\(<?(?P<path>[^()<>\"]+?)>?(?: \".*?\")?\)"
)
_IMAGE = re.compile(r"!\[[^\]]*\]\(<?([^()<>\"]+?)>?(?: \".*?\")?\)")
_CODE_SPAN = r"``.+?``|`[^`]*`"
LOCAL_TARGET = re.compile(r"((?<=\]\()(?!<?\w+:)[^()\n]*|(?<=\[\[)[^\]|\n]*|(?<=\]: )(?!<?\w+:)\S+)")


class Moves(NamedTuple):
    # From old to new, with a file of another folder by its full path. References to any other file are not looked at.
    paths: Mapping[str, str]
    before: Resolver
    after: Resolver


def destination(path: str) -> str:
    """A path as a Markdown link spells it. Letters of every script stay readable."""
    return re.sub(r"[^\w./~+@,=-]", lambda match: quote(match[0], errors="surrogateescape"), path)


def seen_from(source: str, path: str) -> str:
    return path if posixpath.isabs(path) else posixpath.relpath(f"/{path}", f"/{posixpath.dirname(source)}")


def reference(path: str, source: str, resolver: Resolver) -> str:
    """The simplest name by which `source` means `path`. It leaves out archive/ unless another file would fit."""
    names = (path.removeprefix(f"{ARCHIVE}/"), path, seen_from(source, path))
    return next((name for name in names if resolver.resolve(name, source) == path), names[-1])


def with_keys_kept(memory: Memory, path: str, moves: Moves) -> Memory:
    """`path` is where the memory itself will be."""
    for key in RELATIONS:
        for name in memory.names(key):
            wanted = moves.paths.get(named(key, name, memory.path, moves.before) or "")
            if wanted and named(key, name, path, moves.after) != wanted:
                memory = with_name_replaced(memory, key, name, reference(wanted, path, moves.after))
    return memory


def links_kept(document: Document, path: str, moves: Moves) -> str:
    """The document's text for its new `path`, with each link still leading to the same file."""
    raw, targets = document.raw, list[str]()
    for link in _links_and_images(document):
        wanted = moves.paths.get(meaning(link, document.path, moves.before) or "")
        if not wanted or meaning(link, path, moves.after) == wanted:
            continue
        if link.is_wiki and is_index(path) and posixpath.isabs(wanted):
            raw, link = _as_markdown(raw, link), link._replace(is_wiki=False)
        # One link's new target can be another's old one, so each is marked first and all are filled in together.
        raw = _respelt(raw, link, f"\0{len(targets)}\0")
        targets.append(_target(link, wanted, path, moves.after))
    return re.sub(r"\0(\d+)\0", lambda mark: targets[int(mark[1])], raw) if targets else raw


def references_kept(memory: Memory, path: str, moves: Moves) -> str:
    return links_kept(with_keys_kept(memory, path, moves), path, moves)


def words_replaced(line: str, replacements: Mapping[str, str]) -> str:
    """Replace paths where they stand whole, and not as a part of a longer one."""
    for_any = "|".join(re.escape(word) for word in replacements if word in line)
    whole = rf"(?<![\w./~-])(\./)?({for_any})(?![\w/-]|\.\w)"
    return re.sub(whole, lambda match: (match[1] or "") + replacements[match[2]], line) if for_any else line


def bare_names_replaced(line: str, replacements: Mapping[str, str]) -> str:
    """Replace file names everywhere but in the targets of links."""
    pieces = LOCAL_TARGET.split(line)
    pieces[::2] = [words_replaced(piece, replacements) for piece in pieces[::2]]
    return "".join(pieces)


def named(key: str, name: str, source: str, resolver: Resolver) -> str | None:
    """The file that a relationship key means. A supersession never crosses folders, however it is spelt."""
    return (key not in ("updates", "superseded_by") and full_path(name)) or resolver.resolve(name, source)


def meaning(link: Link, source: str, resolver: Resolver) -> str | None:
    """The file that a link leads to. A Markdown link must spell the path, while a wikilink may give a loose name."""
    if elsewhere := full_path(link.target, link.is_wiki):
        return elsewhere
    if link.is_wiki:
        return resolver.resolve(link.target, source)
    path = linked_path(link.target, source)
    return (resolver.file(path) or resolver.file(f"{path}.md")) if path else None


def unlinked(raw: str, link: Link) -> str:
    """Replace a link by its text."""

    def text(match: re.Match[str]) -> str:
        is_it = link.target in (match["name"], match["path"])
        return (match["alias"] or match["name"] or match["text"]) if is_it else match[0]

    return with_line(raw, link.line, LINK.sub(text, line_at(raw, link.line)))


def retargeted(raw: str, link: Link, path: str, source: str, resolver: Resolver) -> str:
    """Make a link in `source` lead to `path`. Its text and its #anchor stay."""
    return _respelt(raw, link, _target(link, path, source, resolver))


def _target(link: Link, path: str, source: str, resolver: Resolver) -> str:
    if link.is_wiki:
        return reference(path, source, resolver).removesuffix(".md")
    return destination(seen_from(source, path))


def _links_and_images(document: Document) -> list[Link]:
    if "[" not in document.text or "\0" in document.text:
        return []
    lines = document.prose_lines() if "![" in document.text else []
    images = [Link(target, number, False) for number, line in lines for target in _IMAGE.findall(line)]
    return document.markup.links + images


def _as_markdown(raw: str, link: Link) -> str:
    """A wikilink in an index has to name a file of its own folder, and a Markdown link need not."""

    def converted(match: re.Match[str]) -> str:
        return f"[{match['alias'] or match['name']}]({link.target})" if match["name"] == link.target else match[0]

    return with_line(raw, link.line, LINK.sub(converted, line_at(raw, link.line)))


def _respelt(raw: str, link: Link, target: str) -> str:
    old = re.escape(link.target.partition("#")[0])
    inline = rf"(\[\[){old}(?=[#|\\\]])" if link.is_wiki else rf"(\]\(\s*<?){old}(?=[#>)\s])"
    line = line_at(raw, link.line)
    # The first alternatives step over code spans, in which nothing is a link.
    edited = re.sub(f"{_CODE_SPAN}|{inline}", lambda match: match[1] + target if match[1] else match[0], line)
    if edited != line or link.is_wiki:
        return with_line(raw, link.line, edited)
    # The link's text runs over a line break, or its destination is defined elsewhere.
    elsewhere = re.compile(rf"^( {{0,3}}\[[^\]]+\]:\s*<?|[^\[`]*\]\(<?){old}(?=[#>)\s]|$)")
    code = {number for block in Document.from_text("", raw).markup.code_blocks for number in block}
    return "".join(
        line if number in code else elsewhere.sub(lambda match: match[1] + target, line)
        for number, line in enumerate(split(raw), 1)
    )
