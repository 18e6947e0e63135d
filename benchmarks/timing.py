"""Time whole processes."""

import os
import statistics
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple


class Job(NamedTuple):
    command: Sequence[object]
    stdin: str = ""
    before: Sequence[Sequence[object]] = ()  # commands that set the scene for each run, untimed


class Cost(NamedTuple):
    seconds: float  # wall time
    megabytes: float  # the peak of the largest process


def measure(jobs: dict[str, Job], home: Path, rounds: int) -> dict[str, Cost]:
    """Medians. The jobs take turns, so that a busy moment costs them all alike. `{n}` stands for the round."""
    costs: dict[str, list[Cost]] = {name: [] for name in jobs}
    for round in range(rounds):
        for name, job in jobs.items():
            for step in job.before:
                run_once(Job(step), home, round)
            costs[name].append(run_once(job, home, round))
    return {name: Cost(*map(statistics.median, zip(*runs, strict=True))) for name, runs in costs.items()}


def run_once(job: Job, home: Path, round: int = 0) -> Cost:
    command = [str(part).replace("{n}", str(round)) for part in job.command]
    env = {"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
    with TemporaryFile("w+") as stdin, TemporaryFile("w+") as output:
        print(job.stdin, end="", file=stdin, flush=True)
        stdin.seek(0)
        started = time.perf_counter()
        process = subprocess.Popen(command, stdin=stdin, stdout=output, stderr=output, env=env, cwd=home)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        if process.returncode not in (0, 1):  # a run that gave up early would look fast
            raise SystemExit(f"{' '.join(command)} exited with {process.returncode}:\n{output.read()[-2000:]}")
    return Cost(seconds, usage.ru_maxrss / 1024)
