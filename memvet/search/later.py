"""What has happened in a repository since its memories were written, and which of it concerns one of them."""

import math
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from fnmatch import filter as matching
from typing import NamedTuple

from memvet.memory.document import Memory
from memvet.memory.markup import starts_item
from memvet.probe import git
from memvet.references.citations import citations
from memvet.references.extract import candidates
from memvet.search.related import Text
from memvet.search.words import telling_words

_MAX_COMMITS = 5000
_MAX_NAMESAKES = 3  # a name that more files have, such as index.ts, does not say which is meant
_ABOUT_EVERYTHING = ("README.md", "CLAUDE.md", "AGENTS.md", "CHANGELOG.md")  # so their changes say nothing
_MAX_OPEN = 40  # lines of one memory
_LIKELY = 1.4  # the rarity of the words that a line and a commit share, where a word of one commit alone has 1
_STEM = 5  # letters

# These only choose lines to compare with commits, so they can be much wider than lint's rule on open items.
_OPEN = re.compile(
    r"(?i)\[ \]|\b(?:to-?do|pending|in[ -]progress|wip|not (?:yet|started|built|implemented|done|fixed|merged)|planned"
    r"|deferred|blocked|remaining|outstanding|awaiting|unfixed|unresolved|backlog|follow-ups?|still (?:needs?|open)"
    r"|next(?: steps?| up| session|\W{0,3}:)|open (?:items?|issues?|questions?|work|prs?)|needs? to be|will be)\b"
)
_CLOSED = re.compile(r"\[[xX]\]|~~|✅|\b(?:DONE|RESOLVED|FIXED|CLOSED|SHIPPED|MERGED)\b")
_HEADING = re.compile(r"#+ |\*\*[^*]+\*\*:?$")
_TICKET = re.compile(r"#\d{2,}\b|\b[A-Z]{2,6}-\d{2,}\b")


class Change(NamedTuple):
    id: str
    time: int
    day: str
    subject: str
    files: frozenset[str]
    stems: frozenset[str]  # of its subject


class History:
    """A repository's commits since some time, newest first, but for those that changed only memories."""

    def __init__(self, root: str, memory_dir: str, since: float) -> None:
        self.changes = list(_changes(root, memory_dir, since)) if root else []
        self._frequency = Counter(stem for change in self.changes for stem in change.stems)
        self._files = {file for change in self.changes for file in change.files}
        self._by_name = defaultdict(list)  # by its name, and by its name without the extension
        for file in self._files.union(((root and git.output(root, "ls-files", "-z")) or "").split("\0")):
            for name in {os.path.basename(file), os.path.basename(file).partition(".")[0]}:
                self._by_name[name].append(file)

    def files_of(self, memory: Memory) -> set[str]:
        """The files that a memory cites, mentions, or names by a class or a component that has a file of its own."""
        globs = [glob for name in citations(memory) for glob in (name, f"{name.rstrip('/')}/*")]
        files = {file for glob in globs for file in matching(self._files, glob)}
        names = set(re.findall(r"\b(?:[A-Z][a-z0-9]+){2,}\b", memory.text))
        for key in names | {one.key.split()[0] if not one.is_path else one.key for one in candidates(memory)}:
            namesakes = self._by_name.get(os.path.basename(key), [])
            meant = [file for file in namesakes if "/" not in key or f"/{file}".endswith(f"/{key}")]
            files.update(meant if len(meant) <= _MAX_NAMESAKES and key not in _ABOUT_EVERYTHING else ())
        return files

    def finishing(self, line: str, later: list[Change]) -> Change | None:
        """The commit whose subject is most like a line, if they share a ticket's number or several rare words."""
        stems, most = _stems(_OPEN.sub(" ", line)), math.log(len(self.changes) + 10)

        def likeness(change: Change) -> float:
            shared = stems & change.stems
            rarity = sum(1 - math.log(self._frequency[stem]) / most for stem in shared)
            return rarity / math.sqrt(max(1, len(stems) / 12)) + _LIKELY * any(map(_TICKET.match, shared))

        best = max(reversed(later), key=likeness)
        return best if likeness(best) >= _LIKELY else None


def _changes(root: str, memory_dir: str, since: float) -> Iterator[Change]:
    options = [f"--max-count={_MAX_COMMITS}", f"--max-age={max(0, int(since))}", "--no-merges"]
    log = git.output(root, "log", *options, "-z", "--format=%h %s") or ""
    subjects = {id: subject for id, _, subject in (line.partition(" ") for line in log.split("\0"))}
    not_code = (".claude/", os.path.relpath(os.path.realpath(memory_dir), root) + "/")
    for commit in git.commits(root, [*options, "--name-only", "--no-renames", "-z", "HEAD", "--"]):
        names = (name.lstrip("\n") for name in os.fsdecode(commit.change).split("\0"))
        if files := frozenset(name for name in names if name and not name.startswith(not_code)):
            subject = subjects.get(commit.id, "")
            yield Change(commit.id, commit.time, commit.day, subject, files, _stems(subject))


def _stems(text: str) -> frozenset[str]:
    return frozenset([word[:_STEM] for word in telling_words(text) if not word.isdigit()] + _TICKET.findall(text))


def open_work(text: Text) -> list[tuple[int | None, str]]:
    """The lines that speak of unfinished work, or are listed under a heading that does. None is the description."""
    lines: list[tuple[int | None, str]] = [(None, text.description)] if _OPEN.search(text.description) else []
    is_under_heading = False
    for number, line in enumerate(map(str.strip, text.body.split("\n")), text.body_line):
        if _HEADING.match(line):
            is_under_heading = bool(_OPEN.search(line))
        if (_OPEN.search(line) or (is_under_heading and starts_item(line))) and not _CLOSED.search(line):
            lines.append((number, line))
    return lines[:_MAX_OPEN]
