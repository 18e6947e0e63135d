"""testinfra's host for a target. Its commands travel over memvet's one connection, with the same time limit."""

from collections.abc import Callable
from typing import Any

import testinfra.host  # type: ignore[import-untyped]
from testinfra.backend.base import BaseBackend  # type: ignore[import-untyped]

from memvet.host import Host
from memvet.probe.system import run_command


class TestinfraHost(testinfra.host.Host, Host):  # type: ignore[misc]
    __test__ = False

    def __init__(self, connection: Host) -> None:
        self.name, self._connection = connection.name, connection
        super().__init__(_Backend(connection))
        self.backend.set_host(self)

    def call[**P, T](self, question: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._connection.call(question, *args, **kwargs)


class _Backend(BaseBackend):  # type: ignore[misc]
    """The connection has already gone through any `sudo` that its address asks for, so this adds none."""

    def __init__(self, connection: Host) -> None:
        self._connection, self._original = connection, connection.backend
        self.NAME = self._original.NAME if self._original else "local"
        self.HAS_RUN_ANSIBLE = self.NAME == "ansible"
        super().__init__(self._original.hostname if self._original else "local")

    def run(self, command: str, *args: str, **kwargs: Any) -> Any:
        command = self.get_command(command, *args)
        status, output, errors = self._connection.call(run_command, command)
        return self.result(status, *(text.encode("utf-8", "surrogateescape") for text in (command, output, errors)))

    def __getattr__(self, name: str) -> Any:
        """`host.ansible` needs the inventory's own backend."""
        return getattr(self._original, name)
