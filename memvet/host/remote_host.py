"""A host that answers through one long-lived python3, at the far end of any command that passes its input on."""

import contextlib
import json
import math
import os
import signal
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from memvet import probe
from memvet.errors import CannotCheck
from memvet.host import Host

# The same for every host and request, and plain enough for any login shell. All else travels on standard input.
START = "python3 -I -S -B -X utf8 -c 'import json,sys;exec(json.loads(input()))'"

_MARK = "memvet-reply:"
_ERRORS = {error.__name__: error for error in (OSError, ValueError, RuntimeError)}
_GRACE_SECONDS = 2
_PROGRAM = """\
import sys
if sys.version_info < (3, 8):
    sys.exit("python3 is version %d.%d there, and memvet needs 3.8 or newer" % sys.version_info[:2])
exec({server!r})
serve({sources!r}, {mark!r}, {patience!r})
"""


class RemoteHost(Host):
    """Connects on the first question. After a failure, every question fails at once with the same cause."""

    def __init__(self, name: str, command: list[str], timeout: float) -> None:
        self.name = name
        self.command = command
        self._timeout = timeout
        self._connection: _Connection | None = None
        self._failure = ""
        self._turn = threading.Lock()

    def call[**P, T](self, question: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        reply = self._ask([question.__module__, question.__name__, args, kwargs])
        if "raise" in reply:
            raise _ERRORS[reply["raise"]](*reply["args"])
        value: T = reply["value"]
        return value

    def close(self) -> None:
        self._failure = self._failure or f"{self.name} has been disconnected"
        if self._connection and self._turn.locked():
            self._connection.abort()  # after Ctrl-C, a thread may still be waiting for an answer
        with self._turn:
            if self._connection:
                self._connection.close()

    def _ask(self, request: object) -> dict[str, Any]:
        with self._turn:
            if self._failure:
                raise CannotCheck(self._failure)
            try:
                if not self._connection:
                    self._connection = _Connection(self.command, self._timeout)
                    self._connection.exchange(_program(math.ceil(self._timeout) + _GRACE_SECONDS))
                return self._connection.exchange(request)
            except CannotCheck as error:
                self._failure = f"{self.name} {error}"
                if self._connection:
                    self._connection.close()
                raise CannotCheck(self._failure) from None


class _Connection:
    """A running command, with a socket as its standard input and output, since sockets have timeouts."""

    def __init__(self, command: list[str], timeout: float) -> None:
        self._timeout = timeout
        self._socket, theirs = socket.socketpair()
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115 (open until `close`)
        try:
            # In a session of its own, nothing has a terminal on which to ask for a password.
            self._process = subprocess.Popen(
                command, stdin=theirs.fileno(), stdout=theirs.fileno(), stderr=self._stderr, start_new_session=True
            )
        except OSError as error:
            self._socket.close()
            self._stderr.close()
            raise CannotCheck(f"needs {command[0]}, which cannot be run here: {error.strerror}") from None
        finally:
            theirs.close()

    def exchange(self, request: object) -> dict[str, Any]:
        line = json.dumps(request).encode() + b"\n"
        deadline = time.monotonic() + self._timeout
        try:
            self._socket.settimeout(self._timeout)
            self._socket.sendall(line)
            reply = self._next_reply(deadline)
        except TimeoutError:
            self.abort()
            raise CannotCheck(f"did not answer within {self._timeout:g} seconds (see --host-timeout)") from None
        except OSError, EOFError:
            raise CannotCheck(self._why_it_ended()) from None
        with contextlib.suppress(ValueError):
            if isinstance(parsed := json.loads(reply), dict):
                return parsed
        raise CannotCheck("sent a garbled reply: something that the login starts keeps writing to its output")

    def close(self) -> None:
        """The server ends when its input does."""
        self._socket.close()
        self._wait()
        self._stderr.close()

    def abort(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        if self._process.poll() is None:
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)  # the group has ssh's proxy commands too

    def _next_reply(self, deadline: float) -> bytes:
        received = bytearray()
        while (left := deadline - time.monotonic()) > 0:
            self._socket.settimeout(left)
            if not (chunk := self._socket.recv(1 << 20)):
                raise EOFError
            received += chunk
            if b"\n" in chunk:
                *lines, received = received.split(b"\n")
                for line in lines:
                    if line.startswith(_MARK.encode()):
                        return bytes(line[len(_MARK) :])
        raise TimeoutError

    def _why_it_ended(self) -> str:
        status = self._wait()
        self._stderr.seek(0)
        said = " ".join(self._stderr.read().decode(errors="replace").strip().splitlines()[-3:])[-400:]
        if status == 127 and "python3" in said:
            return f"has no python3 on its PATH: {said}"
        return f"cannot be reached: {said or f'the connection ended with status {status}'}"

    def _wait(self) -> int:
        try:
            return self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            self.abort()
            return self._process.wait()


@cache
def _program(patience: int) -> str:
    """The server and the whole probe, as one piece of Python."""
    modules = Path(probe.__file__).parent.glob("[!_]*.py")
    sources = {f"{probe.__name__}.{path.stem}": path.read_text("utf-8") for path in modules}
    server = Path(__file__).with_name("remote_server.py").read_text("utf-8")
    packages = {"memvet": "", probe.__name__: ""}
    return _PROGRAM.format(server=server, sources=packages | sources, mark=_MARK, patience=patience)
