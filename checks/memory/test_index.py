"""The index lists every memory once, in its place, within what the client loads."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from memvet.display import plural
from memvet.engine import Flag, NotApplicable, NotVerified, Spot, rule
from memvet.engine.repair import Repair
from memvet.engine.results import Finding
from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.agreement import disagreement
from memvet.memory.blocks import Block, blocks
from memvet.memory.document import RELATIONS, Document, Memory
from memvet.memory.index import MAX_LINES, MAX_UNITS, Entry, Index
from memvet.memory.own_files import Config
from memvet.memory.store import Store, successors, supersessions
from memvet.memory.words import exact_words
from memvet.probe.files import status_many
from memvet.probe.memory import ARCHIVE, INDEX, TEMPLATES, TYPES, is_index, is_memory

if TYPE_CHECKING:
    from memvet.edit.plan import Plan

NAMED_AT_MOST = 20
# The words with which an index explains itself.
ABOUT_THE_INDEX = re.compile(
    r"(?i)\b(?:memor(?:y|ies|ia)|[ií]nd(?:ex|ice)|archive[ds]?|entr(?:y|ies)|pointers?|sessions?|conversations?"
    r"|(?:topic|linked|these|this|its own) (?:files?|folder|directory)|(?:one|each|per|200) lines?|updated|see|below)\b"
)


def unlisted_only(findings: Sequence[Finding], store: Store) -> Iterable[Finding]:
    """A line that lists a missing file is not repaired, because it may be the last trace of a lost memory."""
    return (finding for finding in findings if not finding.subject)


def list_memories(plan: Plan, findings: Sequence[Finding]) -> None:
    """Give each unlisted memory a line in the index."""
    from memvet.edit.listing import add_entries

    store, paths = plan.store, [finding.path for finding in findings]
    if INDEX in paths:  # there is no index at all
        superseded = successors(supersessions(store))
        paths = [memory.path for memory in store.live if memory not in superseded and not memory.problem]
        paths = [path for path in paths if path not in store.conflicts]
    unlisted = [plan.memory(path) for path in paths if is_memory(path) and path not in store.index.listed]
    add_entries(plan, unlisted)
    for memory in unlisted:
        plan.log(f"updated {INDEX} — listed {memory.path}")


def past_the_limit(findings: Sequence[Finding], store: Store) -> Iterable[Finding]:
    """Only entries can be moved, so an index that is too long without them is left for a person."""
    entries = sum(entry.is_first and entry.spot.path == INDEX for entry in store.index.entries)
    can_fit = entries and store.index.load.lines - entries < MAX_LINES
    return (finding for finding in findings if finding.fails and can_fit)


def make_room(plan: Plan, findings: Sequence[Finding]) -> None:
    from memvet.edit.room import relieve_index

    relieve_index(plan)


@rule("orphan", spec="6.5", on_write=True, repair=Repair(list_memories, "index", unlisted_only, is_batched=True))
def test_the_index_and_the_files_agree(store: Store, places: Places, host: Host, profile: str, flag: Flag) -> None:
    """The index and the files agree: the agent does not know of an unlisted memory, and looks in vain for a lost one.

    Any mention counts: a link, a wikilink, or a bare or backticked name or path, in MEMORY.md or in a sub-index
    (`MEMORY-<topic>.md`) that it links to. A name that is one of the repository's files is no lost memory.
    Superseded files are left to `supersession-chain`. A memory with `index: false` needs only a link from a listed one.

    In the client's own folders, an unlisted file is a note when a listed memory links to it, or when it lies in a
    sub-folder and has no frontmatter, as drafts and session logs do.
    """
    index, live = store.index, flag.each(store.live)
    flag.each(index.missing)
    if index.root is None and live:
        message = f"is missing, so no session learns of the {plural(len(live), 'memory', 'memories')} here"
        flag(INDEX, message, fix="Run `memvet fix` to list them.", severity="error", case="no-index")
    if index.root is None:
        return
    _require_readable(index.documents)
    superseded = successors(supersessions(store))
    _flag_unlisted([memory for memory in live if memory not in superseded], store, profile, flag)
    lost = [entry for entry in index.entries if not entry.path and store.by_path[entry.spot.path] in store.documents]
    if lost:
        store.require_whole()
    elsewhere = in_repository(lost, places, host)
    for entry in lost:
        archived = store.memory_at(f"archive/{entry.target}")
        if archived not in superseded and (archived or entry not in elsewhere):
            message = f"lists `{entry.target}`, which {'is in archive/' if archived else 'does not exist'}"
            flag(entry.spot, message, fix="Correct the name, or take the line out.", subject=entry.target, case="lost")


@rule("index-disagrees", on_write=True)
def test_index_lines_agree_with_their_memories(store: Store, flag: Flag) -> None:
    """Index lines agree with their memories: every session reads the line, and few open the memory.

    A line disagrees when it calls the matter open (UNRESOLVED, "blocked") and the memory's description, title or
    `Status:` calls it closed, or the other way round; or when it has a figure, such as port 3000, that the memory or
    its description lacks, and in whose place it gives another after the same word.
    """
    examined = set(store.documents)
    files_on = Counter(entry.spot for entry in store.index.entries)
    for entry in flag.each([entry for entry in store.index.entries if entry.path and files_on[entry.spot] == 1]):
        index, memory, number = store.by_path[entry.spot.path], store.memory_at(entry.path), entry.spot.line or 1
        if memory is None or memory.is_archived or examined.isdisjoint((memory, index)):
            continue
        line = index.lines[number - 1]
        if (index.marker(number) or line.startswith("|")) and (found := disagreement(line, memory)):
            message = memory.masked(f"says “{found.in_line}”, and `{memory.path}` says “{found.in_memory}”")
            flag(entry.spot, message, fix="Correct whichever is out of date.", subject=memory.path, case=found.case)


@rule("index-overflow", spec="4", severity="error", on_write=True, repair=Repair(make_room, "index", past_the_limit))
def test_the_whole_index_is_loaded(store: Store, flag: Flag) -> None:
    """The whole index is loaded: the client cuts MEMORY.md at 200 lines or 25,000 characters.

    Blank lines count; frontmatter and block comments do not. From 90% of either limit there is a note. `memvet fix`
    moves the oldest project and reference entries to a sub-index.
    """
    load = store.index.load
    _require_readable(flag.each(store.index.documents[:1]))
    size = f"{load.lines:,} of {MAX_LINES} lines and {load.units:,} of {MAX_UNITS:,} characters"
    fix = "Shorten lines, archive finished topics, or move a topic's lines to a linked MEMORY-<topic>.md."
    if cut := load.first_lost_line:
        entries = [entry for entry in store.index.entries if entry.spot.path == INDEX]
        seen = {entry.target for entry in entries if (entry.spot.line or 0) < cut}
        lost = list(dict.fromkeys(f"`{entry.target}`" for entry in entries if entry.target not in seen))
        more = f" and {len(lost) - NAMED_AT_MOST:,} more" if lost[NAMED_AT_MOST:] else ""
        names = ", ".join(lost[:NAMED_AT_MOST]) + more
        message = f"is cut off here ({size}): the model never sees {names or 'the rest'}"
        flag(Spot(INDEX, cut), message, fix=fix, subject="past the limit")
    elif load.share >= 0.9:
        flag(INDEX, f"is close to the load limit ({size})", fix=fix, subject="near the limit", severity="note")


@rule("index-line-length", spec="6.7", severity="note")
def test_index_lines_are_short(store: Store, config: Config, profile: str, flag: Flag) -> None:
    """Index lines are short: each takes up context in every session, and counts towards the load limit.

    One of the client's own folders gets a single note, and only once its index has used half of the characters.
    """
    if profile == "native" and store.index.load.units < MAX_UNITS / 2:
        raise NotApplicable("the index has room to spare")
    about = {entry.spot: entry.target for entry in store.index.entries if entry.is_first}
    for index in flag.each(store.index.documents):
        for number, line in enumerate(index.lines, 1):
            if (length := len(line.rstrip())) > config.index_line_characters and number >= index.body_line:
                spot, fix = Spot(index.path, number), "Shorten this index line, and move the detail to the memory."
                message = f"has a line of {length:,} characters, over {config.index_line_characters}"
                flag(spot, message, fix=fix, subject=about.get(spot, ""))
    if profile == "native":
        flag.fold()


@rule("index-duplicate", spec="6.7", severity="note")
def test_each_memory_is_listed_once(store: Store, profile: str, flag: Flag) -> None:
    """Each memory has one line in the index: of two, only one gets updated.

    One of the client's own folders gets a single note.
    """
    first: dict[str, Spot] = {}
    for entry in flag.each(store.index.entries):
        index, number = store.by_path[entry.spot.path], entry.spot.line or 1
        line, marker = index.lines[number - 1], index.marker(number)
        # A note that ends with "see topic.md" is no entry.
        opening = line.removeprefix(marker).lstrip("|*` ")
        is_entry = (marker or line.startswith("|")) and opening.startswith(("[", "./", entry.target))
        if entry.path and entry.is_first and is_entry:
            earlier = first.setdefault(entry.path, entry.spot)
            if earlier != entry.spot:
                message = f"lists `{entry.path}` again, after {earlier.path}:{earlier.line}"
                flag(entry.spot, message, fix="Merge the two lines.", subject=entry.path)
    if profile == "native":
        flag.fold()


@rule("index-cluster", spec="6.7", severity="note")
def test_entries_are_under_their_type(store: Store, flag: Flag) -> None:
    """Entries stand under their type's heading: a rule that is filed as a project reads as a passing state."""
    for entry in flag.each(store.index.entries):
        memory = store.memory_at(entry.path) if entry.cluster and entry.is_first else None
        if memory and memory.type in TYPES and memory.type != entry.cluster:
            message = f"lists the {memory.type} memory `{memory.path}` under the {entry.cluster} cluster"
            flag(entry.spot, message, fix="Move the line, or correct the memory's type.", subject=memory.path)


@rule("index-only-fact", spec="1", severity="note")
def test_the_index_holds_no_fact_of_its_own(store: Store, profile: str, flag: Flag) -> None:
    """The index holds no fact of its own: it has no date and no type there, and the next tidying deletes it.

    It reports list items and sentences that point to no file, and code spans in an entry that its memory does not
    have. What the index says about itself, and a caption in italics, do not count as facts. One of the client's own
    folders gets a single note, and a sub-agent's none.
    """
    if store.is_a_sub_agents:
        raise NotApplicable("a sub-agent may keep its notes in the index")
    listed: dict[Spot, list[Document]] = {}
    for entry in store.index.entries:
        listed.setdefault(entry.spot, []).extend(filter(None, [store.memory_at(entry.path)]))
    fix = "Write it in a memory, and leave only a link to that memory here."
    for index in flag.each(store.index.documents):
        unlisted = [
            block
            for block in blocks(index)
            if not any(Spot(index.path, number) in listed for number in block.lines) and _states_something(block)
        ]
        for kind, what, subject in (("item", "a list item", ""), ("text", "a sentence", "prose")):
            if loose := [block.lines.start for block in unlisted if block.kind == kind]:
                others = f", and so {'do' if loose[2:] else 'does'} {len(loose) - 1} more" if loose[1:] else ""
                flag(
                    Spot(index.path, loose[0]), f"has {what} that points to no memory{others}", fix=fix, subject=subject
                )
        for span in index.markup.code:
            memories = [] if span.text.endswith(".md") else listed.get(Spot(index.path, span.line), [])
            if memories and not any(
                memory.problem or exact_words(span.text) <= exact_words(memory.text) for memory in memories
            ):
                message = f"mentions `{span.text}`, which `{memories[0].path}` does not"
                flag(Spot(index.path, span.line), message, fix=fix, subject=memories[0].path)
    if profile == "native":
        flag.fold()


def in_repository(entries: list[Entry], places: Places, host: Host) -> set[Entry]:
    """The entries that name a repository's file. A link must lead there from the root; a bare name need not."""
    if not entries:
        return set()
    found = host.call(status_many, [f"{places.dev_dir}/{entry.target}" for entry in entries])
    names = set() if all(entry.is_link for entry in entries) else _tracked_names(places, host)
    return {
        entry
        for entry in entries
        if found[f"{places.dev_dir}/{entry.target}"] or (not entry.is_link and entry.target in names)
    }


def _flag_unlisted(memories: list[Memory], store: Store, profile: str, flag: Flag) -> None:
    index, fix = store.index, "Add its line to MEMORY.md, or run `memvet fix`."
    unlisted = [memory for memory in memories if memory.path not in index.listed and memory.stem not in index.stems]
    from_above = re.compile(rf"/{re.escape(store.folder.name)}/([\w./-]+\.md)")  # as from the repository's root
    named = {path for document in index.documents for path in from_above.findall(document.text)}
    unlisted = [memory for memory in unlisted if not (memory.problem or memory.is_readme or memory.path in named)]
    listed_by: dict[str, str] = {}  # the sub-index, to which MEMORY.md does not lead, that lists a memory
    for document in store.documents:
        if is_index(document.path) and document not in index.documents and _is_sub_index(document, store):
            listed = Index({INDEX: document}, store.resolver, str(store.folder)).listed
            listed_by |= dict.fromkeys(listed, document.path)
            if listed.isdisjoint(memory.path for memory in unlisted):
                advice = "Link to it from MEMORY.md. If it is a memory, give it a name that does not start with MEMORY."
                message = "is taken for an index, and MEMORY.md does not lead to it"
                flag(document.path, message, fix=advice, subject="index", case="unlinked-index")
    may_matter = any(profile == "native" or memory.value("index") for memory in unlisted)
    linked = _linked_from_listed(store) if may_matter else set()
    for memory in unlisted:
        if memory.value("index").lower() == "false":
            if memory.path not in linked:
                message = "has `index: false`, and no listed memory links to it"
                flag(memory.path, message, fix="Link to it from a listed memory, or list it.", case="unlinked")
        elif profile == "native" and "/" in memory.path and not memory.front.opening_line:
            flag(memory.path, "is not in the index", fix=fix, severity="note", case="side-file")
        elif profile == "native" and memory.path in linked:
            message = "is not in the index, though a listed memory links to it"
            flag(memory.path, message, fix="List it, or give it `index: false`.", severity="note", case="linked")
        else:
            group = f"MEMORY.md does not lead to `{listed_by[memory.path]}`" if memory.path in listed_by else ""
            flag(memory.path, "is not in the index", fix=fix, group=group, case="unlisted")
    flag.fold("side-file")
    flag.fold("linked", when_over=3)


def _is_sub_index(document: Document, store: Store) -> bool:
    is_set_aside = document.path.startswith((f"{ARCHIVE}/", f"{TEMPLATES}/")) or document.path in store.conflicts
    return not is_set_aside and not document.problem and document.value("type").lower() not in TYPES


def _linked_from_listed(store: Store) -> set[str | None]:
    """The paths that listed memories link to. Finding them means parsing most of the folder."""
    listed = filter(None, map(store.memory_at, store.index.listed))
    return {
        store.resolver.resolve(name, memory.path)
        for memory in listed
        if any(sign in memory.text for sign in ("[[", ".md", *RELATIONS))
        for name in (
            *(link.target for link in memory.markup.links),
            *(name for key in RELATIONS if key in memory.text for name in memory.names(key)),
        )
    }


def _require_readable(indexes: list[Document]) -> None:
    for index in indexes:
        if index.problem and (not index.text or "\0" in index.text):
            raise NotVerified(f"{index.path} {index.problem}")


def _states_something(block: Block) -> bool:
    """Whether a block states a fact, and is not a link, a label for the items below, or the index explaining itself."""
    text = block.text
    if "](" in text or text.rstrip("* ").endswith(":"):
        return False
    if block.kind == "item":
        return len(text.split()) > 3
    is_caption = text[0] + text[-1] in ("__", "**", "()", "<>") and not text.startswith("**")
    return len(text.split()) > 3 and not is_caption and not ABOUT_THE_INDEX.search(text)


def _tracked_names(places: Places, host: Host) -> set[str]:
    """The names of the tracked files, except those in memory folders, which may be other agents' memories."""
    from memvet.probe import git  # with subprocess, which the write hook has no time for

    paths = (host.call(git.output, str(places.dev_dir), "ls-files", "-z") or "").split("\0")
    ours = f"{places.memory_dir.name}/"
    return {posixpath.basename(path) for path in paths if "memory/" not in path and ours not in path}
