"""The `memvet` command. Only the module of the command that was asked for is imported."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from memvet import __version__
from memvet.errors import guarded

_GROUPS = {
    "every day": {
        "status": "say whether memory is working here, and what to do if not",
        "lint": "check the memories, the index and the instructions",
        "fix": "show and apply the repairs that findings call for",
        "search": "find memories, best match first",
        "review": "list the memories to read again, and why, the most doubtful first",
    },
    "writing memories": {
        "new": "write a memory, with its index line and log entry",
        "supersede": "replace one memory with another, and archive the old one",
        "confirm": "record that memories still hold",
        "retire": "archive memories that nothing replaces",
        "move": "move a memory between a project and the shared memory",
        "history": "list, show or restore the earlier versions of memories",
        "adopt": "bring a left-behind or somebody else's memory folder into a project",
    },
    "triage": {
        "explain": "say what a rule checks and why, or list the rules",
        "ack": "silence a finding, with a reason",
        "weekly": "lint, verify and file a report (the timer runs this)",
    },
    "sharing": {
        "inbox": "propose, list, apply or decline other agents' contributions",
        "closeout": "lint and commit the memories that one session wrote",
        "mcp": "serve search and saving as tools, to an agent that speaks MCP",
    },
    "setting up": {
        "install": "install or upgrade the memory harness",
        "verify": "check that the harness is installed and works",
        "model": "choose the model with which search also matches by meaning",
        "uninstall": "remove what install added; memories stay",
    },
}
COMMANDS = [name for group in _GROUPS.values() for name in group]
# Any other command has a module of its own name.
_SHARED_MODULES = {"install": "install", "uninstall": "install", "lint": "checking", "verify": "checking"}
_BY_MEANING = ("search", "new", "review", "model", "mcp")
_EPILOG = "Exit status: 0 clean, 1 findings, 2 could not check or refused.\n`memvet COMMAND --help` says more."


def main(argv: Sequence[str] | None = None) -> int:
    if sys.platform == "win32":
        print("memvet does not run on native Windows. Run it, and Claude Code, in WSL: wsl --install", file=sys.stderr)
        return 2
    arguments = list(sys.argv[1:] if argv is None else argv)
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    name = arguments[0] if arguments else ""
    if name not in COMMANDS:
        return _show_commands(arguments)
    if name in _BY_MEANING and argv is None:
        _hand_over_for_meaning(arguments)
    return guarded(f"memvet {name}", lambda: _run(name, arguments[1:]))


def _hand_over_for_meaning(arguments: list[str]) -> None:
    """Become the installed copy of this version, if only that has the packages for search by meaning.

    `install --semantic` adds them to the harness's environment, and a command from pipx or uv lives in another.
    """
    from importlib.util import find_spec

    from memvet.probe.places import locate, own_environment

    record = locate(None, None, None, None)["record"]
    if not record.get("semantic") or record.get("version") != __version__ or find_spec("onnxruntime"):
        return
    environment = own_environment(record)
    if environment and os.path.realpath(environment) != os.path.realpath(sys.prefix):
        with suppress(OSError):  # `memvet status` reports a Python that is gone
            os.execv(record["python"], [record["python"], "-I", "-m", "memvet", *arguments])


def _run(name: str, arguments: list[str]) -> int:
    gc.set_threshold(200_000)  # a command makes hardly any garbage
    module = import_module(
        "memvet.mcp_server" if name == "mcp" else f"memvet.commands.{_SHARED_MODULES.get(name, name)}"
    )
    infix = f"_{name}" if name in _SHARED_MODULES else ""
    add_arguments, run = getattr(module, f"add{infix}_arguments"), getattr(module, f"run{infix}")
    parser = argparse.ArgumentParser(f"memvet {name}", description=run.__doc__ or module.__doc__, allow_abbrev=False)
    add_arguments(parser)
    status: int = run(parser.parse_args(arguments))
    return status


def _show_commands(arguments: list[str]) -> int:
    groups = (
        "\n".join([f"{title}:", *(f"  {name:<11}{summary}" for name, summary in group.items())])
        for title, group in _GROUPS.items()
    )
    parser = argparse.ArgumentParser(
        prog="memvet",
        usage="memvet COMMAND [options]",
        description="\n\n".join([import_module("memvet").__doc__ or "", *groups]),
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"memvet {__version__}")
    if arguments and not arguments[0].startswith("-"):
        from difflib import get_close_matches

        guess = "".join(f" Did you mean `memvet {name}`?" for name in get_close_matches(arguments[0], COMMANDS, 1))
        parser.error(f"there is no command {arguments[0]!r}.{guess} `memvet --help` lists them.")
    parser.parse_args(arguments)
    parser.print_help(sys.stderr)
    return 2
