"""Bring the weekly lint's result to somebody, and stand in for a scheduler that is not running."""

import os
import time
from datetime import date, timedelta
from pathlib import Path

from memvet.display import displayable, plural
from memvet.hooks.event import is_attended
from memvet.hooks.harness import Harness
from memvet.hooks.state import DAY, changing_state
from memvet.memory.last_run import load_last_run
from memvet.probe.files import names_in
from memvet.probe.memory import REPORTS


def news(harness: Harness) -> list[str]:
    """One line on the last run's new findings, until a person has been there to see it."""
    run = load_last_run(Path(harness.memory_dir))
    if not run.get("new") and not run.get("broken"):
        return []
    with changing_state(harness) as state:
        stamp = f"{run['date']} {run.get('new')} {run.get('broken')}"
        if state.announced_run == stamp:
            return []
        if is_attended():
            state.announced_run = stamp
    outcome = "could not finish" if run.get("broken") else f"has {plural(run['new'], 'new finding')}"
    return [displayable(f"The weekly memory lint {outcome}: {harness.memory_dir}/{REPORTS}/{run['date']}.md")]


def start_if_overdue(harness: Harness) -> None:
    """Sessions that start together start one lint. One that leaves no report is tried again a day later."""
    today = date.today()
    this_week = {str(today - timedelta(days)) for days in range(8)}
    names = names_in(os.path.join(harness.memory_dir, REPORTS))
    if harness.is_rehearsal or any(name[:10] in this_week for name in names):
        return
    with changing_state(harness) as state:
        if abs(time.time() - state.lint_started) < DAY:
            return
        state.lint_started = time.time()
    _start_detached(os.path.join(harness.claude_dir, "skills/memory-lint/run.sh"))


def _start_detached(program: str) -> None:
    from subprocess import DEVNULL, Popen

    # The client waits until a hook's output is closed, and ends the hook's process group when it exits.
    lint = Popen([program], stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, cwd="/", start_new_session=True)
    os.setpriority(os.PRIO_PROCESS, lint.pid, max(10, os.nice(0)))
