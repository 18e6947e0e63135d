"""Add a memory or replace one, with its index line and its log entry."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from memvet.display import counted
from memvet.edit.archiving import supersede
from memvet.edit.keys import written
from memvet.edit.listing import add_entries
from memvet.edit.naming import identities, identity, slug, title_words, unused
from memvet.edit.plan import Plan
from memvet.edit.relinking import RELATIONS
from memvet.errors import Refused
from memvet.memory.document import Memory
from memvet.memory.similarity import similarity, word_pairs, wording
from memvet.memory.store import Store
from memvet.memory.words import exact_words
from memvet.probe.files import MAX_BYTES
from memvet.secrets import find_secrets


class Added(NamedTuple):
    path: str
    is_new: bool  # false when that file already holds the fact
    remarks: list[str]  # on the memories that it could be mistaken for


def composed(keys: Mapping[str, str | list[str]], body: str) -> str:
    front = "".join(f"{key}: {written(value)}\n" for key, value in keys.items() if value)
    return f"---\n{front}---\n\n{body}\n"


def add(plan: Plan, path: str, text: str, force: bool = False, is_rival: Callable[[Memory], bool] = bool) -> Added:
    """Plan a new memory, and supersede whatever it `updates`. Its file is numbered if the name is or was in use.

    It is compared only with the memories for which `is_rival` is true: in a pooled folder, those of the same project.
    """
    store, memory = plan.store, Memory.from_text(path, text)
    _require_storable(memory)
    replaced = {old.path for name in memory.names("updates") if (old := store.resolve(name))}
    others = [other for other in store.live if other.path not in replaced and is_rival(other)]

    if same := same_fact(memory, others):
        added = Added(same.path, is_new=False, remarks=[])
    else:
        remarks = list(_compared(memory, others, plan.config.duplicate_similarity, force))
        added = Added(unused(path, _names_in_use(store, memory.stem)), is_new=True, remarks=remarks)
        plan.create(added.path, text)
        plan.log(f"added {added.path} — {memory.description}")
    if replaced:
        supersede(plan, [(old_path, added.path) for old_path in sorted(replaced)])
    elif added.is_new:
        add_entries(plan, [plan.memory(added.path)])
    return added


def require_no_secret(*texts: str) -> None:
    for secret in find_secrets("\n".join(texts)):
        raise Refused(f"The text holds what looks like {secret.kind}. Say where the secret is kept, not what it is.")


def same_fact(memory: Memory, others: Iterable[Memory]) -> Memory | None:
    """A memory that says all that this one does. One body under two names can be two facts, so labels count too."""
    words = memory.body.split()
    clues = sorted(words, key=len)[-3:]  # rule out nearly every other file before its frontmatter is parsed
    for other in others:
        if words and all(map(other.text.__contains__, clues)) and other.body.split() == words:
            is_dated_alike = memory.value("event_date") in ("", memory.value("created"), other.value("event_date"))
            is_linked_alike = all({*memory.names(key)} <= {*other.names(key)} for key in RELATIONS if key != "updates")
            if _labels(other) == _labels(memory) and is_dated_alike and is_linked_alike:
                return other
    return None


def _labels(memory: Memory) -> tuple[str, list[str], list[str]]:
    return memory.type, title_words(memory.name), title_words(memory.description)


def _names_in_use(store: Store, stem: str) -> set[str]:
    """The names of the files, and those under `updates`: a new file with such a name would count as superseded."""
    retired = (name for other in store.memories if stem in other.text for name in other.names("updates"))
    return identities([*store.by_path, *store.others, *(f"{name.removesuffix('.md')}.md" for name in retired)])


def _require_storable(memory: Memory) -> None:
    if memory.problem:
        raise Refused(f"The memory {memory.problem}.")
    if len(memory.raw.encode()) > MAX_BYTES:
        raise Refused(f"The memory is larger than the limit of {MAX_BYTES:,} bytes.")
    require_no_secret(memory.text)
    for fault in memory.front.faults:
        raise Refused(f"The memory {fault.message}. {fault.fix}")


def _compared(memory: Memory, others: list[Memory], threshold: float, force: bool) -> Iterator[str]:
    """Remarks on the memories that resemble a new one. Unless forced, this refuses one that it would only repeat."""
    ours, file, title = word_pairs(memory.body), identity(memory.path), title_words(memory.name)
    clue = max(title, key=len, default="")
    for other in counted(others, "comparing"):
        is_titled_alike = clue in f"{other.path} {other.text}".casefold() and title_words(other.name) == title
        if identity(other.path) == file:
            # A file name leaves out symbols and the end of a long title, so "C++" and "C#" meet in one.
            how, may_stand = "already has this name", not is_titled_alike and slug(other.name) == slug(memory.name)
        elif (alike := _likeness(memory, ours, other, threshold)) >= threshold:
            how, may_stand = f"says nearly the same ({alike:.0%} alike)", _is_about_another_subject(memory, other)
        elif is_titled_alike:
            how, may_stand = "has the same title", True
        else:
            continue
        if not (may_stand or force):
            remedy = f"Edit that file, replace it with --updates={other.path}, or keep both with --force."
            raise Refused(f"{other.path} {how}. {remedy}")
        yield f"{other.path} {how}. Both are kept: if they are one fact, supersede the older."


def _likeness(memory: Memory, ours: set[int], other: Memory, threshold: float) -> float:
    # The whole text has every pair that its body has, so most files are ruled out unparsed.
    if not len(ours & word_pairs(other.text)) >= threshold * len(ours) > 0:
        return 0.0
    return 1.0 if wording(other.body) == wording(memory.body) != "" else similarity(ours, word_pairs(other.body))


def _is_about_another_subject(one: Memory, other: Memory) -> bool:
    """Whether two titles differ as "shop deploys" and "blog deploys" do: each names what the other never mentions."""
    ours, theirs = (exact_words(each.name) for each in (one, other))
    return bool(ours & theirs and ours - exact_words(other.text) and theirs - exact_words(one.text))
