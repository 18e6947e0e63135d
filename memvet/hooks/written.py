"""After the model writes a file in the memory folder: claim it, and say at once what is wrong with it."""

import os

from memvet.hooks.event import Event, reply
from memvet.hooks.harness import Harness

_MAX_FINDINGS = 12
_MAX_LINE = 700


def after_write(harness: Harness, event: Event) -> str:
    written = (event.tool_input or {}).get("file_path")
    path = _inside(harness.memory_dir, os.path.join(event.cwd, written)) if written else None
    if path is None:
        return ""
    from memvet.probe.memory import is_index, is_memory
    from memvet.sharing.claims import claim

    if not harness.is_rehearsal:
        claim(harness.state_dir, harness.memory_dir, event.session_id, [path])
    return reply("PostToolUse", _findings(harness, path)) if is_memory(path) or is_index(path) else ""


def _inside(folder: str, path: str) -> str | None:
    """Relative to the folder. The folder may be reached through a symlink, and a memory may be one."""
    for resolve in (os.path.abspath, os.path.realpath):
        prefix, resolved = os.path.join(resolve(folder), ""), resolve(path)
        if resolved.startswith(prefix):
            return resolved.removeprefix(prefix)
    return None


def _findings(harness: Harness, path: str) -> str:
    from memvet.engine.evaluate import findings_on_write
    from memvet.host.places import Where

    where = Where(harness.home, harness.claude_dir, memory_dir=harness.memory_dir)
    findings = [finding for finding in findings_on_write(where, [path]) if finding.fails]
    if not findings:
        return ""
    lines = [f"- {one.location} [{one.rule}] {one.message}. {one.fix}"[:_MAX_LINE] for one in findings[:_MAX_FINDINGS]]
    if len(findings) > _MAX_FINDINGS:
        lines.append(f"- and {len(findings) - _MAX_FINDINGS} more: {harness.command('memvet')} lint")
    return "\n".join([f"[memory check] Put this right in {harness.memory_dir}/ before you go on:", *lines])
