"""Memories that point to each other can be followed."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import cache

from memvet.engine import Flag, Spot, rule
from memvet.errors import CannotCheck
from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.document import RELATIONS, Memory
from memvet.memory.links import Resolver, full_path, linked_path
from memvet.memory.store import Store, load_store
from memvet.memory.words import words
from memvet.probe.files import status_many, without_tilde
from memvet.probe.memory import ARCHIVE

# These leave out what only looks like a link to a memory: double brackets in shell tests, matrices, TOML and
# placeholders, and names in capitals such as README.md, which mean the repository's files.
WIKI_NAME = re.compile(r"(?![\d\s.]+$|tool\.|(?:bin|bench|example|package|test)$)\w(?:[\w ./#'’:-]*[\w)])?")
WIKI_PATH = re.compile(r"~?/\S.*/[^/]*\w")
TICKET = re.compile(r"[A-Z][A-Z\d]+-\d+")
MAX_COMPARISONS = 100_000  # a guess at what was meant is compared with every name in the folder
SIBLING = re.compile(r"(?:archive/)?[^/A-Z<{*]+\.md")


@rule("broken-link", spec="2")
def test_links_between_memories_resolve(store: Store, places: Places, host: Host, profile: str, flag: Flag) -> None:
    """Links between memories resolve: an agent that follows a broken one loses the other half of the fact.

    It covers wikilinks, Markdown links to a sibling, and `extends`, `derives` and `related`. A name may be a file's
    stem or its `name`, in any case, with `-` or `_`, with or without a prefix such as `feedback_`, live or archived.
    A project's memory may also name a shared one, and any memory may give the full path of a file in another folder.
    A heading of the same file and a ticket such as `[[SHOP-12]]` are no links to memories.

    The client tells its model to link to memories that are still to be written. So in its own folders, a wikilink is
    a warning only when it looks like a slip for an existing name, and the others share one note.
    """

    @cache
    def shared() -> Resolver:
        if places.memory_dir != places.shared_dir:
            with suppress(CannotCheck):  # there is none before the install
                return load_store(places.shared_dir, host).resolver
        return Resolver([], [])

    def resolves(name: str, source: str) -> bool:
        if "://" in name or store.resolver.resolve(name, source):
            return True
        path = full_path(name)
        return _exists(path, places, host) if path else shared().resolve(name) is not None

    links = flag.each([link for memory in store.live for link in _links_in(memory)])
    broken = [(spot, name, is_wiki) for spot, name, is_wiki in links if not resolves(name, spot.path)]
    if broken:
        store.require_whole()
    names = {spelling: memory for memory in store.live for spelling in (memory.stem, memory.name)} if broken else {}
    guesses = list(dict.fromkeys(name for _, name, _ in broken))[: MAX_COMPARISONS // (len(names) or 1)]
    meant = {name: get_close_matches(name.removesuffix(".md"), names, n=1, cutoff=0.85) for name in guesses}
    for spot, name, is_wiki in broken:
        message, group = f"links to `{name}`, and no memory has that name", f"no memory is called `{name}`"
        # Names that differ in a number are two of a series.
        close = [one for one in meant.get(name, ()) if re.findall(r"\d+", one) == re.findall(r"\d+", name)]
        if close and names[close[0]].path != spot.path:
            flag(spot, message, fix=f"Did you mean `{close[0]}`?", subject=name, group=group, case="misspelt")
        elif is_wiki and profile == "native":
            fix = "Write that memory, or take the link out."
            flag(spot, message, fix=fix, subject=name, severity="note", case="unwritten")
        else:
            flag(
                spot, message, fix="Correct the name, or take the link out.", subject=name, group=group, case="missing"
            )
    flag.fold("unwritten")


def _links_in(memory: Memory) -> Iterator[tuple[Spot, str, bool]]:
    """Each link's place, its target, and whether it is a wikilink."""
    yield from ((memory.at(key), name, False) for key in RELATIONS for name in memory.names(key))
    headings = {tuple(words(heading.text)) for heading in memory.markup.headings} if "[[" in memory.body else ()
    for target, line, is_wiki in memory.markup.links:
        if is_wiki and (TICKET.fullmatch(target) or (headings and tuple(words(target)) in headings)):
            continue
        pattern, name = (WIKI_NAME, target) if is_wiki else (SIBLING, linked_path(target, ""))
        if pattern.fullmatch(name or "") or (is_wiki and WIKI_PATH.fullmatch(target)):
            yield Spot(memory.path, line), target, is_wiki


def _exists(path: str, places: Places, host: Host) -> bool:
    """Whether a file of another memory folder exists, there or in that folder's archive."""
    folder, name = posixpath.split(without_tilde(path, str(places.home)))
    spellings = [f"{folder}/{name}", f"{folder}/{name.removesuffix('.md')}", f"{folder}/{ARCHIVE}/{name}"]
    return any(host.call(status_many, spellings).values())
