"""After the model writes a file in a memory folder: claim it, and say at once what is wrong with it."""

import os

from memvet.hooks.event import Event, Harness, reply

TYPE_CHECKING = False  # `typing` is too slow to import after every edit
if TYPE_CHECKING:
    from memvet.probe.projects import Project

_MAX_FINDINGS = 12
_MAX_LINE = 700


def after_write(harness: Harness, event: Event) -> str:
    if not (written := (event.tool_input or {}).get("file_path")):
        return ""
    written = os.path.join(event.cwd, written)
    # Most edits are of code, and are done with before any settings are read.
    if not (written.endswith(".md") or inside(harness.memory_dir, written) or inside(harness.claude_dir, written)):
        return ""
    from memvet.hooks.client import project_of

    project = project_of(harness, event.start_dir)
    shared_path = inside(harness.memory_dir, written)
    path = shared_path or inside(project.folder, written)
    if path is None or project.opted_out_by:
        return ""
    from memvet.edit.claims import claim
    from memvet.hooks import losses
    from memvet.probe.memory import is_index, is_memory

    if not harness.is_rehearsal:
        claim(harness.state_dir, harness.memory_dir if shared_path else project.folder, event.session_id, [path])
    lost, findings = "", ""
    with harness.errors_logged():
        lost = "\n".join(losses.after_write(harness, event, project))
    with harness.errors_logged():
        if is_memory(path) or is_index(path):
            findings = _findings(harness, None if shared_path else project, path)
    return reply("PostToolUse", "\n\n".join(filter(None, (lost, findings))), lost)


def inside(folder: str, path: str) -> str | None:
    """The path relative to the folder, or None if it is outside. Either of the two may be reached by a symlink."""
    for resolve in (os.path.abspath, os.path.realpath):
        prefix, resolved = os.path.join(resolve(folder), ""), resolve(path)
        if resolved.startswith(prefix):
            return resolved.removeprefix(prefix)
    return None


def _findings(harness: Harness, project: Project | None, path: str) -> str:
    from memvet.engine.evaluate import findings_on_write
    from memvet.host.places import Where

    where = Where(harness.home, harness.claude_dir, memory_dir=harness.memory_dir)
    findings = [finding for finding in findings_on_write(where, project, [path]) if finding.fails]
    if not findings:
        return ""
    lines = [f"- {one.location} [{one.rule}] {one.message}. {one.fix}"[:_MAX_LINE] for one in findings[:_MAX_FINDINGS]]
    if len(findings) > _MAX_FINDINGS:
        lines.append(f"- and {len(findings) - _MAX_FINDINGS} more: {harness.command('memvet')} lint")
    folder = project.folder if project else harness.memory_dir
    return "\n".join([f"[memory check] Put this right in {folder}/ before you go on:", *lines])
