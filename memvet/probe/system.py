"""Ask a host about its programs, its permissions, its scheduler and its instruction files."""

from __future__ import annotations

import contextlib
import glob
import grp
import os
import pwd
import signal
import stat
import subprocess
from typing import TypedDict

from memvet.probe import git
from memvet.probe.files import File, Status, names_in, read, status
from memvet.probe.parallel import in_threads


class PathSurvey(TypedDict):
    status: Status | None
    file: File | None
    other_writers: str  # "everybody", "the group NAME", or "" when only its owner can change it
    is_foreign: bool  # it belongs to an account that is neither the caller nor root


class Survey(TypedDict):
    entries: dict[str, PathSurvey]
    uid: int
    account_home: str  # from the account database, whatever HOME says


class Job(TypedDict):
    command: str
    stdin: str
    variables: dict[str, str]
    inherited: list[str]  # the caller's variables that it gets too, in preference to those above


class Outcome(TypedDict):
    command: str
    output: str  # standard output, then standard error
    errors: str  # standard error alone
    status: int  # 124 after a timeout, as with timeout(1)


def survey(paths: list[str], patterns: list[str]) -> Survey:
    """Everything about `paths` and the files that fit `patterns`."""
    matches = [path for pattern in patterns for path in sorted(glob.glob(pattern))]
    account = _account(os.getuid())
    return {
        "entries": {path: _entry(path) for path in paths + matches},
        "uid": os.getuid(),
        "account_home": os.path.realpath(account.pw_dir) if account else "",
    }


def run_command(command: str) -> tuple[int, str, str]:
    """The status, output and errors of a shell command, run as testinfra runs one."""
    done = subprocess.run(command, shell=True, stdin=subprocess.DEVNULL, capture_output=True)
    return (
        done.returncode,
        done.stdout.decode("utf-8", "surrogateescape"),
        done.stderr.decode("utf-8", "surrogateescape"),
    )


def run_all(jobs: dict[str, Job], timeout: float) -> dict[str, Outcome]:
    """Run shell commands side by side."""
    return dict(zip(jobs, in_threads(lambda job: _run(job, timeout), list(jobs.values()), at_once=len(jobs))))


def _run(job: Job, timeout: float) -> Outcome:
    inherited = {name: os.environ[name] for name in job["inherited"] if name in os.environ}
    with subprocess.Popen(
        ["/bin/sh", "-c", job["command"]],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd="/",
        env={**job["variables"], **inherited},
        start_new_session=True,  # so that a timeout ends its children too
        encoding="utf-8",
        errors="surrogateescape",
    ) as process:
        try:
            output, errors = process.communicate(job["stdin"], timeout)
            code = process.returncode
        except subprocess.TimeoutExpired:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            output, errors, code = "", f"no answer within {timeout:g} seconds", 124
    return {"command": job["command"], "output": (output + errors).rstrip(), "errors": errors.strip(), "status": code}


def _entry(path: str) -> PathSurvey:
    found = status(path)
    if found is None:
        return {"status": None, "file": read(path), "other_writers": "", "is_foreign": False}
    info = os.stat(path)
    return {
        "status": found,
        "file": read(path),
        "other_writers": _other_writers(info),
        "is_foreign": info.st_uid not in (0, os.getuid()),
    }


def _other_writers(info: os.stat_result) -> str:
    if info.st_mode & stat.S_IWOTH:
        return "everybody"
    if not info.st_mode & stat.S_IWGRP:
        return ""
    try:
        group = grp.getgrgid(info.st_gid)
    except KeyError:
        return f"the group {info.st_gid}"
    # Many distributions give each user a group of their own, and a umask of 002.
    owner = _account(info.st_uid)
    is_private = owner and {group.gr_name, *group.gr_mem} == {owner.pw_name}
    return "" if is_private else f"the group {group.gr_name}"


def _account(uid: int) -> pwd.struct_passwd | None:
    try:
        return pwd.getpwuid(uid)
    except KeyError:  # containers run under any number
        return None


class InstructionFiles(TypedDict):
    claude_mds: dict[str, File]
    skills: dict[str, File]
    agents: dict[str, File]


def instruction_files(claude_dir: str, project: str) -> list[InstructionFiles]:
    """The user's, then the project's. A file with two names, as when the project is the home, is given once."""
    seen: set[str] = set()

    def read_new(paths: list[str]) -> dict[str, File]:
        found = {}
        for path in paths:
            if os.path.realpath(path) not in seen and (file := read(path)):
                seen.add(os.path.realpath(path))
                found[path] = file
        return found

    def scope(folder: str, *beside: str) -> InstructionFiles:
        skills = os.path.join(folder, "skills")
        return {
            "claude_mds": read_new([*beside, os.path.join(folder, "CLAUDE.md")]),
            "skills": read_new([os.path.join(skills, name, "SKILL.md") for name in names_in(skills)]),
            "agents": read_new(_markdown_below(os.path.join(folder, "agents"))),
        }

    names = ["CLAUDE.md", "CLAUDE.local.md", *_nested_claude_mds(project)]
    return [scope(claude_dir), scope(os.path.join(project, ".claude"), *(os.path.join(project, n) for n in names))]


def _nested_claude_mds(project: str) -> list[str]:
    """A dev folder that only holds repositories has none: theirs are not the instructions of what is being linted."""
    tracked = git.output(project, "ls-files", "-z") if os.path.exists(os.path.join(project, ".git")) else None
    return [path for path in (tracked or "").split("\0") if path.endswith("/CLAUDE.md")]


def _markdown_below(folder: str) -> list[str]:
    paths = (os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return sorted(path for path in paths if path.endswith(".md") and not os.path.basename(path).startswith("."))
