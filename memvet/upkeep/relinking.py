"""Keep links and relationship keys pointing at the same memories when files get other paths."""

import posixpath
import re
from collections.abc import Mapping
from typing import NamedTuple

from memvet.probe.memory import ARCHIVE
from memvet.store.document import Document
from memvet.store.links import Resolver, linked_path
from memvet.store.markup import Link
from memvet.store.memory import Memory
from memvet.upkeep.entries import destination
from memvet.upkeep.keys import with_name_replaced
from memvet.upkeep.lines import line_at, with_line

RELATIONS = ("updates", "extends", "derives", "related", "superseded_by")
# The parser says which links are real and on what line; this finds their extent within that line.
LINK = re.compile(
    r"\[\[(?P<name>[^\]|]+)(?:\|(?P<alias>[^\]]*))?\]\]"
    r"|\[(?P<text>(?:\\.|[^\]\\])*)\]\(<?(?P<path>[^()<>\"]+?)>?(?: \".*?\")?\)"
)


class Moves(NamedTuple):
    paths: Mapping[str, str]  # from old to new; references to any other file are not looked at
    before: Resolver
    after: Resolver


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
            wanted = moves.paths.get(moves.before.resolve(name, memory.path) or "")
            if wanted and moves.after.resolve(name, path) != wanted:
                memory = with_name_replaced(memory, key, name, reference(wanted, path, moves.after))
    return memory


def links_kept(document: Document, path: str, moves: Moves) -> str:
    """The document's text, with each link leading from `path` to the file that it led to before."""
    raw = document.raw
    for link in document.markup.links:
        wanted = moves.paths.get(meaning(link, document.path, moves.before) or "")
        if wanted and meaning(link, path, moves.after) != wanted:
            raw = retargeted(raw, link, wanted, path, moves.after)
    return raw


def references_kept(memory: Memory, path: str, moves: Moves) -> str:
    return links_kept(with_keys_kept(memory, path, moves), path, moves)


def words_replaced(line: str, replacements: Mapping[str, str]) -> str:
    """Replace paths where they stand whole, and not as a part of a longer one."""
    for_any = "|".join(re.escape(word) for word in replacements if word in line)
    whole = rf"(?<![\w./~-])(\./)?({for_any})(?![\w/-]|\.\w)"
    return re.sub(whole, lambda match: (match[1] or "") + replacements[match[2]], line) if for_any else line


def meaning(link: Link, source: str, resolver: Resolver) -> str | None:
    """A Markdown link has to spell the path, since that is all that an editor or an agent follows."""
    if link.is_wiki:
        return resolver.resolve(link.target, source)
    path = linked_path(link.target, source)
    return (resolver.file(path) or resolver.file(f"{path}.md")) if path else None


def unlinked(raw: str, link: Link) -> str:
    """Leave only a link's text."""

    def text(match: re.Match[str]) -> str:
        is_it = link.target in (match["name"], match["path"])
        return (match["alias"] or match["name"] or match["text"]) if is_it else match[0]

    return with_line(raw, link.line, LINK.sub(text, line_at(raw, link.line)))


def retargeted(raw: str, link: Link, path: str, source: str, resolver: Resolver) -> str:
    """Make a link in `source` lead to `path`. Its text and its #anchor stay."""
    if link.is_wiki:
        target = reference(path, source, resolver).removesuffix(".md")
    else:
        target = destination(seen_from(source, path))
    old = re.escape(link.target.partition("#")[0])
    inline = rf"(\[\[){old}(?=[#|\\\]])" if link.is_wiki else rf"(\]\(\s*<?){old}(?=[#>)\s])"
    definition = rf"^( {{0,3}}\[[^\]]+\]:\s*<?){old}(?=[#>\s]|$)"
    line = line_at(raw, link.line)
    # The first alternative steps over code spans, in which nothing is a link.
    edited = re.sub(rf"`[^`]*`|{inline}", lambda match: match[1] + target if match[1] else match[0], line)
    if edited != line or link.is_wiki:
        return with_line(raw, link.line, edited)
    # The link's text runs over a line break, or its destination is defined elsewhere.
    wrapped = rf"(\n[^\n\[`]*\]\(<?){old}(?=[#>)\s])"
    return re.sub(f"{definition}|{wrapped}", lambda match: (match[1] or match[2]) + target, raw, flags=re.MULTILINE)
