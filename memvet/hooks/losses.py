"""Record the memory folders' versions, and say at once when something has been lost. Each loss is told once.

At the end of a turn nothing has usually changed, and finding that out imports no more than `zlib`.
"""

import fcntl
import json
import os
from contextlib import suppress
from zlib import crc32

from memvet.atomic import replacing
from memvet.hooks.event import Event, Harness, is_attended

TYPE_CHECKING = False  # `typing` is too slow to import after every turn
if TYPE_CHECKING:
    from memvet.probe.projects import Project
    from memvet.probe.versions import Loss

RULE = "lost-memory"
_MAX_NAMED = 5
_MAX_STATS = 1000  # in a larger folder, the end of a turn notices only new and missing files, and changes to indexes


def at_start(harness: Harness, event: Event, project: Project) -> list[str]:
    from memvet.edit.versions import forget
    from memvet.probe.projects import is_same

    is_its_own = not project.is_pooled and not is_same(project.folder, harness.memory_dir)
    if project.opted_out_by and is_its_own and not harness.is_rehearsal:
        forget(harness.state_dir, project.folder)
    return after_write(harness, event, project)


def after_write(harness: Harness, event: Event, project: Project) -> list[str]:
    if project.opted_out_by or harness.is_rehearsal or not harness.keeps_state:
        return []
    folders = list(dict.fromkeys(map(os.path.realpath, (project.folder, harness.memory_dir))))
    stamps = {folder: _stamp(folder, event) for folder in folders}  # first, so that a later change is noticed
    lines = [line for folder in folders for line in _news(harness, event, folder)]
    os.makedirs(os.path.dirname(_stamps_file(harness, event)), 0o700, exist_ok=True)
    with replacing(_stamps_file(harness, event)) as draft, open(draft, "w") as file:
        json.dump(stamps, file)
    return lines


def after_turn(harness: Harness, event: Event) -> list[str]:
    with suppress(OSError, ValueError, AttributeError), open(_stamps_file(harness, event), "rb") as file:
        if all(_stamp(folder, event) == stamp for folder, stamp in json.load(file).items()):
            return []
    from memvet.hooks.client import project_of

    return after_write(harness, event, project_of(harness, event.start_dir))


def _stamps_file(harness: Harness, event: Event) -> str:
    """It names the folders too, which spares reading the project's settings."""
    return os.path.join(harness.state_dir, "versions", f"{crc32(os.fsencode(event.session_id)):08x}.json")


def _stamp(folder: str, event: Event) -> str:
    """Changes with the folder. It also differs for a person, who has not seen what a script was told."""
    parts: list[object] = []
    with suppress(OSError):
        names = os.listdir(folder)
        watched = names if len(names) <= _MAX_STATS else [name for name in names if name.startswith("MEMORY")]
        for info in map(os.lstat, [folder, *(f"{folder}/{name}" for name in watched)]):
            parts += (info.st_size, info.st_ctime_ns)
    return f"{crc32(repr(parts).encode())} {_is_seen(event)}"


def _is_seen(event: Event) -> bool:
    return is_attended() and not event.agent_id


def _news(harness: Harness, event: Event, folder: str) -> list[str]:
    from memvet.edit.versions import record

    losses = [] if _is_being_changed(folder) else record(harness.state_dir, folder, mark_told=_is_seen(event))
    return _told(harness, folder, losses) if losses else []


def _is_being_changed(folder: str) -> bool:
    """Halfway through one of memvet's own changes, a file can seem lost. That command records the folder itself."""
    with suppress(FileNotFoundError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        finally:
            os.close(descriptor)
    return False


def _told(harness: Harness, folder: str, losses: list[Loss]) -> list[str]:
    from pathlib import Path

    from memvet.display import displayable, with_tilde
    from memvet.engine.results import finding_id
    from memvet.memory.own_files import ACKS, load_config, read_acks

    if RULE in load_config([Path(harness.memory_dir), Path(folder)]).ignore:
        return []
    accepted, _ = read_acks(Path(folder, ACKS))
    losses = [loss for loss in losses if finding_id(RULE, loss.path, loss.mark) not in accepted]
    named = "; ".join(f"{loss.path} {loss.what}" for loss in losses[:_MAX_NAMED])
    more = f"; and {len(losses) - _MAX_NAMED:,} more" if losses[_MAX_NAMED:] else ""
    remedy = f"If that was not meant, restore it: {harness.command('memvet')} fix --select={RULE}"
    return [displayable(f"Memory was lost in {with_tilde(folder, harness.home)}: {named}{more}. {remedy}")] * bool(
        losses
    )
