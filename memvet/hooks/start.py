"""The SessionStart hook: the flush prompt, the notices, and an overdue weekly lint.

A part that fails is logged, and the others still arrive. The indexes come from `indexes.py`.
"""

import os
import time
from datetime import date, timedelta
from pathlib import Path

from memvet.display import displayable, plural, with_tilde
from memvet.edit import waiting
from memvet.hooks import losses
from memvet.hooks.client import project_of, start_detached
from memvet.hooks.event import Event, Harness, is_attended, is_script, reply
from memvet.hooks.flush import FLUSHES_ARE_ON, after_start
from memvet.hooks.health import install_news, new_error, why_stopped
from memvet.hooks.recall import begin_session
from memvet.hooks.register import register
from memvet.hooks.state import DAY, changing_state
from memvet.memory.last_run import load_last_run
from memvet.probe.adoption import earlier_folders
from memvet.probe.files import names_in
from memvet.probe.memory import REPORTS, is_memory
from memvet.probe.projects import Project, is_same


def news(harness: Harness) -> list[str]:
    """A notice of the last weekly run's new findings. It is repeated until a session with a person has shown it."""
    run = load_last_run(Path(harness.state_dir), Path(harness.memory_dir))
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
    start_detached(os.path.join(harness.claude_dir, "skills/memory-lint/run.sh"))


def at_start(harness: Harness, event: Event) -> str:
    project = project_of(harness, event.start_dir)
    if not project.opted_out_by and (stopped := why_stopped(harness)):
        return reply("SessionStart", "", stopped)
    for_model, for_person, notices = [], [], []
    with harness.errors_logged():
        flush, handed_over = after_start(harness, event)
        # The rules tell the model to wait for a flush only after this sentence, so any failure leaves it saving.
        is_flushed = harness.keeps_state and not (project.opted_out_by or is_script() or event.agent_id)
        for_model += [flush, FLUSHES_ARE_ON if is_flushed else ""]
        for_person += [handed_over]
    with harness.errors_logged():
        notices += losses.at_start(harness, event, project)
    with harness.errors_logged():
        begin_session(harness, event)
    if event.source != "compact" and not project.opted_out_by:
        with harness.errors_logged():
            notices += _left_behind(harness, project)
        with harness.errors_logged():
            notices += news(harness)
        with harness.errors_logged():
            notices += _waiting_notes(harness, event, project)
        with harness.errors_logged():
            start_if_overdue(harness)
        with harness.errors_logged():
            for_person += [install_news(harness) or new_error(harness)]
    return reply(
        "SessionStart", "\n\n".join(filter(None, for_model + notices)), "\n".join(filter(None, for_person + notices))
    )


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
    count = sum(waiting.count(folder, event.start_dir) for folder in folders)
    notes = plural(count, "note from another agent waits", "notes from other agents wait")
    return [f"Memory inbox: {notes} for review: {harness.command('memvet')} inbox"] if count else []
