"""Move memories to the archive, with or without a successor. Any number of them take one pass over the folder."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from urllib.parse import quote

from memvet.edit.keys import require_sound, with_key, with_name
from memvet.edit.lines import splice, split
from memvet.edit.listing import hand_over
from memvet.edit.naming import identities, identity, unused
from memvet.edit.plan import Plan, RefusedInPart
from memvet.edit.relinking import LOCAL_TARGET, Moves, destination, reference, references_kept
from memvet.errors import Refused
from memvet.memory.document import Memory
from memvet.memory.index import Index
from memvet.memory.links import Resolver
from memvet.memory.store import Store, successors, supersessions
from memvet.memory.words import exact_words
from memvet.probe.memory import ARCHIVE, LOG
from memvet.secrets import masking, secret_values

_FEW = 20  # with more files than this on the move, searching for each name costs more than parsing every memory


def supersede(plan: Plan, pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Plan the steps still needed to replace each pair's first memory by its second. Returns the archived paths."""
    store, log = plan.store, plan.read(LOG) or ""
    stored = {path: plan.memory(path) for pair in pairs for path in pair}
    newest = _ends_of_chains(pairs, _successors_after(store, pairs, stored))
    moves = _into_archive(store, newest)
    unlist(plan, store.index, {old: plan.memory(new) for old, new in newest.items()})
    _move(plan, store, moves)
    for old, new in ((stored[old], stored[new]) for old, new in dict.fromkeys(pairs)):
        archived, heir = moves.paths[old.path], moves.paths.get(new.path, new.path)
        new_says_so = old.path in (store.resolver.resolve(name, new.path) for name in new.names("updates"))
        old_says_so = [store.resolver.resolve(name, archived) for name in old.names("superseded_by")] == [new.path]
        if not new_says_so:
            plan.write(heir, with_name(plan.memory(heir), "updates", reference(archived, heir, moves.after)).raw)
        if not old_says_so:
            _set(plan, archived, "superseded_by", reference(heir, archived, moves.after))
        was_done = old.is_archived and new_says_so and old_says_so
        # Otherwise the time in the archive would count from the successor's `created`, which may be long past.
        if not was_done and (new.date("created") or plan.today) < plan.today:
            _set(plan, archived, "archived_at", str(plan.today))
        entry = f"superseded {_name(old.path)} → {_name(new.path)}"
        was_listed = old.path in store.index.listed or _name(old.path) in store.index.missing
        if not old.is_archived or ((was_listed or not was_done) and entry not in log):
            plan.log(entry)
    return dict(moves.paths)


def retire(plan: Plan, paths: Collection[str], reason: str) -> dict[str, str]:
    """Archive live memories that nothing replaces. Returns their archived paths."""
    store = plan.store
    for old, new in successors(supersessions(store)).items():
        if old.path in paths:
            raise Refused(f"{old.path} is superseded by {new.path}. Finish that with `supersede` instead.")
    moves = _into_archive(store, paths)
    for path in paths:
        _set(plan, path, "archived_at", str(plan.today))
        _set(plan, path, "retired_because", reason)
        plan.log(f"archived {path} — {reason}")
    unlist(plan, store.index, {path: Memory.from_text(moves.paths[path], plan.existing(path)) for path in paths})
    _move(plan, store, moves)
    return dict(moves.paths)


def unlist(plan: Plan, index: Index, heirs: Mapping[str, Memory]) -> None:
    """Take memories out of the index. Lines that say more than their memory does are added to its end."""
    for path, lines in hand_over(plan, index, heirs).items():
        memory, said = plan.memory(path), "\n".join(lines)
        if exact_words(LOCAL_TARGET.sub("", said)) <= exact_words(f"{memory.path} {memory.text} {memory.description}"):
            continue
        # As code, the lines stay word for word, and their links are not taken for the memory's own.
        fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", said))])
        said = masking(secret_values(said) | memory.secret_values)(said)
        end = len(split(memory.raw))
        plan.write(path, splice(memory.raw, end, end, ["", "The index said:", "", fence, *said.split("\n"), fence]))


def _set(plan: Plan, path: str, key: str, value: str) -> None:
    plan.write(path, with_key(plan.memory(path), key, value).raw)


def _name(path: str) -> str:
    return path.removeprefix(f"{ARCHIVE}/")


def _into_archive(store: Store, leaving: Collection[str]) -> Moves:
    paths = {*store.by_path, *store.others}
    taken, archived = identities(paths.difference(path for path in leaving if path == _name(path))), {}
    for path in leaving:
        archived[path] = unused(f"{ARCHIVE}/{path}", taken) if path == _name(path) else path
        taken.add(identity(archived[path]))
    # These resolvers know only paths, so no memory is parsed. A link by `name` needs no update after a move.
    return Moves(archived, Resolver(paths, []), Resolver(paths - archived.keys() | {*archived.values()}, []))


def _move(plan: Plan, store: Store, moves: Moves) -> None:
    """Move the files, and keep the references to them."""
    moving = {old: new for old, new in moves.paths.items() if old != new}
    for path in sorted({*moving, *_mentioning(store, moving)}) if moving else ():
        plan.write(path, references_kept(plan.memory(path), moving.get(path, path), moves))
    for old, new in moving.items():
        plan.move(old, new)


def _mentioning(store: Store, paths: Collection[str]) -> Iterator[str]:
    """The memories that could refer to one of some files by its name."""
    stems = {path.rpartition("/")[2].removesuffix(".md") for path in paths}
    spellings = {each for stem in stems for each in (stem, destination(stem), quote(stem, errors="surrogateescape"))}
    for memory in store.memories:
        is_editable = "\n" in memory.raw and "\0" not in memory.raw
        if is_editable and (len(paths) > _FEW or any(map(memory.text.__contains__, spellings))):
            yield memory.path


def _successors_after(store: Store, pairs: Sequence[tuple[str, str]], stored: Mapping[str, Memory]) -> dict[str, str]:
    """Each memory's successor once the pairs hold. Refuses those that would give one two, or cannot be edited."""
    successor = {earlier.path: later.path for earlier, later in successors(supersessions(store)).items()}
    reasons = {}
    for old, new in pairs:
        try:
            if old == new:
                raise Refused(f"{old} cannot supersede itself.")
            if successor.get(old, new) != new:
                raise Refused(f"{old} is already superseded by {successor[old]}. Supersede that one instead.")
            if old not in successor and (new in successor or new != _name(new)):
                raise Refused(f"{new} is itself superseded or archived, so it cannot take the place of another memory.")
            require_sound(stored[old])
            require_sound(stored[new])
            successor[old] = new
        except Refused as reason:
            reasons[old, new] = str(reason)
    if reasons:
        raise RefusedInPart(reasons)
    return successor


def _ends_of_chains(pairs: Sequence[tuple[str, str]], successor: Mapping[str, str]) -> dict[str, str]:
    """The current memory for each old one. Refuses a cycle."""
    ends: dict[str, str] = {}
    for old, new in pairs:
        chain, last = set[str](), old
        while last in successor and last not in ends:
            if last in chain:
                raise Refused(f"{old} and {new} supersede each other in a cycle. Decide by hand which is current.")
            chain.add(last)
            last = successor[last]
        ends |= dict.fromkeys(chain, ends.get(last, last))
    return {old: ends[old] for old, _ in pairs}
