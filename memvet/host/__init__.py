"""Put the probe's questions to a host, here or elsewhere."""

from collections.abc import Callable
from functools import cached_property
from typing import Any


class Host:
    """This machine. Other hosts override `call`."""

    name = "local"
    backend: Any = None  # testinfra's description of the way there, for a host that came from --hosts

    @cached_property
    def testinfra(self) -> Host:
        """This host as an instance of testinfra's `Host`. Importing that takes a tenth of a small lint."""
        from memvet.host.testinfra_host import TestinfraHost

        return TestinfraHost(self)

    def __getattr__(self, name: str) -> Any:
        """`host.file(...)`, `host.run(...)` and the rest of testinfra."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.testinfra, name)

    def call[**P, T](self, question: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a function of `memvet.probe` on the host. Each call is one round trip, so ask in batches."""
        return question(*args, **kwargs)

    def close(self) -> None:
        """Hang up, if there is anything to hang up."""


LOCAL = Host()
