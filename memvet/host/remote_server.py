"""The far end of a connection. It is sent as source and never imported, so it keeps to Python 3.8's standard library.

A request is one line of JSON. A reply is one line of JSON after a mark, which tells it from what a login prints.
"""

from __future__ import annotations

import importlib
import json
import os
import signal
import sys
import traceback
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class SentModules:
    """Imports modules from the sources that came down the connection, so that nothing is written to the disk."""

    def __init__(self, sources: dict[str, str]) -> None:
        self.sources = sources

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        loader: Any = self  # importlib.abc would slow the start, only to be inherited from
        return ModuleSpec(name, loader, is_package=True) if name in self.sources else None

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave it to Python."""

    def exec_module(self, module: ModuleType) -> None:
        exec(compile(self.sources[module.__name__], f"<{module.__name__}>", "exec"), vars(module))


def answer(module: str, function: str, args: list[Any], kwargs: dict[str, Any]) -> str:
    try:
        return json.dumps({"value": getattr(importlib.import_module(module), function)(*args, **kwargs)})
    except OSError as error:
        details = [error.errno, error.strerror, error.filename] if error.errno else [str(error)]
        return json.dumps({"raise": "OSError", "args": details}, default=os.fsdecode)
    except ValueError as error:
        return json.dumps({"raise": "ValueError", "args": [str(error)]})
    except Exception:
        return json.dumps({"raise": "RuntimeError", "args": [traceback.format_exc()]})


def serve(sources: dict[str, str], mark: str, patience: int) -> None:
    sys.meta_path.insert(0, SentModules(sources))
    with os.fdopen(os.dup(0), "rb") as requests, os.fdopen(os.dup(1), "w") as replies:
        # A program that a probe starts must not read the next request, nor write into a reply.
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)

        print(f"\n{mark}{{}}", file=replies, flush=True)
        for request in requests:
            signal.alarm(patience)  # a probe that is stuck ends itself, soon after the caller has given up
            reply = answer(*json.loads(request))
            signal.alarm(0)
            print(f"\n{mark}{reply}", file=replies, flush=True)
