"""List the memories to read again, the most doubtful first, each with its evidence and the commands that settle it.

It covers this project's memory, or the shared one where there is no project. It changes nothing.
"""

import argparse
import json
import shlex
from typing import Any

from memvet.commands.scopes import SCOPES, add_project_option, scopes_from
from memvet.commands.search import checkout_here
from memvet.display import displayable, plural
from memvet.errors import Refused
from memvet.options import add_where_options
from memvet.probe.projects import checkout_of, is_same
from memvet.search.view import View
from memvet.search.worksheet import Item, worksheet

_LIMIT = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scope", choices=SCOPES, help="whose memories (default: the project's, if there is one)")
    parser.add_argument("--limit", type=int, default=_LIMIT, metavar="N", help=f"show at most N (default: {_LIMIT})")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")
    add_project_option(parser)
    add_where_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.limit < 1:
        raise Refused("--limit must be 1 or more.")
    scopes = scopes_from(args)
    places = scopes.places(args.scope or scopes.default_scope())
    view = View(scopes.shared._asdict(), scopes.project, confined=False)
    folder = next((one for one in view.folders if is_same(one, str(places.memory_dir))), None)
    if folder is None and not places.project:
        raise Refused(f"{places.memory_dir} is not a folder. Run `memvet install`, or pass --memory-dir=DIR.")
    # A dev folder inside a repository of dotfiles is not the code of the shared memory.
    root = str(places.dev_dir) if is_same(checkout_of(str(places.dev_dir)) or "/", str(places.dev_dir)) else ""
    items, examined = worksheet(view, folder, root, checkout_here()) if folder else ([], 0)
    given = {name: getattr(args, name) for name in ("home", "claude_dir", "memory_dir", "project", "scope")}
    options = [f"--{name.replace('_', '-')}={value}" for name, value in given.items() if value]
    sheet = {
        "folder": displayable(str(places.memory_dir)),
        "examined": examined,
        "doubtful": len(items),
        "items": [_entry(item, options) for item in items[: args.limit]],
    }
    print(json.dumps(sheet, indent=2) if args.format == "json" else _as_text(sheet))
    if args.format == "text" and not (scopes.project or args.scope):
        names = [displayable(one.project.name) for one in scopes.in_view() if one.project]
        if names:
            print(f"\nThat is the shared memory alone. --project=NAME reviews a project's: {', '.join(names)}")
    return 0


def _entry(item: Item, options: list[str]) -> dict[str, Any]:
    def command(name: str, *paths: str, extra: tuple[str, ...] = ()) -> str:
        files = (f"./{path}" if path.startswith("-") else path for path in paths)
        return displayable(shlex.join(["memvet", name, *files, *extra, *options]))

    others = [each.other for each in item.evidence if each.other]
    commands = [command("confirm", item.path), command("retire", item.path, extra=("--reason=WHY",))]
    return {
        "path": displayable(item.path),
        "description": displayable(item.description),
        "date": item.since.isoformat(),
        "confirmed": item.is_confirmed,
        "evidence": [{"kind": each.kind, "text": displayable(each.text)} for each in item.evidence],
        "commands": commands + [command("supersede", item.path, other) for other in others],
    }


def _as_text(sheet: dict[str, Any]) -> str:
    examined = f"{plural(sheet['examined'], 'memory', 'memories')} in {sheet['folder']}"
    if not sheet["items"]:
        return f"Nothing to review among the {examined}."
    shown = f" These are the first {len(sheet['items'])}." * (len(sheet["items"]) < sheet["doubtful"])
    parts = [
        f"There is reason to read {sheet['doubtful']:,} of the {examined} again.{shown}\n"
        "Confirm each one that holds, or that you have corrected. Retire or supersede the others."
    ]
    for number, item in enumerate(sheet["items"], 1):
        lines = [
            f"{number}. {item['path']}  ({'confirmed' if item['confirmed'] else 'written'} {item['date']})",
            item["description"],
            *(f"- {each['text']}" for each in item["evidence"]),
            *(f"$ {command}" for command in item["commands"]),
        ]
        parts.append("\n   ".join(lines))
    return "\n\n".join(parts)
