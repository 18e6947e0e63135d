"""Memories that point to each other can be followed."""

import re

from memvet.engine import Flag, Spot, rule
from memvet.store.links import linked_path
from memvet.store.store import Store

# Double brackets are also shell tests, matrices, TOML and placeholders, and README.md means the repository's.
WIKI_NAME = re.compile(r"(?![\d\s.]+$|tool\.|(?:bin|bench|example|package|test)$)\w(?:[\w ./#'’:-]*[\w)])?")
SIBLING = re.compile(r"(?:archive/)?[^/A-Z<{*]+\.md")


@rule("broken-link", spec="2")
def test_links_between_memories_resolve(store: Store, flag: Flag) -> None:
    """Links between memories resolve: an agent that follows a broken one loses the other half of the fact.

    It covers wikilinks, Markdown links to a sibling, and `extends`, `derives` and `related`. A name may be a file's
    stem or its `name`, in any case, with `-` or `_`, with or without a prefix such as `feedback_`, live or archived.
    """
    fix = "Correct the name, or take the link out."
    for memory in store.live:
        links = [(memory.at(key), name) for key in ("extends", "derives", "related") for name in memory.names(key)]
        for link in memory.markup.links:
            pattern, name = (WIKI_NAME, link.target) if link.is_wiki else (SIBLING, linked_path(link.target, ""))
            if pattern.fullmatch(name or ""):
                links.append((Spot(memory.path, link.line), link.target))
        for spot, name in flag.each(links):
            if "://" not in name and not store.resolver.resolve(name, memory.path):
                flag(spot, f"links to `{name}`, and no memory has that name", fix=fix, subject=name)
