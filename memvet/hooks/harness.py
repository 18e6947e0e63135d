"""The install that a hook works for, and the log that takes the hook's errors."""

import fcntl
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_LOG_LINES = 100
_LOG_LINE_LENGTH = 500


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
        """A session of another CLAUDE_CONFIG_DIR that starts in the home takes ~/.claude for the project's settings."""
        in_use = os.environ.get("CLAUDE_CONFIG_DIR")
        return bool(in_use) and os.path.realpath(in_use or "") != os.path.realpath(self.claude_dir)

    def command(self, name: str) -> str:
        """One of memvet's launchers, spelt as the allow rule spells it."""
        from shlex import quote

        return quote(os.path.join(self.claude_dir, "memvet", name))

    @contextmanager
    def errors_logged(self) -> Iterator[None]:
        """Carry on after the block, whatever goes wrong in it."""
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
