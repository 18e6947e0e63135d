"""The real Claude Code and Codex, as scripts/components/clients installs them."""

from contextlib import ExitStack, contextmanager

from tests.support.components import missing
from tests.support.network import loopback_only
from tests.support.processes import ROOT

BIN = ROOT / ".integration/clients/node_modules/.bin"


@contextmanager
def offline_client(name):
    """The path of `claude` or `codex`. Start the stand-in API inside the block: only its loopback can be reached."""
    if not (BIN / name).exists():
        missing(f"{name} is not installed; run scripts/components/clients")
    with ExitStack() as stack:
        try:
            stack.enter_context(loopback_only())
        except OSError as error:
            missing(f"a network namespace needs root on Linux ({error})")
        yield BIN / name
