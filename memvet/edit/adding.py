"""Add one memory: reconcile it with what is there, then write it with its index line and its log entry."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from memvet.edit.keys import written
from memvet.edit.listing import add_entries
from memvet.edit.naming import identities, identity, unused
from memvet.edit.plan import Plan
from memvet.edit.superseding import supersede
from memvet.errors import Refused
from memvet.memory.memory import Memory
from memvet.memory.similarity import similarity, word_pairs, wording
from memvet.memory.store import Store
from memvet.probe.files import MAX_BYTES
from memvet.progress import counted
from memvet.secrets import find_secrets


class Added(NamedTuple):
    path: str
    is_new: bool  # false when that file already holds the fact


def composed(keys: Mapping[str, str | list[str]], body: str) -> str:
    front = "".join(f"{key}: {written(value)}\n" for key, value in keys.items() if value)
    return f"---\n{front}---\n\n{body}\n"


def add(plan: Plan, path: str, text: str, force: bool = False, is_rival: Callable[[Memory], bool] = bool) -> Added:
    """Whatever the text `updates` is superseded. Its file gets a number when its name is, or once was, in use.

    Only a rival can already hold the fact: in a folder that serves several projects, that is one of the same project.
    """
    store, memory = plan.store, Memory.from_text(path, text)
    _require_storable(memory)
    replaced = {old.path for name in memory.names("updates") if (old := store.resolve(name))}
    others = [other for other in store.live if other.path not in replaced and is_rival(other)]

    if same := same_fact(memory, others):
        added = Added(same.path, is_new=False)
    else:
        if not force:
            _require_distinct(memory, others, plan.config.duplicate_similarity)
        added = Added(unused(path, _names_in_use(store, memory.stem)), is_new=True)
        plan.create(added.path, text)
        plan.log(f"added {added.path} — {memory.description}")
    for old_path in sorted(replaced):
        supersede(plan, old_path, added.path)
    if added.is_new and not replaced:
        add_entries(plan, [plan.memory(added.path)])
    return added


def require_no_secret(*texts: str) -> None:
    for secret in find_secrets("\n".join(texts)):
        raise Refused(f"The text holds what looks like {secret.kind}. Say where the secret is kept, not what it is.")


def same_fact(memory: Memory, others: Iterable[Memory]) -> Memory | None:
    """The same words, of the same type. Two short bodies are alike by chance, so they also need a label in common."""
    words = memory.body.split()
    clues = sorted(words, key=len)[-3:]  # rule out nearly every other file before its frontmatter is parsed
    pairs = word_pairs(memory.body)
    is_telling = similarity(pairs, pairs) > 0
    for other in others:
        if all(map(other.text.__contains__, clues)) and other.body.split() == words and other.type == memory.type:
            shares_label = other.name == memory.name or other.description == memory.description
            if words and (is_telling or shares_label):
                return other
    return None


def _names_in_use(store: Store, stem: str) -> set[str]:
    """A file that was deleted by hand is still named by its successor, which would then supersede a namesake."""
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


def _require_distinct(memory: Memory, others: list[Memory], threshold: float) -> None:
    def refusal(other: Memory, how: str) -> Refused:
        return Refused(
            f"{other.path} {how}. Edit that file, replace it with --updates={other.path}, or keep both with --force."
        )

    ours, name = word_pairs(memory.body), identity(memory.path)
    for other in counted(others, "comparing"):
        if identity(other.path) == name:
            raise refusal(other, "already has this name")
        # The whole text has every pair that its body has, so most files are ruled out unparsed.
        if len(ours & word_pairs(other.text)) >= threshold * len(ours) > 0:
            is_same = wording(other.body) == wording(memory.body) != ""
            alike = 1.0 if is_same else similarity(ours, word_pairs(other.body))
            if alike >= threshold:
                raise refusal(other, f"says nearly the same ({alike:.0%} alike)")
