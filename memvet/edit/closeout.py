"""Choose the files that a closeout commits, lint them, and commit them as the user's own git would."""

import os
import re
import subprocess
from collections.abc import Collection, Mapping
from difflib import SequenceMatcher
from itertools import filterfalse
from pathlib import Path
from tempfile import TemporaryDirectory

from memvet.edit.cloning import IGNORED
from memvet.engine import facts
from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate_all
from memvet.engine.results import Finding
from memvet.engine.target import Target
from memvet.errors import CannotCheck, Refused
from memvet.host import LOCAL
from memvet.memory.log import ATTRIBUTES, is_merged_by_git
from memvet.probe.files import read
from memvet.probe.memory import ARCHIVE, LOG, MAX_LOG_BYTES, is_index, is_memory
from memvet.probe.memory_in_git import Uncommitted
from memvet.probe.versions import stem_of, stems_in
from memvet.secrets import find_secrets, is_unsearchable

# A git hook or alias that runs memvet passes these on, and they describe its repository, not the memory's.
_OTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


def is_common(path: str) -> bool:
    """Whether a file belongs to all sessions."""
    return is_index(path) or path in (LOG, ATTRIBUTES, IGNORED)


def changes_of(session: str, state: Uncommitted) -> dict[str, str]:
    """The session's changes. The index and the log, which all sessions share, go along with them."""
    changes, claims = state["changes"], state["claims"]
    paths = {path for path in changes if path in claims and claims[path]["session"] == session}
    # No hook sees a `mv` into archive/, and half of a move would commit the loss of a memory.
    for live in changes:
        move = {live, f"{ARCHIVE}/{live}"}
        if "D" in changes[live] and move & paths:
            paths |= move
    return {path: status for path, status in changes.items() if path in paths or (paths and is_common(path))}


def lint(target: Target, paths: Collection[str]) -> list[Finding]:
    """What the rules that can stop a commit, and those that run on every write, find in these files."""
    results = evaluate_all((rule for rule in load_rules("memory") if rule.on_write or rule.severity == "error"), target)
    for result in results:
        if result.broke:
            raise CannotCheck(f"Nothing was committed, because {result.rule} could not be checked: {result.reason}")
    store = target.get(facts.store)
    rule_ran = any(result.rule == "secret" and result.status != "not-applicable" for result in results)
    # The rule knows only Markdown that it can read, and memvet.toml can turn it off.
    searched = {document.path for document in store.documents if rule_ran and document.text}
    for path in paths:
        text = stored_text(store.folder / path)
        if is_unsearchable(text, path):
            raise Refused(f"{path} is not UTF-8 text, so it cannot be checked for secrets. Nothing was committed.")
        if path not in searched and (secrets := find_secrets(text)):
            raise Refused(f"{path} holds {secrets[0].kind}, so nothing was committed.")
    return [finding for result in results for finding in result.findings if finding.path in paths and finding.fails]


def stored_text(file: Path) -> str:
    """A file's text, or "" if it was deleted."""
    found = read(str(file), MAX_LOG_BYTES)
    if found and found["problem"]:
        raise Refused(f"{file} {found['problem']}, so it cannot be checked for secrets. Nothing was committed.")
    return found["text"] if found else ""


def really_changed(folder: Path, changes: dict[str, str]) -> dict[str, str]:
    """Leave out the files that only seem modified because the probe runs no content filter, such as git-crypt."""
    differing = _git(folder, "diff", "--name-only", "-z", "--relative", "--no-renames").split("\0")
    return {path: status for path, status in changes.items() if status != " M" or path in differing}


def own_parts(folder: Path, changes: dict[str, str], left: Collection[str]) -> dict[str, str]:
    """The text to commit of each index, and of the log, that has changes about the memories that are `left` out."""
    theirs = {stem_of(path) for path in left if is_memory(path)} - {stem_of(path) for path in changes}
    parts = {}
    for path, status in changes.items() if theirs else ():
        # Entries that are held back later stand before newer ones, which lint allows only in a log that git merges.
        is_list = is_index(path) or (path == LOG and is_merged_by_git(folder, LOCAL))
        if is_list and "D" not in status and not (folder / path).is_symlink():
            is_new = status == "??" or "A" in status
            committed = "" if is_new else _git(folder, "cat-file", "--filters", f"HEAD:./{path}", is_exact=True)
            if (part := _without_changes_to(theirs, committed, text := stored_text(folder / path))) != text:
                parts[path] = part
    return parts


def commit_only(folder: Path, changes: dict[str, str], parts: Mapping[str, str], message: str) -> str:
    """Commit these paths alone, and return the commit's id. Other staged changes stay staged, even after a failure.

    `parts` has the text to commit in place of some files' own.
    """
    if not _git(folder, "branch", "--show-current"):
        raise Refused("The repository is not on a branch, where a commit could be lost. Switch to one first.")
    untracked = [path for path, status in changes.items() if status == "??"]
    if untracked:
        _git(folder, "add", "--intent-to-add", paths=untracked)
    try:
        if parts:
            _commit_parts(folder, list(changes), parts, message)
        else:
            _git(folder, "commit", "--quiet", "--only", f"--message={message}", paths=list(changes))
    except BaseException:
        if untracked:
            _git(folder, "rm", "--cached", "--quiet", paths=untracked)
        raise
    if parts:
        _git(folder, "reset", "--quiet", paths=list(changes))
    return _git(folder, "rev-parse", "--short", "HEAD")


def _commit_parts(folder: Path, paths: list[str], parts: Mapping[str, str], message: str) -> None:
    """Do as `git commit --only` does, in a staging area of our own, where a file can differ from the one on disk."""
    _git(folder, "commit", "--dry-run", "--only", paths=paths)  # fails during a merge, or while git is locked
    prefix = _git(folder, "rev-parse", "--show-prefix")
    with TemporaryDirectory() as scratch:
        area = f"{scratch}/index"
        _git(
            folder,
            "read-tree",
            _git(folder, "rev-list", "--max-count=1", "--ignore-missing", "HEAD") or "--empty",
            area=area,
        )
        _git(folder, "add", "--force", area=area, paths=paths)
        for path, text in parts.items():
            blob = _git(folder, "hash-object", "-w", "--stdin", f"--path={path}", text=text)
            _git(folder, "update-index", "--cacheinfo", f"100644,{blob},{prefix}{path}", area=area)
        _git(folder, "commit", "--quiet", f"--message={message}", area=area)


def _without_changes_to(stems: Collection[str], committed: str, text: str) -> str:
    """The text, with its entries about some memories as they were committed. An entry includes its indented lines."""
    old, new = (re.findall(r".*\n(?:[ \t]+(?![-*+] .*\]\().*\n)*|.+", each) for each in (committed, text))

    def is_theirs(entry: str) -> bool:
        return not entry.startswith("#") and next(iter(stems_in(entry)), "") in stems

    kept = []
    for tag, old_start, old_stop, start, stop in SequenceMatcher(None, old, new).get_opcodes():
        restored = [entry.removesuffix("\n") + "\n" for entry in old[old_start:old_stop] if is_theirs(entry)]
        kept += new[start:stop] if tag == "equal" else [*restored, *filterfalse(is_theirs, new[start:stop])]
    return "".join(kept)


def _git(
    folder: Path,
    *arguments: str,
    paths: list[str] | None = None,
    text: str = "",
    area: str = "",
    is_exact: bool = False,
) -> str:
    """`text` is for its standard input, and `area` is the staging area to use in place of the repository's."""
    # Not --literal-pathspecs, which the user's hooks would inherit.
    pathspecs = "\0".join(f":(literal){path}" for path in paths or ())
    environment = {name: value for name, value in os.environ.items() if name not in _OTHER_REPOSITORY}
    done = subprocess.run(
        ["git", *arguments, *(("--pathspec-from-file=-", "--pathspec-file-nul") if paths else ())],
        cwd=folder,
        env=environment | ({"GIT_INDEX_FILE": area} if area else {}),
        input=os.fsencode(pathspecs or text),
        capture_output=True,
    )
    if done.returncode:
        said = os.fsdecode(done.stderr + done.stdout).strip()
        raise Refused(f"Nothing was committed, because `git {arguments[0]}` failed:\n{said}")
    return os.fsdecode(done.stdout).removesuffix("" if is_exact else "\n")
