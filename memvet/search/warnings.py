"""What lint has proven against a memory, to be shown wherever the model meets it.

Lint's rules take too long for a hook, so their warnings are cached, one file for each memory folder. The cache may be
behind the code, so a reference is looked for once more before it is called dead.
"""

import json
import os
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple
from zlib import crc32

from memvet.atomic import replacing
from memvet.probe.files import json_object, read, without_tilde
from memvet.probe.memory import MAX_LOG_BYTES
from memvet.probe.projects import project_root
from memvet.search.sources import CLOCK_TICK, Source
from memvet.search.view import View

RULES = ("dead-reference", "retired-fact")
_MAX_AGE = 3600  # seconds; an edit that has not been committed leaves no quicker sign
_SHOWN = 3
_MAX_NAMED = 500  # with more changed files than this, git is asked to search them all
_FORMAT = 1


class Claim(NamedTuple):
    message: str
    key: str  # the path or the symbol's words that are gone; empty for a retired fact
    is_path: bool
    roots: list[str]  # the repositories that it is gone from
    when: float  # a time just before lint looked


class Checked:
    """The cache of one folder. For each memory it has the stamps of its text and of the code, a time, and claims."""

    def __init__(self, view: View, folder: str) -> None:
        self.view, self.folder, self.project = view, folder, view.folders[folder]
        against = f"{_FORMAT} {folder} {self.project and self.project.root} {view.dev_dir}"
        self.file = f"{view.cache_dir}/warnings-{crc32(os.fsencode(against)):08x}.json"
        saved = json_object(self.file, MAX_LOG_BYTES)
        empty: dict[str, Any] = {"roots": [], "folder": [0, 0, 0], "memories": {}, "deleted": 0}
        self.saved = saved if saved.keys() == empty.keys() else empty
        own_files = (f"{view.shared_dir}/memvet.toml", f"{folder}/memvet.toml", f"{folder}/memvet-acks.jsonl")
        self._settings = [_stat(path) for path in own_files]
        self._code = code_stamp(self.saved["roots"])

    def is_behind(self, path: str = "") -> bool:
        """Whether one memory, or by default the folder as a whole, needs to be checked again."""
        text, code, when, *_ = self.saved["memories"].get(path, [0, 0, 0]) if path else self.saved["folder"]
        return (text, code) != (self._stamp(path), self._code) or not 0 <= time.time() - when < _MAX_AGE

    def notice_deletions(self) -> None:
        """Count everything as behind if the project's uncommitted deletions have changed. It runs git."""
        from memvet.probe import git

        if project := self.project or self.view.here:
            options = ("--name-only", "--no-renames", "--diff-filter=D")
            deleted = crc32(os.fsencode(git.output(project.root or os.devnull, "diff", *options, "HEAD", "--") or ""))
            if deleted != self.saved["deleted"]:
                self.saved["deleted"] = deleted
                for entry in (self.saved["folder"], *self.saved["memories"].values()):
                    entry[2] = 0

    def claims(self, path: str) -> list[Claim]:
        """What was found, unless the memory has changed since."""
        entry = self.saved["memories"].get(path)
        return [Claim(*claim) for claim in entry[3]] if entry and entry[0] == self._stamp(path) else []

    def check(self, paths: list[str], every: list[str] | None = None) -> None:
        """Run the rules on some memories, and save the result. Given `every` path, the folder counts as done."""
        from memvet.search.proving import claims_about, roots_of

        # Stamps are taken first, so that a change during the run is noticed afterwards.
        roots = self.saved["roots"] = roots_of(self.view, self.project)
        self._code, now = code_stamp(roots), time.time()
        stamps = {path: self._stamp(path) for path in ("", *paths)}
        claims = claims_about(self.view, self.folder, paths, roots) if paths else {}
        entries = {path: [stamps[path], self._code, now, claims.get(path, [])] for path in paths}
        self.saved["memories"] |= entries
        if every is not None:
            self.saved["memories"] = {path: self.saved["memories"][path] for path in every}
            self.saved["folder"] = [stamps[""], self._code, now]
        with suppress(OSError):
            os.makedirs(self.view.cache_dir, 0o700, exist_ok=True)
            with replacing(self.file) as draft, open(os.open(draft, os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
                json.dump(self.saved, file)

    def _stamp(self, path: str) -> int:
        return crc32(repr((_stat(f"{self.folder}/{path}"), self._settings)).encode())


def code_stamp(roots: Iterable[str]) -> int:
    """A number that changes with every commit, pull and checkout in some repositories. It runs no git."""
    return crc32(repr([_stat(path) for root in roots for path in signs_of_commits(root)]).encode())


def signs_of_commits(checkout: str) -> list[str]:
    """The files of which git changes at least one when HEAD moves."""
    pointer = read(f"{checkout}/.git")  # in a worktree or a submodule, a file that names the real folder
    git_dir = os.path.join(checkout, (pointer and pointer["text"].removeprefix("gitdir:").strip()) or ".git")
    return [f"{git_dir}/{name}" for name in ("HEAD", "logs/HEAD", "refs/heads", "reftable")]


def _stat(path: str) -> tuple[int, ...]:
    try:
        info = os.stat(path)
    except OSError:
        return ()
    return info.st_ino, info.st_size, info.st_mtime_ns, info.st_ctime_ns


def current_warnings(view: View, sources: Iterable[Source], checkout: str = "") -> dict[Source, list[str]]:
    """The warnings of some memories. The rules are run on those for which the cache is behind."""
    paths = defaultdict(list)
    for folder, path in dict.fromkeys(sources):
        paths[folder].append(path)
    claims: dict[Source, list[Claim]] = {}
    for folder, own in paths.items():
        checked = Checked(view, folder)
        checked.notice_deletions()
        if behind := [path for path in own if checked.is_behind(path)]:
            checked.check(behind)
        claims |= {(folder, path): checked.claims(path) for path in own}
    return still_true(claims, view, checkout)


def still_true(claims: dict[Source, list[Claim]], view: View, checkout: str) -> dict[Source, list[str]]:
    """The messages of the claims, less those whose subject is back. `checkout` may be a worktree that has it."""
    asked = defaultdict(list)
    for claim in (claim for own in claims.values() for claim in own if claim.key):
        for root in {*claim.roots, checkout} if checkout and project_root(checkout) in claim.roots else claim.roots:
            asked[root].append(claim)
    back = {id(claim) for root, own in asked.items() for claim in _perhaps_there(root, own, view.home)}
    return {source: [claim.message for claim in own if id(claim) not in back] for source, own in claims.items()}


def _perhaps_there(root: str, claims: list[Claim], home: str) -> Iterator[Claim]:
    """Those whose path or symbol a checkout has now. When git cannot tell, that is all of them."""
    listing = files_of(root)
    symbols = [claim for claim in claims if not claim.is_path]
    found = _words_in(root, listing, symbols) if symbols and listing else set()
    for claim in claims:
        if listing is None or found is None:
            yield claim
        elif claim.is_path:
            places = [without_tilde(claim.key, home), *paths_ending_in(claim.key, listing)]
            if any(os.path.lexists(os.path.join(root, place)) for place in places):
                yield claim
        elif found.issuperset(claim.key.split()):
            yield claim


def _words_in(root: str, listing: str, claims: list[Claim]) -> set[str] | None:
    """The words of some symbols that stand in the files that lint has not seen. Markdown may tell of what is gone."""
    from memvet.probe import git

    since = min(claim.when if root in claim.roots else 0 for claim in claims) * 1e9 - CLOCK_TICK
    files = (file for file in listing.split("\0") if file and not file.endswith(".md"))
    if not (unseen := [file for file in files if (info := _stat(f"{root}/{file}")) and info[-1] >= since]):
        return set()
    patterns = [f"-e{word}" for claim in claims for word in claim.key.split()]
    options = ["-I", "-F", "-w", "-o", "-z", "--untracked", "--no-color"]
    done = git.run(root, ["grep", *options, *patterns, "--", *unseen * (len(unseen) <= _MAX_NAMED)])
    rows = (line.split("\0") for line in done["output"].split("\n"))
    return None if done["status"] > 1 else {row[-1] for row in rows if not row[0].endswith(".md")}


def files_of(checkout: str) -> str | None:
    """Its files that git does not ignore, separated by NULs. A deleted one is listed until that is staged."""
    from memvet.probe import git

    return git.output(checkout, "ls-files", "-z", "--cached", "--others", "--exclude-standard")


def paths_ending_in(tail: str, listing: str) -> set[str]:
    """The files and folders, in a listing from `files_of`, whose last names are `tail`."""
    files = listing.split("\0") if tail in listing else ()
    parts = (f"/{file}/".partition(f"/{tail}/") for file in files if tail in file)
    return {f"{before}/{tail}"[1:] for before, found, _ in parts if found}


def one_line(messages: list[str], shown: int = _SHOWN) -> str:
    """A memory's warnings as one sentence, or "" for a sound memory."""
    rest = [f"and lint has {len(messages) - shown} more like this"] * (len(messages) > shown)
    return f"Warning: it {'; '.join(messages[:shown] + rest)}".removesuffix(".") + "." if messages else ""
