"""Memories that point to each other can be followed."""

import posixpath
import re
from contextlib import suppress
from functools import cache

from memvet.engine import Flag, Spot, rule
from memvet.errors import CannotCheck
from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.links import Resolver, full_path, linked_path
from memvet.memory.store import Store, load_store
from memvet.probe.files import status_many, without_tilde
from memvet.probe.memory import ARCHIVE

# These leave out what only looks like a link to a memory: double brackets in shell tests, matrices, TOML and
# placeholders, and names in capitals such as README.md, which mean the repository's files.
WIKI_NAME = re.compile(r"(?![\d\s.]+$|tool\.|(?:bin|bench|example|package|test)$)\w(?:[\w ./#'’:-]*[\w)])?")
WIKI_PATH = re.compile(r"~?/\S.*/[^/]*\w")
SIBLING = re.compile(r"(?:archive/)?[^/A-Z<{*]+\.md")


@rule("broken-link", spec="2")
def test_links_between_memories_resolve(store: Store, places: Places, host: Host, flag: Flag) -> None:
    """Links between memories resolve: an agent that follows a broken one loses the other half of the fact.

    It covers wikilinks, Markdown links to a sibling, and `extends`, `derives` and `related`. A name may be a file's
    stem or its `name`, in any case, with `-` or `_`, with or without a prefix such as `feedback_`, live or archived.
    A project's memory may also name a shared one, and any memory may give the full path of a file in another folder.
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

    fix = "Correct the name, or take the link out."
    for memory in store.live:
        links = [(memory.at(key), name) for key in ("extends", "derives", "related") for name in memory.names(key)]
        for link in memory.markup.links:
            pattern, name = (WIKI_NAME, link.target) if link.is_wiki else (SIBLING, linked_path(link.target, ""))
            if pattern.fullmatch(name or "") or (link.is_wiki and WIKI_PATH.fullmatch(link.target)):
                links.append((Spot(memory.path, link.line), link.target))
        for spot, name in flag.each(links):
            if not resolves(name, memory.path):
                flag(spot, f"links to `{name}`, and no memory has that name", fix=fix, subject=name)


def _exists(path: str, places: Places, host: Host) -> bool:
    """Whether a file of another memory folder exists, there or in that folder's archive."""
    folder, name = posixpath.split(without_tilde(path, str(places.home)))
    spellings = [f"{folder}/{name}", f"{folder}/{name.removesuffix('.md')}", f"{folder}/{ARCHIVE}/{name}"]
    return any(host.call(status_many, spellings).values())
