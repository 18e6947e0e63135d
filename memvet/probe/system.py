"""Ask a host about its programs, its permissions and its scheduler."""

from __future__ import annotations

import contextlib
import glob
import grp
import json
import os
import pwd
import signal
import stat
import subprocess
import tempfile
import threading
from typing import Any, TypedDict

from memvet.probe.files import File, Status, read, status
from memvet.probe.parallel import in_threads
from memvet.probe.places import REHEARSAL, REHEARSAL_PREFIX

SCRATCH = "/SCRATCH"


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
    is_dialogue: bool  # send each line that has an "id" only once the one before it has been answered


class Outcome(TypedDict):
    command: str
    output: str  # standard output, then standard error
    answer: str  # standard output alone
    errors: str  # standard error alone
    status: int  # 124 after a timeout, as with timeout(1)


class Scene(TypedDict):
    outcomes: list[Outcome]
    files: list[str]  # the Markdown files in the throw-away memory folder afterwards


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
    """Run shell commands side by side. One that has several names is run once."""
    distinct = {repr(job): job for job in jobs.values()}
    outcomes = in_threads(lambda job: _run(job, timeout), list(distinct.values()), at_once=len(distinct))
    by_text = dict(zip(distinct, outcomes))
    return {name: by_text[repr(job)] for name, job in jobs.items()}


def rehearse(scenes: dict[str, list[Job]], files: dict[str, str], timeout: float) -> dict[str, Scene]:
    """Run scenes side by side, each with its jobs in order and a throw-away folder that starts with `files`.

    The jobs find that folder in a variable, and SCRATCH in their input stands for it.
    """

    def play(jobs: list[Job]) -> Scene:
        with tempfile.TemporaryDirectory(prefix=REHEARSAL_PREFIX) as scratch:
            for name, text in files.items():
                os.makedirs(os.path.dirname(os.path.join(scratch, name)), exist_ok=True)
                with open(os.path.join(scratch, name), "w") as file:
                    file.write(text)
            outcomes = []
            for job in jobs:
                placed = job.copy()
                placed["stdin"] = job["stdin"].replace(SCRATCH, json.dumps(scratch)[1:-1])
                placed["variables"] = {**job["variables"], REHEARSAL: scratch}
                outcomes.append(_run(placed, timeout))
            made = glob.glob(f"{glob.escape(scratch)}/memory/**/*.md", recursive=True)
            return {"outcomes": outcomes, "files": [os.path.relpath(path, scratch) for path in made]}

    return dict(zip(scenes, in_threads(play, list(scenes.values()), at_once=len(scenes))))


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
        is_late = threading.Event()

        def end() -> None:
            is_late.set()
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        timer = threading.Timer(timeout, end)
        timer.start()
        answers = _converse(process, job["stdin"]) if job["is_dialogue"] else ""
        output, errors = process.communicate("" if job["is_dialogue"] else job["stdin"])
        timer.cancel()
    output, code = answers + output, process.returncode
    if is_late.is_set():
        output, errors, code = "", f"no answer within {timeout:g} seconds", 124
    both = (output + errors).rstrip()
    return {"command": job["command"], "output": both, "answer": output, "errors": errors.strip(), "status": code}


def _converse(process: subprocess.Popen[str], lines: str) -> str:
    """A server drops the requests that are still open when its input ends, so each answer is waited for."""
    assert process.stdin and process.stdout  # noqa: PT018
    answers = []
    with contextlib.suppress(BrokenPipeError):
        for line in lines.splitlines(keepends=True):
            os.write(process.stdin.fileno(), line.encode())
            if '"id"' in line:
                answers.append(next((answer for answer in process.stdout if answer.startswith("{")), ""))
    return "".join(answers)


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


def registered_server(path: str) -> dict[str, Any]:
    """What the client's .claude.json says of memvet's server. The rest is account data, and stays on the host."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            saved = json.load(file)
        off = [
            root for root, each in saved.get("projects", {}).items() if "memvet" in each.get("disabledMcpServers", ())
        ]
        return {"entry": saved.get("mcpServers", {}).get("memvet"), "disabled_in": off}
    except (OSError, ValueError, AttributeError, TypeError):
        return {"entry": None, "disabled_in": []}
