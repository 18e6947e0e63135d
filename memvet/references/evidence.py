"""Gather the evidence on every reference that does not resolve.

The host is asked three questions: what exists now, what git says was removed, and when each line was written.
"""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import UTC, datetime, time
from functools import reduce
from operator import and_
from typing import NamedTuple

from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.dates import read_date
from memvet.memory.document import Document
from memvet.probe.checkouts import EVERYWHERE
from memvet.probe.files import without_tilde
from memvet.probe.history import History, Question, Removal, histories
from memvet.probe.memo import Memos
from memvet.probe.memory_in_git import first_committed
from memvet.probe.sources import NO_NEAR_MISS, locate
from memvet.references.cache import asking
from memvet.references.extract import MAX_LINE, Mention, Reference
from memvet.references.scope import Attribution, Codebases, no_dev_folder, roots_for


class Evidence(NamedTuple):
    document: Document
    mention: Mention
    key: str  # the reference's key, with ~ expanded
    where: str  # the project that it was removed from, or else the folder that lacks it
    removal: Removal | None
    is_own: bool  # the text is known to be about that project, and no other one that it may be about has the thing
    has_history: bool
    has_folder: bool
    is_likely: bool  # its folder or its first folder exists, and it is not a shortened path of a file that exists
    is_elsewhere: bool  # it exists in another project
    is_ignored: bool
    namesakes: list[str]
    written: float = math.inf  # the latest time at which its line can have been written


class Missing(NamedTuple):
    evidence: list[Evidence]
    homeless: list[Document]  # their `repository` is not in the dev folder, so nothing can be said of them
    unread: dict[str, list[str]]  # by repository, the commits whose contents git lacks


def find_missing(
    references: Mapping[Document, Collection[Reference]],
    mentions: Callable[[Document], Iterable[Mention]],
    host: Host,
    places: Places,
) -> Missing:
    """The references that do not resolve. `mentions` is slow, so it is called only for documents that have one."""
    references = {document: _without_secrets(own, document) for document, own in references.items()}
    # `references` may be a guess. Without a real mention, a missing dev folder is not worth an error.
    if not any(own and any(mentions(document)) for document, own in references.items()):
        return Missing([], [], {})
    with asking(places) as memos:
        inquiry = _Inquiry(references, host, places, memos)
        holders, doubts, homeless = inquiry.holders, [], []
        for document, own in references.items():
            held = [holders[reference] for reference in own]
            if (scope := inquiry.projects.scope(document, held) if own else Attribution(EVERYWHERE)) is None:
                homeless.append(document)
            elif scope.lacks(reduce(and_, held, EVERYWHERE)):
                lacking = {reference for reference in own if scope.lacks(holders[reference])}
                doubts += [(document, m, scope) for m in dict.fromkeys(mentions(document)) if m.reference in lacking]
        questions = inquiry.questions({(mention.reference, scope) for _, mention, scope in doubts})
        history = host.call(histories, questions, memos) if questions else {}
        evidence = [inquiry.evidence(*doubt, history) for doubt in doubts]
        lines = list({_line(each) for each in evidence if each.removal})
        committed = host.call(first_committed, str(places.memory_dir), lines, memos) if lines else {}
    unread = {root: answer["unread"] for root, answer in history.items() if answer["unread"]}
    return Missing([_dated(each, committed) if each.removal else each for each in evidence], homeless, unread)


def last_written(document: Document) -> float:
    """When it was last written: the client's `modified` key, which survives a copy or a checkout, or else the mtime."""
    try:
        return datetime.fromisoformat(document.value("modified")).timestamp()
    except ValueError, OverflowError:
        return document.mtime


def end_of_day(document: Document, key: str) -> float | None:
    day = read_date(document.value(key))
    return datetime.combine(day, time.max, UTC).timestamp() if day else None


def _without_secrets(references: Collection[Reference], document: Document) -> Collection[Reference]:
    """A password can look like a symbol, and what is looked for is kept in the cache."""
    if not (references and document.secrets):
        return references
    return [each for each in references if document.masked(each.subject) == each.subject]


class _Inquiry:
    """What the dev folder has today of some documents' references."""

    def __init__(
        self, references: Mapping[Document, Collection[Reference]], host: Host, places: Places, memos: Memos
    ) -> None:
        home, self._dev_dir = str(places.home), places.dev_dir
        self._keys = keys = {each: without_tilde(each.key, home) for each in set().union(*references.values())}
        paths = list({key for each, key in keys.items() if each.is_path})
        symbols = list({key for each in keys if not each.is_path for key in (each.key, each.member)})
        roots, bases = roots_for(references, places), [str(places.claude_dir), home]
        if not (found := host.call(locate, roots, str(places.memory_dir), bases, paths, symbols, memos)):
            raise no_dev_folder(places)
        self.projects, self._symbols, self._gaps = Codebases(found["projects"], home), found["symbols"], found["gaps"]
        self.holders = {each: found["paths" if each.is_path else "symbols"].get(key, 0) for each, key in keys.items()}

    def questions(self, lacking: set[tuple[Reference, Attribution]]) -> dict[str, Question]:
        """What to ask of the history of each repository."""
        questions: dict[str, Question] = {}
        for reference, scope in lacking:
            self.projects.require_readable(scope.projects)
            for project in self.projects.repositories(scope.projects & ~self.holders[reference]):
                blank: Question = {"paths": [], "symbols": [], "has_deleted": project["has_deleted"]}
                asked = questions.setdefault(project["root"], blank)
                asked["paths" if reference.is_path else "symbols"].append(self._sought(reference))
        return questions

    def evidence(
        self, document: Document, mention: Mention, scope: Attribution, history: dict[str, History]
    ) -> Evidence:
        reference = mention.reference
        key, holders, sought = self._keys[reference], self.holders[reference], self._sought(reference)
        roots = [project["root"] for project in self.projects.repositories(scope.projects & ~holders)]
        answers = ((root, history[root]["paths" if reference.is_path else "symbols"].get(sought)) for root in roots)
        removals = [(root, removal) for root, removal in answers if removal]
        where, removal = removals[0] if removals else (self.projects.place(scope.projects), None)
        if removal and reference.is_path and len(removals) > 1:
            removal = removal | {"is_certain": False}
        # A name as distinct as a symbol or `lib/old/` ties the text to the only project that ever had it.
        is_tied = not scope.is_guess or (len(removals) == 1 and (not reference.is_path or "/" in key))
        gap = self._gaps.get(key, NO_NEAR_MISS)
        with_folder = gap["folder"] & scope.projects
        would_hold = (with_folder or scope.projects) & self.projects.in_git
        is_outside = key.startswith("/") and not key.startswith(f"{self._dev_dir}/")
        return Evidence(
            document,
            mention,
            key,
            where,
            removal,
            is_own=is_tied and (reference.is_specific or not holders & scope.projects),
            has_history=not is_outside and any(history[root]["is_whole"] for root in roots),
            has_folder=bool(with_folder),
            is_likely=bool(with_folder or gap["top"] & scope.projects) and not gap["is_shortened"],
            is_elsewhere=bool(holders and not scope.is_declared),
            is_ignored=bool(removal and removal["is_ignored"]) or bool(would_hold and not would_hold & ~gap["ignored"]),
            namesakes=gap["namesakes"],
        )

    def _sought(self, reference: Reference) -> str:
        """What to look for in git. A member that no file has any more is looked for without its owner's name."""
        return self._keys[reference] if reference.is_path or reference.member in self._symbols else reference.member


def _dated(evidence: Evidence, committed: dict[str, int]) -> Evidence:
    return evidence._replace(written=min(last_written(evidence.document), committed.get(_line(evidence), math.inf)))


def _line(evidence: Evidence) -> str:
    return evidence.document.lines[evidence.mention.line - 1][:MAX_LINE].strip()
