"""What a session is told as it starts, but for the indexes. A part that fails is logged, and the others arrive."""

from memvet.display import displayable, plural, with_tilde
from memvet.edit import waiting
from memvet.hooks import weekly
from memvet.hooks.client import project_of
from memvet.hooks.event import Event, reply
from memvet.hooks.flush import after_start
from memvet.hooks.harness import Harness
from memvet.hooks.register import register
from memvet.probe.adoption import earlier_folders
from memvet.probe.memory import is_memory
from memvet.probe.projects import Project, is_same


def at_start(harness: Harness, event: Event) -> str:
    flush, notices = "", []
    with harness.errors_logged():
        flush = after_start(harness, event)
    project = project_of(harness, event.start_dir)
    if event.source != "compact" and not project.opted_out_by:
        with harness.errors_logged():
            notices += _left_behind(harness, project)
        with harness.errors_logged():
            notices += weekly.news(harness)
        with harness.errors_logged():
            notices += _waiting_notes(harness, event, project)
        with harness.errors_logged():
            weekly.start_if_overdue(harness)
    return reply("SessionStart", "\n\n".join(filter(None, (flush, *notices))), "\n".join(notices))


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
    """Only their number: what another agent wrote is not to be trusted before the owner has seen it."""
    folders = [harness.memory_dir] + [project.folder] * (not is_same(project.folder, harness.memory_dir))
    count = sum(waiting.count(folder, [event.start_dir]) for folder in folders)
    notes = plural(count, "note from another agent waits", "notes from other agents wait")
    return [f"Memory inbox: {notes} for review: {harness.command('memvet')} inbox"] if count else []
