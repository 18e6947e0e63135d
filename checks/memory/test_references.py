"""What memories say about code still holds."""

from memvet.engine import Flag, rule
from memvet.host.local import Host
from memvet.host.places import Places
from memvet.references.citations import citations, stale_citations
from memvet.references.dead import dead_references
from memvet.store.store import Store


@rule("dead-reference", spec="6.5", heavy=True, marks=["lint"], severity="warning")
def test_paths_and_symbols_exist(store: Store, host: Host, places: Places, flag: Flag) -> None:
    """Paths and symbols in memories still exist: an agent goes looking for a deleted file, or writes it anew.

    A warning has evidence: the commit that deleted or renamed the thing, or else a clearly written path (in a code
    span, with a slash and an extension) whose folder exists or which has no history to ask. Whatever else does not
    resolve is a note. Where git shows one certain rename, `memvet fix` writes the new path.

    A memory is checked against the repository that its `repository` key names. Without that key, it is checked
    against the repositories that its text names, or that hold its other references.
    """
    for dead in dead_references(flag.each(store.live), host, places):
        flag(**dead._asdict())


@rule("stale-citation", marks=["lint"], severity="warning")
def test_cited_files_are_unchanged(store: Store, host: Host, places: Places, flag: Flag) -> None:
    """Cited files exist and have not changed: `cites` names the code that a memory is true of.

    Each entry is a path, a folder or a glob (`*`, `**`, `?`, `{a,b}`). It is stale when it matches nothing, or when a
    file that it matches has changed since the day of `verified_at`, or since the memory was last written if it has no
    such key. Git dates the change where it can, and the mtime does otherwise.
    """
    for stale in stale_citations(flag.each([memory for memory in store.live if citations(memory)]), host, places):
        flag(**stale._asdict())
