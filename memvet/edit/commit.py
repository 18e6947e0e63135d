"""Commit some files and no others, as the user's own git would: with their hooks, filters and signing."""

import os
import subprocess
from pathlib import Path

from memvet.errors import Refused

# A git hook or alias that runs memvet passes these on, and they describe its repository, not the memory's.
_OTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


def really_changed(folder: Path, changes: dict[str, str]) -> dict[str, str]:
    """Without the files that only seem modified to the probe, which runs no content filter such as git-crypt."""
    differing = _git(folder, "diff", "--name-only", "-z", "--relative", "--no-renames").split("\0")
    return {path: status for path, status in changes.items() if status != " M" or path in differing}


def commit_only(folder: Path, changes: dict[str, str], message: str) -> str:
    """Whatever else is staged stays staged, and a failure leaves git's index as it was. Returns the commit's id."""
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
