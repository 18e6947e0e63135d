"""What every hook needs: the install that it serves, the client's event, and ways to answer and to log an error."""

import fcntl
import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from select import select
from types import SimpleNamespace

ERROR_LOG = "hook-errors.log"
_LOG_LINES = 100
_LOG_LINE_LENGTH = 500

MAX_CONTEXT = 10_000  # of a longer answer, the model gets only a preview
_PATIENCE = 2  # seconds; run by hand, a hook may inherit a pipe that nobody will ever write to or close


class Harness:
    def __init__(self, home: str, claude_dir: str, memory_dir: str, state_dir: str, hook: str) -> None:
        self.home = home
        self.claude_dir = claude_dir
        self.memory_dir = memory_dir  # the shared one
        self.hook = hook
        # A rehearsal starts nothing. It keeps its state in a throw-away folder, or with MEMVET_CHECK=1 nowhere.
        self.state_dir = os.environ.get("MEMVET_REHEARSAL") or state_dir
        self.keeps_state = os.environ.get("MEMVET_CHECK") != "1"
        self.is_rehearsal = self.state_dir != state_dir or not self.keeps_state

    @property
    def serves_another_account(self) -> bool:
        """Whether the session uses another CLAUDE_CONFIG_DIR.

        Such a session runs these hooks when it starts in the home, because it takes ~/.claude for project settings.
        """
        in_use = os.environ.get("CLAUDE_CONFIG_DIR")
        return bool(in_use) and os.path.realpath(in_use or "") != os.path.realpath(self.claude_dir)

    def command(self, name: str) -> str:
        """One of memvet's launchers, spelt as the allow rule spells it."""
        from shlex import quote

        return quote(os.path.join(self.claude_dir, "memvet", name))

    @contextmanager
    def errors_logged(self) -> Iterator[None]:
        """Log any error in the block, and carry on after it."""
        try:
            yield
        except Exception as error:
            from memvet.display import displayable

            line = displayable(f"{time.strftime('%Y-%m-%dT%H:%M:%S')} {self.hook}: {type(error).__name__}: {error}")
            print(line, file=sys.stderr)
            if self.keeps_state:
                with suppress(OSError):
                    self._log(line[:_LOG_LINE_LENGTH])

    def _log(self, line: str) -> None:
        os.makedirs(self.state_dir, 0o700, exist_ok=True)
        with open(os.path.join(self.state_dir, ERROR_LOG), "a+b") as log:
            fcntl.flock(log, fcntl.LOCK_EX)
            log.seek(0)
            lines = [*log.read().splitlines(), line.encode()]
            log.truncate(0)
            log.write(b"\n".join(lines[-_LOG_LINES:]) + b"\n")


class Event(SimpleNamespace):
    """The keys of the client's event that memvet uses, with a default for each."""

    hook_event_name: str = ""
    session_id: str = ""
    agent_id: str = ""  # only inside a sub-agent
    agent_type: str = ""
    transcript_path: str = ""
    cwd: str = ""
    permission_mode: str = ""
    source: str = "startup"
    prompt: str = ""
    stop_hook_active: bool = False
    tool_name: str = ""
    tool_input: dict[str, str] | None = None

    @property
    def start_dir(self) -> str:
        """Where the session began, however often its shell has changed folder since."""
        return os.environ.get("CLAUDE_PROJECT_DIR") or self.cwd or os.getcwd()


def read_event(patience: float = _PATIENCE) -> Event:
    chunks = []
    while not os.isatty(0) and select([0], [], [], patience)[0] and (chunk := os.read(0, 1 << 20)):
        chunks.append(chunk)
    fields = json.loads(b"".join(chunks).strip() or b"{}")
    return Event(**{key: value for key, value in fields.items() if value is not None})


def is_script() -> bool:
    """Whether this is `claude -p`, whose caller takes the model's last message for the answer."""
    entrypoint = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "cli")
    return entrypoint == "sdk-cli" or (entrypoint == "cli" and not is_attended())


def is_attended() -> bool:
    """Whether a person is known to be there. Behind an SDK there may be an editor, or only a program."""
    is_sdk = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk-")
    return not is_sdk and os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"


def reply(event_name: str, for_model: str, for_person: str = "") -> str:
    answer: dict[str, object] = {}
    if for_model:
        answer["hookSpecificOutput"] = {"hookEventName": event_name, "additionalContext": for_model}
    if for_person:
        answer["systemMessage"] = for_person
    return json.dumps(answer) if answer else ""
