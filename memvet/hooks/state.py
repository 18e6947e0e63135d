"""What the hooks remember between events: one small file, changed under a lock and replaced whole."""

import fcntl
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import SimpleNamespace

from memvet.atomic import replacing
from memvet.hooks.event import Harness

DAY = 24 * 60 * 60
MAX_SESSIONS = 200
_MAX_AGE = 30 * DAY  # after which the client, too, has deleted the transcript


class Session(SimpleNamespace):
    start_dir: str = ""
    folder: str = ""  # its project's memory
    is_opted_out: bool = False
    # Turns are handed over only within one repository at one path.
    workplace: str = ""
    clone: str = ""
    remotes: list[str] | None = None
    config_stamp: str = ""  # changes whenever a memvet.toml does
    flush_every_turns: int = 0  # cached, because parsing memvet.toml is too slow for every Stop
    transcript: str = ""
    attended: bool = True
    pid: int = 0  # the client's
    seen: float = 0.0
    ended: bool = False
    turns: int = 0  # since the last flush
    flushed_to: int = 0  # where those turns start in the transcript
    compacted_at: int | None = None  # the transcript's size at a compaction that has not been flushed yet
    is_asked: bool = False  # the model has been given a flush prompt, and has not finished that turn
    asked_to: int | None = None  # where that flush ends in the transcript; None if it is only of inherited turns
    is_in_turn: bool = False  # a prompt has come, and no Stop since
    hears_prompts: bool = False  # the UserPromptSubmit hook runs in this session
    heir: str = ""  # the session that has been offered this one's turns

    def shares_project_with(self, other: Session) -> bool:
        """A folder can be emptied and used for another repository, so its path is not enough."""
        is_one_repository = self.clone == other.clone or not set(self.remotes or ()).isdisjoint(other.remotes or ())
        return self.workplace == other.workplace and is_one_repository

    @property
    def worth(self) -> tuple[bool, float]:
        """The order in which sessions are kept: a person's before any script's, and then the most recent."""
        return self.attended, self.seen

    @property
    def is_over(self) -> bool:
        """A killed client sends no SessionEnd and its pid may be reused, so a day of silence also counts as the end."""
        return self.ended or time.time() - self.seen > DAY or (self.pid > 0 and not _is_running(self.pid))


class State(SimpleNamespace):
    sessions: dict[str, Session]
    lint_started: float = 0.0
    announced_run: str = ""
    announced_error: str = ""


@contextmanager
def changing_state(harness: Harness) -> Iterator[State]:
    path = os.path.join(harness.state_dir, "hooks.json")
    if not harness.keeps_state:
        yield _load(path, harness)
        return
    os.makedirs(harness.state_dir, 0o700, exist_ok=True)
    with open(f"{path}.lock", "wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        state = _load(path, harness)
        yield state
        save(path, vars(state) | {"sessions": _kept(state.sessions)})


def save(path: str, value: object) -> None:
    """Replace a state file, readable only by the user. The caller holds the lock."""
    with replacing(path, f"{path}.new") as draft, open(os.open(draft, os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
        file.write(json.dumps(value, default=vars))


def _load(path: str, harness: Harness) -> State:
    """Read the state. A damaged file is logged and replaced, which loses only some turn counts."""
    with harness.errors_logged(), suppress(FileNotFoundError), open(path, "rb") as file:
        saved = json.load(file)
        return State(**saved | {"sessions": {id: Session(**fields) for id, fields in saved["sessions"].items()}})
    return State(sessions={})


def _kept(sessions: dict[str, Session]) -> dict[str, Session]:
    oldest = time.time() - _MAX_AGE
    useful = [(id, one) for id, one in sessions.items() if one.seen > oldest and (one.turns or not one.ended)]
    return dict(sorted(useful, key=lambda pair: pair[1].worth)[-MAX_SESSIONS:])


def _is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True
