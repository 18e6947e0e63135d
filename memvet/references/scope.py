"""Work out which projects a text is about, so that a namesake in another one cannot hide a dead reference."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from memvet.errors import CannotCheck, NotVerified
from memvet.host.places import Places
from memvet.memory.document import Document
from memvet.probe.checkouts import EVERYWHERE
from memvet.probe.files import without_tilde
from memvet.probe.projects import client_slug, repository_name
from memvet.probe.sources import Codebase

_MAX_RIVALS = 3  # a file that more projects than this have, such as README.md, identifies none of them
# Names of projects that a text is more likely to use as words.
_COMMON_WORDS = re.compile(
    "admin|api|app|auth|backend|cli|client|config|core|data|db|docs|frontend|lib|notes|scripts|server|site|tests?|tools"
    "|ui|utils|web|work"
)
_BEFORE_A_NAME = re.compile(r"(?:`|\bin |\b(?:repo|repository|project):? )\Z")
_AFTER_A_NAME = re.compile(r"[/:]|['’]s\b| (?:repo|project|worktree)")


class Attribution(NamedTuple):
    """The projects that a text is taken to be about, and how sure that is."""

    projects: int  # one bit for each, as in the probe's answers
    is_declared: bool = False  # by the `repository` key, so other projects do not count at all
    is_guess: bool = False  # nothing ties the text to one of several repositories
    rivals: int = 0  # the projects that hold equally many of its references, so that it may be about any one of them

    def lacks(self, holders: int) -> bool:
        """Whether a reference that the projects in `holders` have is missing from those that the text is about."""
        return not holders & self.projects or bool(self.rivals & ~holders)


class Codebases:
    """The projects of a dev folder. A set of them is an integer, with bit N set for project N."""

    def __init__(self, projects: list[Codebase], home: str) -> None:
        self.all = projects
        self._home = home
        self.usual = sum(1 << n for n, project in enumerate(projects) if not project["is_copy"])
        self.in_git = sum(1 << n for n, project in enumerate(projects) if project["is_git"])
        self._voters = self.usual if projects[0]["is_git"] else self.usual & ~1  # loose files are not a project
        self._slugs = {project["root"]: client_slug(project["root"]).lower() for project in projects}
        self._declared = cache(self._find_declared)
        self.numbers = cache(self._numbers)
        # The dev folder comes first, and its name says nothing.
        self._by_name: dict[str, int] = {}
        for project in projects[1:]:
            name = os.path.basename(project["root"]).lower()
            self._by_name[name] = self._by_name.get(name, 0) | self._with_nested(project["root"])
        copies = {os.path.basename(project["root"]).lower() for project in projects if project["is_copy"]}
        self._wordlike = copies | set(filter(_COMMON_WORDS.fullmatch, self._by_name))  # a worktree is named for a topic
        self._families = [self._with_nested(p["root"]) if n else 1 for n, p in enumerate(projects)]

    def _numbers(self, projects: int) -> list[int]:
        return [number for number in range(len(self.all)) if projects >> number & 1]

    def repositories(self, projects: int) -> list[Codebase]:
        return [self.all[number] for number in self.numbers(projects & self.in_git)]

    def require_readable(self, projects: int) -> None:
        """What seems to be missing from a project that cannot be read may well be there."""
        for number in self.numbers(projects):
            if problem := self.all[number]["problem"]:
                raise CannotCheck(problem)

    def place(self, projects: int) -> str:
        """The folder to name for some projects: the first one's root if it holds the rest, or else the dev folder."""
        first, *others = (self.all[number]["root"] for number in self.numbers(projects))
        return first if all(root.startswith(f"{first}/") for root in others) else self.all[0]["root"]

    def scope(self, document: Document, holders: list[int]) -> Attribution | None:
        """Which projects a document is about, or None if its `repository` is not here.

        `holders` has, for each of its references, the projects in which that reference exists.
        """
        if declared := document.repository:
            projects = self._declared(declared)
            return Attribution(projects, is_declared=True) if projects else None
        if len(self.all) == 1:
            return Attribution(1)
        named, (votes, likely) = self._named(document.text), self._most_held(holders)
        families = reduce(or_, (self._families[number] for number in likely), 0)
        if named:
            # A project may be called `notes`. When the references point elsewhere, the name may be just a word.
            is_doubtful = votes > 1 and not families & named
            return Attribution(named | families, rivals=named) if is_doubtful else Attribution(named)
        if likely:
            rivals = sum(1 << number for number in likely) if len(likely) > 1 else 0
            return Attribution(families, is_guess=len(likely) > _MAX_RIVALS, rivals=rivals)
        return Attribution(self.usual, is_guess=(self.usual & self.in_git).bit_count() > 1)

    def _with_nested(self, root: str) -> int:
        return sum(
            1 << number
            for number, project in enumerate(self.all)
            if project["root"] == root or (project["root"].startswith(f"{root}/") and not project["is_copy"])
        )

    def _find_declared(self, repository: str) -> int:
        """The project that a `repository` key means. A URL or another machine's path is matched by its last name."""
        path = without_tilde(repository.rstrip("/"), self._home)
        for tail in (path.lstrip("/"), repository_name(path)):
            ending = client_slug(f"/{tail}").lower()
            fitting = [root for root, slug in self._slugs.items() if slug.endswith(ending)]
            if fitting := [root for root in fitting if root[-len(ending) :].startswith("/")]:
                return self._with_nested(min(fitting, key=len))
        return 0

    def _named(self, text: str) -> int:
        """The projects that a text names, as a word or at the start of a path, but not in the middle of a path."""
        text, named = text.lower(), 0
        dev_dir = os.path.basename(self.all[0]["root"]).lower()
        for name in [name for name in self._by_name if name in text]:
            for match in re.finditer(rf"{re.escape(name)}(?![\w-]|\.\w)", text):
                before = text[max(0, match.start() - len(dev_dir) - 1) : match.start()]
                is_a_name = name not in self._wordlike or _is_marked_as_a_name(text, match)
                if before == f"{dev_dir}/" or (is_a_name and not re.search(r"[\w./-]\Z", before)):
                    named |= self._by_name[name]
                    break
        return named

    def _most_held(self, holders: list[int]) -> tuple[int, list[int]]:
        """The largest number of the text's references that one project has, and the projects that have that many."""
        votes = Counter(
            number for projects in holders if projects != EVERYWHERE for number in self.numbers(projects & self._voters)
        )
        most = max(votes.values(), default=0)
        return most, [number for number, count in votes.items() if count == most]


def roots_for(documents: Iterable[Document], places: Places) -> list[str]:
    """The dev folder, and then the repositories outside it that some documents say they are about."""
    declared = {without_tilde(document.repository.rstrip("/"), str(places.home)) for document in documents}
    outside = (root for root in declared if root.startswith("/") and not root.startswith(f"{places.dev_dir}/"))
    return [str(places.dev_dir), *sorted(outside)]


def no_dev_folder(places: Places) -> Exception:
    if places.project and str(places.dev_dir) != places.project.root:  # as for the memory of the user's own sub-agents
        return NotVerified(f"{places.memory_dir} has no repository, and there is no dev folder at {places.dev_dir}")
    if places.project:
        return CannotCheck(f"{places.dev_dir} cannot be read")
    return CannotCheck(f"there is no dev folder to read at {places.dev_dir}: pass --dev-dir=DIR, or set AILI_DEV_DIR")


def _is_marked_as_a_name(text: str, word: re.Match[str]) -> bool:
    before = text[max(0, word.start() - 20) : word.start()]
    return bool(_BEFORE_A_NAME.search(before) or _AFTER_A_NAME.match(text, word.end()))
