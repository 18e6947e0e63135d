"""Put the probe's questions to a host, here or elsewhere."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Host:
    """This machine. Other hosts override `call`."""

    name = "local"

    def call(self, question: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a function of `memvet.probe` on the host. Each call is one round trip, so ask in batches."""
        return question(*args, **kwargs)

    def close(self) -> None:
        """Hang up, if there is anything to hang up."""


LOCAL = Host()
