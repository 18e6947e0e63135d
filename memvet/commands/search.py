"""Find memories, best match first. Ask in plain words: word forms, identifiers, accents and CJK all match.

It covers this project's memory and the shared one. With no project, it covers all of them.
"""

import argparse
import json
import os
import sys
from datetime import date, timedelta
from functools import partial
from typing import Any

from memvet.commands.scopes import Scopes, add_project_option, scopes_from
from memvet.display import displayable
from memvet.errors import Refused
from memvet.host import LOCAL
from memvet.host.places import find_account
from memvet.options import add_where_options
from memvet.probe.memory import TYPES, is_memory
from memvet.probe.projects import checkout_of
from memvet.search.model import model_for
from memvet.search.ranking import Hit, Query, age, search
from memvet.search.view import View
from memvet.search.warnings import current_warnings, one_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_query_arguments(parser)
    add_project_option(parser)
    add_where_options(parser)


def add_query_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] [--] QUERY..."
    parser.add_argument("query", nargs="+", metavar="QUERY", help="any text; put -- before one that starts with a dash")
    parser.add_argument("--all-projects", action="store_true", help="search the other projects too")
    parser.add_argument("--type", choices=TYPES, help="only memories of this type")
    parser.add_argument("--limit", type=int, default=5, metavar="N", help="show at most N (default: 5)")
    parser.add_argument("--archive", action="store_true", help="search superseded memories too")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")


def run(args: argparse.Namespace) -> int:
    return answer(args, scopes_from(args), args.today, confined=False)


def answer(args: argparse.Namespace, scopes: Scopes, today: date | None = None, *, confined: bool = True) -> int:
    """Search and print. By default no symlink is followed outside, as `memvet-agent` runs this with no prompt."""
    query = Query(" ".join(args.query), args.limit, args.type, args.archive)
    if not query.text.strip():
        raise Refused("The query is empty.")
    if query.limit < 1:
        raise Refused("--limit must be 1 or more.")
    try:
        scopes.require_willing()
    except Refused as reason:  # there is nothing to find, which is no failure
        print(displayable(str(reason)), file=sys.stderr)
        _show([], scopes, args.format)
        return 0
    view = view_from(scopes, args.all_projects, confined=confined)
    model = model_for(view)
    nearness = partial(model.nearness, view=view, text=query.text) if model else None
    hits, problems = search(query, view.sources, view.is_wanted, view.index_file, nearness)
    live = [(hit.folder, hit.path) for hit in hits if is_memory(hit.path) and not hit.archived]
    warnings = current_warnings(view, live, checkout_here())
    today = today or date.today()
    _show([_result(hit, warnings.get((hit.folder, hit.path), []), view, today) for hit in hits], scopes, args.format)
    for (folder, path), problem in problems:
        print(displayable(f"Not fully searched: {folder}/{path} {problem}."), file=sys.stderr)
    return 0


def view_from(scopes: Scopes, all_projects: bool = False, *, confined: bool = True) -> View:
    """This project and the shared memory. With no project, all of them."""
    view = View(scopes.shared._asdict(), None if all_projects else scopes.project, confined=confined)
    if not view.here and not scopes.is_alone:
        account = find_account(scopes.shared, LOCAL, *[scopes.project.root] if scopes.project else [])
        files = {each.folder: each.files for each in account["left_behind"] if each.cause != "cloned"}
        view.widen([one for one in account["folders"] if not one.agent], account["projects"], files)
    if not view.folders and not view.here:
        raise Refused(f"{scopes.shared.memory_dir} is not a folder. Run `memvet install`, or pass --memory-dir=DIR.")
    return view


def checkout_here() -> str:
    """The checkout that the command runs in, which may be a worktree."""
    try:
        return checkout_of(os.getcwd()) or ""
    except FileNotFoundError:
        return ""


def _result(hit: Hit, warnings: list[str], view: View, today: date) -> dict[str, Any]:
    owner = view.owner_of(hit.folder, hit.repository)
    result = {
        "project": owner and owner.name,
        "path": hit.path if hit.folder == view.shared_dir else hit.file,
        "line": hit.line,
        "name": hit.name,
        "description": hit.description,
        "type": hit.type,
        "date": hit.day.isoformat(),
        "age_days": (today - hit.day).days,
        "archived": hit.archived,
        "adopted": not (owner and owner.is_left_behind),
        "snippet": hit.snippet,
        "warnings": warnings,
    }
    return {key: displayable(value) if isinstance(value, str) else value for key, value in result.items()}


def _show(results: list[dict[str, Any]], scopes: Scopes, format: str) -> None:
    folder = displayable(str(scopes.shared.memory_dir))
    if format == "json":
        print(json.dumps({"memory_dir": folder, "results": results}, indent=2))
    else:
        print("\n\n".join(_as_text(result, folder, scopes.is_alone) for result in results) or "No memory matches.")


def _as_text(result: dict[str, Any], folder: str, is_alone: bool) -> str:
    """One result as text. It has the full path, so that the reader can open the file from any folder."""
    path = os.path.join(folder, result["path"])
    location = f"{path}:{result['line']}" if result["line"] else path
    day = date.fromisoformat(result["date"])
    today = day + timedelta(result["age_days"])
    label = "" if is_alone and not result["project"] else f"[{result['project'] or 'shared'}] "
    remarks = [result["type"] or "no type", age(day, today)] + ["archived"] * result["archived"]
    details = dict.fromkeys(filter(None, (result["description"], result["snippet"], one_line(result["warnings"]))))
    return "\n    ".join((f"{label}{location}  ({', '.join(remarks)})", *details))
