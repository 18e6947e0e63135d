"""Keep links and relationship keys pointing at the same memories when files get other paths."""

import posixpath
import re
from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import NamedTuple
from urllib.parse import quote

from memvet.edit.keys import with_name_replaced
from memvet.edit.lines import lines_of, with_lines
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
# The target of a wikilink, of an inline link or of a link's definition. A code span matches too, to be stepped over.
_TARGET = re.compile(
    rf"{_CODE_SPAN}|\[\[(?P<name>[^\[#|\\\]]+)"
    r"|(?:\]\(|^ {0,3}\[[^\]]+\]:)\s*<?(?P<path>(?<=<)[^#<>]+|(?:[^#()<>\s]|\([^#()\s]*\))+)"
)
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

    @cache
    def new_path(target: str, is_wiki: bool) -> str | None:
        link = Link(target, 0, is_wiki)
        wanted = moves.paths.get(meaning(link, document.path, moves.before) or "")
        return wanted if wanted != meaning(link, path, moves.after) else None

    links = ((link, new_path(link.target, link.is_wiki)) for link in _links_and_images(document))
    paths = {link: wanted for link, wanted in links if wanted}
    # A wikilink in an index has to name a file of its own folder, and a Markdown link need not.
    abroad = [link for link, wanted in paths.items() if link.is_wiki and is_index(path) and posixpath.isabs(wanted)]
    raw = _rewritten(document.raw, abroad, lambda match: f"[{match['alias'] or match['name']}]({match['name']})")
    paths |= {link._replace(is_wiki=False): paths.pop(link) for link in abroad}
    return retargeted(raw, paths, path, moves.after)


def references_kept(memory: Memory, path: str, moves: Moves) -> str:
    return links_kept(with_keys_kept(memory, path, moves), path, moves)


def words_replaced(line: str, replacements: Mapping[str, str]) -> str:
    """Replace paths where they stand whole, and not as a part of a longer one."""
    for_any = "|".join(re.escape(word) for word in replacements if word in line)
    whole = rf"(?<![\w./~-])(\./)?({for_any})(?![\w/-]|\.\w)"
    return re.sub(whole, lambda match: (match[1] or "") + replacements[match[2]], line) if for_any else line


def bare_names_replaced(line: str, replacements: Mapping[str, str]) -> str:
    """Replace file names that stand alone, in backticks or not. The targets of links and any other code stay."""
    pieces = re.split(f"({_CODE_SPAN})|{LOCAL_TARGET.pattern}", line)
    pieces[::3] = [words_replaced(text, replacements) for text in pieces[::3]]
    pieces[1::3] = [
        words_replaced(code, replacements) if code and code.strip("` ").removeprefix("./") in replacements else code
        for code in pieces[1::3]
    ]
    return "".join(filter(None, pieces))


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


def unlinked(raw: str, links: Collection[Link]) -> str:
    """Replace links by their texts."""
    return _rewritten(raw, links, lambda match: match["alias"] or match["name"] or match["text"])


def retargeted(raw: str, paths: Mapping[Link, str], source: str, resolver: Resolver) -> str:
    """Make each link in `source` lead to its path, in one pass. Its text and its #anchor stay, and so does all code."""
    if not paths:
        return raw
    distinct = {link._replace(line=0): path for link, path in paths.items()}
    targets = {
        (link.is_wiki, link.target.partition("#")[0]): _target(link, path, source, resolver)
        for link, path in distinct.items()
    }

    def respelt(match: re.Match[str]) -> str:
        old = match["name"] or match["path"]
        new = targets.get((bool(match["name"]), old))
        return match[0].removesuffix(old) + new if new else match[0]

    lines = lines_of(raw)
    prose = Document.from_text("", raw).prose_lines()
    return with_lines(raw, {number: _TARGET.sub(respelt, lines[number - 1]) for number, line in prose if "]" in line})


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


def _rewritten(raw: str, links: Collection[Link], rewrite: Callable[[re.Match[str]], str]) -> str:
    """Put what `rewrite` makes of each link in its place."""
    wanted = {(link.line, link.target) for link in links}
    lines = lines_of(raw) if wanted else []

    def rewritten(number: int) -> str:
        def one(match: re.Match[str]) -> str:
            return rewrite(match) if (number, match["name"] or match["path"]) in wanted else match[0]

        return re.sub(f"{_CODE_SPAN}|{LINK.pattern}", one, lines[number - 1])

    return with_lines(raw, {number: rewritten(number) for number in {link.line for link in links}}) if wanted else raw
