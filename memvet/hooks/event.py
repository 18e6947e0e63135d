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

_LOG_LINES = 100
_LOG_LINE_LENGTH = 500

MAX_CONTEXT = 10_000  # of a longer answer, the model gets only a preview
_PATIENCE = 2  # seconds; run by hand, a hook may inherit a pipe that nobody will ever write to or close


class Harness:
    def __init__(self, home: str, claude_dir: str, memory_dir: str, state_dir: str, hook: str) -> None:
        self.home = home
        self.claude_dir = claude_dir
        self.memory_dir = memory_dir  # the shared one
        self.state_dir = state_dir
        self.hook = hook
        self.is_rehearsal = os.environ.get("MEMVET_CHECK") == "1"  # `memvet verify`: write nothing, start nothing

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
            if not self.is_rehearsal:
                with suppress(OSError):
                    self._log(line[:_LOG_LINE_LENGTH])

    def _log(self, line: str) -> None:
        os.makedirs(self.state_dir, 0o700, exist_ok=True)
        with open(os.path.join(self.state_dir, "hook-errors.log"), "a+b") as log:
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
    stop_hook_active: bool = False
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


def is_attended() -> bool:
    """False under `claude -p` and the SDKs, where a program takes the model's last message for the answer."""
    is_scripted = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk-")
    return not is_scripted and os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"


def reply(event_name: str, for_model: str, for_person: str = "") -> str:
    if not for_model:
        return ""
    context = {"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": for_model}}
    return json.dumps({**context, "systemMessage": for_person} if for_person else context)
