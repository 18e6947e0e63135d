"""Serve search and saving as MCP tools, over standard input and output.

Each tool is a command of `memvet-agent`, with that command's options as its arguments, and is confined in the same way.
"""

import argparse
import gc
import io
import os
from contextlib import redirect_stderr, redirect_stdout, suppress
from typing import Any

import anyio
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from memvet import __version__
from memvet.agent import COMMANDS
from memvet.commands.scopes import add_project_option, scopes_from
from memvet.errors import Refused, guarded
from memvet.host.places import find_places
from memvet.options import add_where_options, where_from
from memvet.probe.files import json_object

# Every session pays for these words, so they say only what the arguments' names do not.
TOOLS = {
    "search": "Search long-term memory.",
    "new": "Save one fact. scope=shared: true in every project. updates: files that it replaces.",
    "supersede": "Archive the memory `old` in favour of `new`.",
    "confirm": "Record that memories still hold.",
    "retire": "Archive memories that nothing replaces.",
    "propose": "Leave a change for the owner to review. anchor: the target's own words.",
}
_FOR_OTHER_AGENTS = ("search", "propose")
_ON_STANDARD_INPUT = ("body", "text")  # optional for a command, but here that stream belongs to the protocol


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--propose-only", action="store_true", help="offer only search and propose")
    add_project_option(parser)
    add_where_options(parser)


def run(args: argparse.Namespace) -> int:
    names = [name for name in (_FOR_OTHER_AGENTS if args.propose_only else TOOLS) if name in COMMANDS]
    commands = {name: COMMANDS[name].load(name) for name in names}
    tools = [types.Tool(name=name, description=TOOLS[name], input_schema=_schema(commands[name][0])) for name in names]
    with suppress(KeyError, OSError):
        os.chdir(os.environ["CLAUDE_PROJECT_DIR"])

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        def job() -> int:
            if call.name not in commands:
                raise Refused(f"There is no such tool. The tools are {', '.join(commands)}.")
            parser, command = commands[call.name]
            _follow_session(args, dict(call.meta or {}))
            return command(_as_options(parser, call.arguments or {}), scopes_from(args))

        # Nothing is awaited here, so calls run one at a time and cannot mix their output.
        with redirect_stdout(output := io.StringIO()), redirect_stderr(output):
            status = guarded(call.name, job)
        return types.CallToolResult(content=[types.TextContent(text=output.getvalue().strip())], is_error=status != 0)

    async def serve() -> None:
        server: Server[Any] = Server("memvet", version=__version__, on_list_tools=list_tools, on_call_tool=call_tool)
        async with stdio_server() as (incoming, outgoing):  # which ends when the client does
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)
    gc.freeze()  # or the client waits while the interpreter takes the library's models apart
    return 0


def _options(parser: argparse.ArgumentParser) -> dict[str, argparse.Action]:
    return {action.dest: action for action in parser._actions if action.dest != "help"}


def _is_list(option: argparse.Action) -> bool:
    return option.nargs == "+" or option.default == []


def _schema(parser: argparse.ArgumentParser) -> dict[str, Any]:
    def kind(option: argparse.Action) -> dict[str, Any]:
        if option.choices:
            return {"type": "string", "enum": list(option.choices)}
        if _is_list(option) and option.dest != "query":
            return {"type": "array", "items": {"type": "string"}}
        return {"type": "boolean" if option.nargs == 0 else "integer" if option.type is int else "string"}

    options = _options(parser)
    return {
        "type": "object",
        "properties": {name: kind(option) for name, option in options.items()},
        "required": [name for name, option in options.items() if option.required or name in _ON_STANDARD_INPUT],
    }


def _as_options(parser: argparse.ArgumentParser, arguments: dict[str, Any]) -> argparse.Namespace:
    """What parsing a command line would give. No text is parsed, so none can be taken for an option."""
    options, schema = _options(parser), _schema(parser)
    given = {name: value for name, value in arguments.items() if value is not None}
    if unknown := sorted(given.keys() - options.keys()):
        raise Refused(f"`{unknown[0]}` is not one of its arguments, which are {', '.join(options)}.")
    # Models often give one file where a list is wanted.
    listed = {name: [value] for name, value in given.items() if isinstance(value, str) and _is_list(options[name])}
    checked = given | {name: value for name, value in listed.items() if name != "query"}
    if error := best_match(Draft202012Validator(schema).iter_errors(checked)):
        raise Refused(f"`{error.path[0]}` must fit {error.schema}." if error.path else f"{error.message}.")
    values = {name: option.default for name, option in options.items()} | given | listed
    for name in given:
        if callable(convert := options[name].type):
            try:
                values[name] = convert(str(values[name]))
            except argparse.ArgumentTypeError as problem:
                raise Refused(f"`{name}`: {problem}.") from None
    return argparse.Namespace(**values)


def _follow_session(args: argparse.Namespace, meta: dict[str, Any]) -> None:
    """Set the variable by which the commands know their session, and so its project and its claims.

    Codex names the session in each call. Claude Code names only the first, and keeps the server through a /clear.
    """
    if isinstance(thread := meta.get("threadId"), str):
        os.environ["CODEX_THREAD_ID"] = thread
    sessions = json_object(str(find_places(where_from(args)).state_dir / "hooks.json")).get("sessions", {})
    with suppress(AttributeError, TypeError):  # the hooks replace damaged state
        ours = {id: one.get("seen", 0) for id, one in sessions.items() if one.get("pid") == os.getppid()}
        if ours and "CLAUDE_CODE_SESSION_ID" in os.environ:
            os.environ["CLAUDE_CODE_SESSION_ID"] = max(ours, key=ours.__getitem__)
