"""Measure whole processes."""

import os
import re
import statistics
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple


class Job(NamedTuple):
    command: Sequence[object]  # `{n}` in it stands for the round
    stdin: str = ""
    before: Sequence[Sequence[object]] = ()  # commands that set the scene for each run, untimed


def measure(jobs: dict[str, Job], home: Path, rounds: int) -> dict[str, float]:
    """Medians of wall time. The jobs take turns, so that a busy moment costs them all alike."""
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for round in range(rounds):
        for name, job in jobs.items():
            for step in job.before:
                run_once(Job(step), home, round)
            seconds[name].append(run_once(job, home, round))
    return {name: statistics.median(runs) for name, runs in seconds.items()}


def run_once(job: Job, home: Path, round: int = 0) -> float:
    started = time.perf_counter()
    done = subprocess.run(input=job.stdin, capture_output=True, text=True, **_launch(job, home, round))
    seconds = time.perf_counter() - started
    if done.returncode not in (0, 1):  # a run that gave up early would look fast
        raise SystemExit(f"{done.args} exited with {done.returncode}:\n{(done.stdout + done.stderr)[-2000:]}")
    return seconds


def peak_megabytes(job: Job, home: Path) -> float:
    """Of the job and all that it starts, git included, with shared pages counted once. Linux only."""
    peak = 0
    with subprocess.Popen(stdout=subprocess.DEVNULL, process_group=0, **_launch(job, home)) as process:
        while process.poll() is None:
            peak = max(peak, sum(_kilobytes(entry, process.pid) for entry in Path("/proc").glob("[0-9]*")))
            time.sleep(0.01)
    return peak / 1024


def _kilobytes(process: Path, group: int) -> int:
    with suppress(OSError):  # it has just ended
        if os.getpgid(int(process.name)) == group:
            return sum(map(int, re.findall(r"(?m)^Pss: +(\d+)", (process / "smaps_rollup").read_text())))
    return 0


def _launch(job: Job, home: Path, round: int = 0) -> dict[str, Any]:
    env = {"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
    return {"args": [str(part).replace("{n}", str(round)) for part in job.command], "env": env, "cwd": home}
