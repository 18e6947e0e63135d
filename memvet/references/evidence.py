"""Gather the evidence on every reference that does not resolve.

The host is asked three questions: what exists now, what git says was removed, and when each line was written.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import reduce
from operator import and_
from typing import NamedTuple

from memvet.errors import CannotCheck, NotVerified
from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.document import Document
from memvet.probe.checkouts import EVERYWHERE
from memvet.probe.files import without_tilde
from memvet.probe.git import Removal
from memvet.probe.history import History, Question, histories
from memvet.probe.memory_in_git import first_committed
from memvet.probe.sources import NO_NEAR_MISS, locate
from memvet.references.extract import MAX_LINE, Mention, Reference
from memvet.references.scope import Attribution, Codebases, roots_for


class Evidence(NamedTuple):
    document: Document
    mention: Mention
    key: str  # the reference's key, with ~ expanded
    where: str  # the project or folder that lacks it
    removal: Removal | None
    root: str  # of the project that it was removed from
    is_own_history: bool  # that project is one that the text is known to be about
    committed: int | None  # when its line first came into git; asked only beside a removal
    has_history: bool
    has_folder: bool
    is_loose: bool  # that folder is deep in the project, so it may only happen to have the same name
    is_elsewhere: bool  # it exists in another project
    is_ignored: bool
    namesakes: list[str]


class Missing(NamedTuple):
    evidence: list[Evidence]
    homeless: list[Document]  # their `repository` is not in the dev folder, so nothing can be said of them


def find_missing(
    references: Mapping[Document, Collection[Reference]],
    mentions: Callable[[Document], Iterable[Mention]],
    host: Host,
    places: Places,
) -> Missing:
    """The references that do not resolve. `mentions` is slow, so it is called only for documents that have one."""
    # `references` may be a guess. Without a real mention, a missing dev folder is not worth an error.
    if not any(own and any(mentions(document)) for document, own in references.items()):
        return Missing([], [])
    inquiry = _Inquiry(set().union(*references.values()), roots_for(references, places), host, places)
    doubts, homeless = [], []
    for document, own in references.items():
        holders = [inquiry.holders[reference] for reference in own]
        scope = inquiry.projects.scope(document, holders) if own else Attribution(EVERYWHERE)
        if scope is None:
            homeless.append(document)
        elif scope.lacks(reduce(and_, holders, EVERYWHERE)):
            lacking = {reference for reference in own if scope.lacks(inquiry.holders[reference])}
            found = dict.fromkeys(mentions(document) if lacking else ())
            doubts += [_Doubt(document, mention, scope) for mention in found if mention.reference in lacking]
    return Missing(inquiry.evidence(doubts), homeless)


def no_dev_folder(places: Places) -> Exception:
    if places.project:  # it is about no one repository, as is the memory of the user's own sub-agents
        return NotVerified(f"{places.memory_dir} has no repository, and there is no dev folder at {places.dev_dir}")
    return CannotCheck(f"there is no dev folder to read at {places.dev_dir}: pass --dev-dir=DIR, or set AILI_DEV_DIR")


class _Doubt(NamedTuple):
    document: Document
    mention: Mention
    scope: Attribution


class _Inquiry:
    def __init__(self, references: set[Reference], roots: list[str], host: Host, places: Places) -> None:
        self._host, self._places, self._home = host, places, str(places.home)
        paths = {self._key(reference) for reference in references if reference.is_path}
        symbols = {
            key for reference in references if not reference.is_path for key in (reference.key, reference.member)
        }
        bases = [str(places.claude_dir), self._home]
        located = host.call(locate, roots, str(places.memory_dir), bases, list(paths), list(symbols))
        if located is None:
            raise no_dev_folder(places)
        self.projects = Codebases(located["projects"], self._home)
        self.holders = {r: located["paths" if r.is_path else "symbols"].get(self._key(r), 0) for r in references}
        self._symbols, self._gaps = located["symbols"], located["gaps"]

    def evidence(self, doubts: list[_Doubt]) -> list[Evidence]:
        history = self._history(doubts)
        found = [self._evidence(doubt, history) for doubt in doubts]
        lines = list({_line(each) for each in found if each.removal})
        committed = self._host.call(first_committed, str(self._places.memory_dir), lines) if lines else {}
        return [each._replace(committed=committed.get(_line(each))) if each.removal else each for each in found]

    def _key(self, reference: Reference) -> str:
        return without_tilde(reference.key, self._home)

    def _key_in_history(self, reference: Reference) -> str:
        """What to look for in git. A member that no file has any more is looked for without its owner's name."""
        is_whole_needed = reference.is_path or reference.member in self._symbols
        return self._key(reference) if is_whole_needed else reference.member

    def _roots_to_ask(self, reference: Reference, scope: Attribution) -> list[str]:
        """The repositories whose history to search: the text's own, then for a path the others, just in case."""
        roots = self.projects.repositories(scope.projects & ~self.holders[reference])
        if not reference.is_path:
            return roots
        if not (scope.is_declared or self.holders[reference]):
            roots = roots + self.projects.repositories(self.projects.usual & ~scope.projects)
        key = self._key(reference)
        if not key.startswith("/"):
            return roots
        may_start_at_a_root = reference.is_file and not key.startswith((f"{self._home}/", f"{self._places.dev_dir}/"))
        return [root for root in roots if may_start_at_a_root or key.startswith(f"{root}/")]

    def _history(self, doubts: list[_Doubt]) -> dict[str, History]:
        questions: dict[str, Question] = {}
        with_deleted = {project["root"] for project in self.projects.all if project["has_deleted"]}
        for reference, scope in {(doubt.mention.reference, doubt.scope) for doubt in doubts}:
            for root in self._roots_to_ask(reference, scope):
                asked = questions.setdefault(root, {"paths": [], "symbols": [], "has_deleted": root in with_deleted})
                asked["paths" if reference.is_path else "symbols"].append(self._key_in_history(reference))
        return self._host.call(histories, questions) if questions else {}

    def _evidence(self, doubt: _Doubt, history: dict[str, History]) -> Evidence:
        document, mention, scope = doubt
        reference, key = mention.reference, self._key(mention.reference)
        roots, own = self._roots_to_ask(reference, scope), self.projects.repositories(scope.projects)
        asked = self._key_in_history(reference)
        removals = ((root, history[root]["paths" if reference.is_path else "symbols"].get(asked)) for root in roots)
        gap = self._gaps.get(key, NO_NEAR_MISS)
        with_folder = gap["folder"] & scope.projects
        # If the text's own projects have the folder, a removal from another project is a coincidence.
        known = [(root, removal) for root, removal in removals if removal and (root in own or not with_folder)]
        root, removal = known[0] if known else ("", None)
        if removal and reference.is_path and (root not in own or sum(other in own for other, _ in known) > 1):
            removal = removal | {"is_certain": False}
        # A name as distinct as a symbol or `lib/old/` ties the text to the only project that ever had it.
        is_tied = not scope.is_guess or (len(known) == 1 and (not reference.is_path or "/" in key))
        would_hold = (with_folder or scope.projects) & self.projects.in_git
        is_outside = key.startswith("/") and not key.startswith(f"{self._places.dev_dir}/")
        is_short = key.count("/") == 1 or gap["is_shortened"]
        return Evidence(
            document,
            mention,
            key,
            where=self.projects.place(scope.projects),
            removal=removal,
            root=root,
            is_own_history=root in own and is_tied and not self.holders[reference] & scope.projects,
            committed=None,
            has_history=is_outside or any(history[root]["is_whole"] for root in roots if root in own),
            has_folder=bool(with_folder) or (reference.subject == f"./{key}" and "/" not in key),
            is_loose=bool(with_folder and not with_folder & gap["rooted"] and is_short),
            is_elsewhere=bool(self.holders[reference] and not scope.is_declared),
            is_ignored=bool(would_hold) and not would_hold & ~gap["ignored"],
            namesakes=gap["namesakes"],
        )


def _line(evidence: Evidence) -> str:
    return evidence.document.lines[evidence.mention.line - 1][:MAX_LINE].strip()
