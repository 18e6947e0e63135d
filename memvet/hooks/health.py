"""Tell the person, in one line at the start of a session, what has stopped memory. The hook script covers Python."""

import json
import os
from tempfile import TemporaryFile

from memvet.display import displayable, with_tilde
from memvet.hooks.event import ERROR_LOG, Harness, is_attended
from memvet.hooks.state import changing_state
from memvet.probe.files import json_object, read

INSTALL_NEWS = "install-news.txt"  # the weekly run leaves it in the state folder
_SHOWN_ERROR = 160


def why_stopped(harness: Harness) -> str:
    """Why no flush could work in this session, with the remedy, or ""."""
    reinstall = f"Run `{harness.command('memvet')} install`"
    shared, state = (with_tilde(folder, harness.home) for folder in (harness.memory_dir, harness.state_dir))
    if not os.path.isdir(harness.memory_dir):
        cause = f"its shared memory folder, {shared}, is gone. {reinstall} to start it anew, or restore it."
    elif harness.keeps_state and not _can_write(harness.state_dir):
        cause = f"it cannot write its state folder, {state}. Make that a writable folder."
    elif not _is_stop_registered(harness):
        cause = f"settings.json has lost its Stop hook. {reinstall}."
    else:
        return ""
    return displayable(f"memvet's flushes are off, because {cause}")


def new_error(harness: Harness) -> str:
    """The last error that a hook has logged, until a session with a person has shown it."""
    log = read(os.path.join(harness.state_dir, ERROR_LOG))
    if not (last := log["text"].rstrip().rpartition("\n")[2] if log else ""):
        return ""
    with changing_state(harness) as state:
        if state.announced_error == last:
            return ""
        if is_attended():
            state.announced_error = last
    error = last.partition(" ")[2][:_SHOWN_ERROR]
    return displayable(f"One of memvet's hooks failed ({error}). Run `{harness.command('memvet')} verify`.")


def install_news(harness: Harness) -> str:
    """What the weekly run found wrong with the install, until a session with a person has shown it."""
    if not (news := read(path := os.path.join(harness.state_dir, INSTALL_NEWS))):
        return ""
    if is_attended() and harness.keeps_state:
        os.unlink(path)
    return displayable(f"{news['text']} Run `{harness.command('memvet')} verify`.")


def _can_write(folder: str) -> bool:
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
        with TemporaryFile(dir=folder, buffering=0) as file:
            return bool(file.write(b"x"))  # a full disk refuses only this
    except OSError:
        return False


def _is_stop_registered(harness: Harness) -> bool:
    """A file without memvet's SessionStart hook says nothing: the hooks are then registered somewhere else."""
    hooks = json_object(os.path.join(harness.claude_dir, "settings.json")).get("hooks")
    events = hooks.items() if isinstance(hooks, dict) else ()
    ours = {event for event, groups in events if "memory-flush-prompt.sh" in json.dumps(groups)}
    return "Stop" in ours or "SessionStart" not in ours
