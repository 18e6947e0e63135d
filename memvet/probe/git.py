"""Run git and read its log, without running any program that the repository or its owner has configured.

A repository chooses the names of its content filters, so they are looked up first and then set to nothing.
"""

from __future__ import annotations

import os
import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import IO, NamedTuple, TypedDict

from memvet.probe.once import asked_once

TIMEOUT = 120  # seconds

_SETTINGS = {
    "core.fsmonitor": "",
    "core.hooksPath": os.devnull,
    "core.quotePath": "false",
    "color.diff": "never",
    "color.ui": "never",
    "diff.autoRefreshIndex": "false",
    "diff.submodule": "short",
    "gc.auto": "0",
    "i18n.logOutputEncoding": "UTF-8",
    "log.follow": "false",
    "log.showRoot": "true",
    "log.showSignature": "false",  # runs gpg.program
    "maintenance.auto": "false",
    "submodule.recurse": "false",
}
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",  # `status` would write a refreshed index
    "GIT_NO_LAZY_FETCH": "1",  # a partial clone fetches what it lacks
    "GIT_ALLOW_PROTOCOL": "",  # and so does an older git, unless it may use no transport at all
    "GIT_FLUSH": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# A submodule has settings of its own, which are not blanked, so its work tree is never entered.
_OPTIONS = {
    "diff": ["--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"],
    "log": ["--no-ext-diff", "--no-textconv"],
    "show": ["--no-ext-diff", "--no-textconv"],
    "status": ["--ignore-submodules=dirty"],
}
_NEVER_FILTERS = {"cat-file", "check-ignore", "config", "log", "ls-tree", "rev-list", "rev-parse", "show"}

UNCOMMITTED = ""
_INSIDE = "/anything"

_MARK = os.urandom(8).hex()  # separates commits; it is random because a patch can hold any fixed bytes


class LacksContentError(OSError):
    """Git has a commit but not all of its files' contents, as is usual in a partial clone."""


class Done(TypedDict):
    status: int  # 127 when git cannot be started, 124 when it takes too long
    output: str
    error: str


class Commit(NamedTuple):
    id: str  # abbreviated
    time: int
    day: str  # YYYY-MM-DD, in the committer's time zone
    change: bytes  # in the form that the options ask for, with paths relative to the folder


def run(folder: str, arguments: list[str], stdin: str = "") -> Done:
    """`git ARGUMENTS` in a folder. The first argument is the subcommand, and paths are never patterns."""
    try:
        process = _start(folder, arguments, subprocess.PIPE)
    except OSError as error:
        return {"status": 127, "output": "", "error": f"git cannot be started: {error.strerror}"}
    with process:
        try:
            out, err = process.communicate(os.fsencode(stdin), TIMEOUT)
        except subprocess.TimeoutExpired:
            process.kill()
            return {"status": 124, "output": "", "error": f"git {arguments[0]} took over {TIMEOUT} seconds"}
    return {"status": process.returncode, "output": os.fsdecode(out), "error": os.fsdecode(err).strip()}


@asked_once
def output(folder: str, *arguments: str) -> str | None:
    """What git prints, or None when it fails."""
    done = run(folder, list(arguments))
    return None if done["status"] else done["output"]


def failure(folder: str, error: str) -> OSError:
    """The error to raise when git cannot answer. Git's advice on how to trust a folder is its last line."""
    lines = [line.strip() for line in error.strip().splitlines()] or ["it gave no reason"]
    advice = f". To trust it, run: {lines[-1]}" if "safe.directory" in lines[-1] else ""
    kind = LacksContentError if re.search(r"unable to read [0-9a-f]+$|promisor|lazy fetch", error) else OSError
    return kind(f"git failed in {folder}: {lines[0]}{advice}")


def ignored(folder: str, paths: list[str]) -> set[str]:
    """Those of some relative paths that git would ignore, whether or not they exist."""
    # A pattern such as `dist/` fits a missing folder only when the question is about something in it. To ask with a
    # bare slash at the end will not do, since any blank line of a .gitignore with CRLFs fits that.
    question = "".join(f"{p}\0" if "." in os.path.basename(p)[1:] else f"{p}\0{p}{_INSIDE}\0" for p in paths)
    answer = run(folder, ["check-ignore", "--no-index", "--stdin", "-z"], question)["output"] if paths else ""
    return set(answer.replace(f"{_INSIDE}\0", "\0").split("\0")[:-1])


def records(
    folder: str, arguments: list[str], separator: bytes, git_options: Sequence[str] = (), stdin: str = ""
) -> Iterator[bytes]:
    """What git prints, piece by piece. Git is stopped as soon as the caller has read enough.

    `git_options` go before the subcommand. If git fails, this raises `OSError`.
    """
    import tempfile  # hooks run git too, and have no time to import this

    with tempfile.TemporaryFile() as errors, _start(folder, arguments, errors, git_options) as process:
        assert process.stdin
        assert process.stdout
        try:
            with suppress(BrokenPipeError), process.stdin:  # git reads all of it before it prints anything
                process.stdin.write(stdin.encode())
            pending = bytearray()
            while chunk := os.read(process.stdout.fileno(), 1 << 20):
                searched = max(0, len(pending) - len(separator))
                pending += chunk
                if (end := pending.rfind(separator, searched)) >= 0:
                    yield from filter(None, bytes(pending[:end]).split(separator))
                    del pending[: end + len(separator)]
            if process.wait():
                errors.seek(0)
                raise failure(folder, os.fsdecode(errors.read()))
            yield from filter(None, [bytes(pending)])
        finally:
            process.kill()


def commits(folder: str, options: list[str], git_options: Sequence[str] = (), stdin: str = "") -> Iterator[Commit]:
    """The commits of `git log OPTIONS`, newest first. The options choose both the commits and the form of `change`."""
    # --ignore-missing is for the HEAD of a repository that has no commits yet.
    arguments = ["log", f"--format=tformat:{_MARK}%h %ct %cs", "--relative", "--ignore-missing", *options]
    for record in records(folder, arguments, _MARK.encode(), git_options, stdin):
        header, _, change = record.partition(b"\n")
        id, seconds, day = header.rstrip(b"\0").decode().split()
        yield Commit(id, int(seconds), day, change)


@asked_once
def work_tree_diff(folder: str, options: tuple[str, ...], base: str = "HEAD") -> Commit:
    """The uncommitted changes, as if they were a commit made now."""
    arguments = ["diff", "--relative", "--ignore-missing", *options, base, "--", "."]
    change = b"".join(records(folder, arguments, _MARK.encode()))
    return Commit(UNCOMMITTED, int(time.time()) + 1, time.strftime("%Y-%m-%d"), change)


def edited(folder: str, base: str = "HEAD") -> list[str]:
    """The files whose contents in the work tree are not those of a commit."""
    # --numstat compares contents, where --name-only would list a file that was only touched.
    change = work_tree_diff(folder, ("--numstat", "--no-renames", "-z"), base).change
    return [line.split("\t", 2)[-1] for line in os.fsdecode(change).split("\0")[:-1]]


def _start(
    folder: str, arguments: list[str], stderr: int | IO[bytes], git_options: Sequence[str] = ()
) -> subprocess.Popen[bytes]:
    command, *rest = arguments
    settings = dict(_SETTINGS)
    reads_only_the_index = command in ("diff", "ls-files") and "--cached" in rest and "--modified" not in rest
    if command not in _NEVER_FILTERS and not reads_only_the_index:
        settings.update(_blank_filters(folder))
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment.update(_ENVIRONMENT, GIT_CONFIG_COUNT=str(len(settings)))
    if command != "check-ignore":  # which takes paths as they are, and refuses to be told so
        environment["GIT_LITERAL_PATHSPECS"] = "1"
    for number, (key, value) in enumerate(settings.items()):
        environment.update({f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value})
    # Before 2.31 git reads settings only from -c, which cannot carry a name with "=" in it.
    flags = [f for key, value in settings.items() if "=" not in key for f in ("-c", f"{key}={value}")]
    return subprocess.Popen(
        ["git", "--no-pager", "-C", folder, *flags, *git_options, command, *_OPTIONS.get(command, []), *rest],
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
    )


def _blank_filters(folder: str) -> dict[str, str]:
    keys = output(folder, "config", "-z", "--name-only", "--get-regexp", r"^filter\.") or ""
    drivers = {key.rpartition(".")[0] for key in keys.split("\0") if key}
    return {f"{driver}.{key}": "" for driver in drivers for key in ("clean", "smudge", "process", "required")}
