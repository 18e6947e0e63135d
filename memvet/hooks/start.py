"""The SessionStart hook: the flush prompt, the notices, and an overdue weekly lint.

A part that fails is logged, and the others still arrive. The indexes come from `indexes.py`.
"""

import os
import time
from datetime import date, timedelta
from pathlib import Path

from memvet.display import displayable, plural, with_tilde
from memvet.edit import waiting
from memvet.hooks.client import project_of
from memvet.hooks.event import Event, Harness, is_attended, reply
from memvet.hooks.flush import after_start
from memvet.hooks.register import register
from memvet.hooks.state import DAY, changing_state
from memvet.memory.own_files import load_last_run
from memvet.probe.adoption import earlier_folders
from memvet.probe.files import names_in
from memvet.probe.memory import REPORTS, is_memory
from memvet.probe.projects import Project, is_same


def news(harness: Harness) -> list[str]:
    """A notice of the last weekly run's new findings. It is repeated until a session with a person has shown it."""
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
    """Start the weekly lint if it has left no report for a week, but no more than once a day."""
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


def at_start(harness: Harness, event: Event) -> str:
    flush, notices = "", []
    with harness.errors_logged():
        flush = after_start(harness, event)
    project = project_of(harness, event.start_dir)
    if event.source != "compact" and not project.opted_out_by:
        with harness.errors_logged():
            notices += _left_behind(harness, project)
        with harness.errors_logged():
            notices += news(harness)
        with harness.errors_logged():
            notices += _waiting_notes(harness, event, project)
        with harness.errors_logged():
            start_if_overdue(harness)
    return reply("SessionStart", "\n\n".join(filter(None, (flush, *notices))), "\n".join(notices))


def _start_detached(program: str) -> None:
    from subprocess import DEVNULL, Popen

    # The client waits until a hook's output is closed, and ends the hook's process group when it exits.
    lint = Popen([program], stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, cwd="/", start_new_session=True)
    os.setpriority(os.PRIO_PROCESS, lint.pid, max(10, os.nice(0)))


def _left_behind(harness: Harness, project: Project) -> list[str]:
    if not harness.is_rehearsal:
        register(harness.state_dir, [project.root])
    if project.is_pooled or not (earlier := earlier_folders(project, harness.claude_dir, harness.state_dir)):
        return []
    count = sum(is_memory(path) for each in earlier for path in each.files)
    what = plural(count, "memory", "memories") if count else "an index"
    where = with_tilde(earlier[0].folder, harness.home) + (" and elsewhere" if earlier[1:] else "")
    adopt = f"{harness.command('memvet')} adopt"
    return [displayable(f"This repository's memory was left behind in {where} ({what}). To bring it over: {adopt}")]


def _waiting_notes(harness: Harness, event: Event, project: Project) -> list[str]:
    """A notice with only the number of notes, since their text cannot be trusted until the owner has reviewed it."""
    folders = [harness.memory_dir] + [project.folder] * (not is_same(project.folder, harness.memory_dir))
    count = sum(waiting.count(folder, [event.start_dir]) for folder in folders)
    notes = plural(count, "note from another agent waits", "notes from other agents wait")
    return [f"Memory inbox: {notes} for review: {harness.command('memvet')} inbox"] if count else []
