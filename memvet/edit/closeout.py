"""Choose the files that a closeout commits, lint them, and commit them as the user's own git would."""

import os
import subprocess
from collections.abc import Collection
from pathlib import Path

from memvet.engine import facts
from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate_all
from memvet.engine.results import Finding
from memvet.engine.target import Target
from memvet.errors import CannotCheck, Refused
from memvet.probe.files import read
from memvet.probe.memory import ARCHIVE, INDEX, LOG, MAX_LOG_BYTES
from memvet.probe.memory_in_git import Uncommitted
from memvet.secrets import find_secrets

# A git hook or alias that runs memvet passes these on, and they describe its repository, not the memory's.
_OTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


def changes_of(session: str, state: Uncommitted) -> dict[str, str]:
    """The session's changes. The index and the log, which all sessions share, go along with them."""
    changes, claims = state["changes"], state["claims"]
    paths = {path for path in changes if path in claims and claims[path]["session"] == session}
    # No hook sees a `mv` into archive/, and half of a move would commit the loss of a memory.
    for live in changes:
        move = {live, f"{ARCHIVE}/{live}"}
        if "D" in changes[live] and move & paths:
            paths |= move
    return {path: status for path, status in changes.items() if path in paths or (paths and path in (INDEX, LOG))}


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
        if path not in searched and (secrets := find_secrets(stored_text(store.folder / path))):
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


def commit_only(folder: Path, changes: dict[str, str], message: str) -> str:
    """Commit these paths alone, and return the commit's id. Other staged changes stay staged, even after a failure."""
    if not _git(folder, "branch", "--show-current"):
        raise Refused("The repository is not on a branch, where a commit could be lost. Switch to one first.")
    untracked = [path for path, status in changes.items() if status == "??"]
    if untracked:
        _git(folder, "add", "--intent-to-add", paths=untracked)
    try:
        _git(folder, "commit", "--quiet", "--only", f"--message={message}", paths=list(changes))
    except BaseException:
        if untracked:
            _git(folder, "rm", "--cached", "--quiet", paths=untracked)
        raise
    return _git(folder, "rev-parse", "--short", "HEAD")


def _git(folder: Path, *arguments: str, paths: list[str] | None = None) -> str:
    # Not --literal-pathspecs, which the user's hooks would inherit.
    pathspecs = "\0".join(f":(literal){path}" for path in paths or ())
    done = subprocess.run(
        ["git", *arguments, *(("--pathspec-from-file=-", "--pathspec-file-nul") if paths else ())],
        cwd=folder,
        env={name: value for name, value in os.environ.items() if name not in _OTHER_REPOSITORY},
        input=os.fsencode(pathspecs),
        capture_output=True,
    )
    if done.returncode:
        said = os.fsdecode(done.stderr + done.stdout).strip()
        raise Refused(f"Nothing was committed, because `git {arguments[0]}` failed:\n{said}")
    return os.fsdecode(done.stdout).removesuffix("\n")
