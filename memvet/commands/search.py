"""Find memories, best match first. Ask in plain words: word forms, identifiers, accents and CJK all match.

It covers this project's memory and the shared one. With no project, it covers all of them.
"""

import argparse
import json
import os
import sys
from collections.abc import Callable
from datetime import date
from functools import cache
from typing import Any, NamedTuple

from memvet.commands.scopes import Scopes, add_project_option, scopes_from
from memvet.display import displayable, plural
from memvet.errors import Refused
from memvet.host import LOCAL
from memvet.host.places import find_account
from memvet.options import add_where_options
from memvet.probe.memory import TYPES
from memvet.probe.projects import Project, is_about, repository_name
from memvet.search.ranking import Hit, Query, search
from memvet.search.sources import list_sources

Owner = Callable[[str, str], Project | None]  # from a memory's folder and its `repository` key; None means shared


class Searched(NamedTuple):
    folders: dict[str, Project | None]  # each with its project
    projects: list[Project]  # those that a `repository` key may mean
    files: dict[str, list[str]]  # of a folder that was left behind, only those that have not been adopted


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
    here = None if args.all_projects else scopes.project
    folders, projects, files = _searched(scopes, here)
    owner_of = _owners(folders, projects, str(scopes.shared.home))

    def is_wanted(folder: str, repository: str) -> bool:
        owner = owner_of(folder, repository)
        is_own_folder = here and not here.is_pooled and folder == here.folder
        return not owner or not (owner.opted_out_by or (here and owner != here and not is_own_folder))

    sources = list_sources(list(folders), files, confined=confined)
    view = f"{scopes.shared.memory_dir} {here.folder if here else scopes.is_alone}"
    hits, problems = search(query, sources, is_wanted, view, scopes.shared.cache_dir)
    today = today or date.today()
    _show([_result(hit, owner_of(hit.folder, hit.repository), scopes, today) for hit in hits], scopes, args.format)
    for (folder, path), problem in problems:
        print(displayable(f"Not fully searched: {folder}/{path} {problem}."), file=sys.stderr)
    return 0


def _searched(scopes: Scopes, here: Project | None) -> Searched:
    owners = projects = [here] if here else []
    files = {}
    if not here and not scopes.is_alone:
        account = find_account(scopes.shared, LOCAL, *[scopes.project.root] if scopes.project else [])
        owners, projects = [one for one in account["folders"] if not one.agent], account["projects"]
        files = {each.folder: each.files for each in account["left_behind"] if each.cause != "cloned"}
    folders: dict[str, Project | None] = {one.folder: None if one.is_pooled else one for one in owners}
    folders[str(scopes.shared.memory_dir)] = None
    present = {folder: owner for folder, owner in folders.items() if os.path.isdir(folder)}
    if not present and not here:
        raise Refused(f"{scopes.shared.memory_dir} is not a folder. Run `memvet install`, or pass --memory-dir=DIR.")
    return Searched(present, projects, files)


def _owners(folders: dict[str, Project | None], projects: list[Project], home: str) -> Owner:
    @cache
    def owner_of(folder: str, repository: str) -> Project | None:
        if not repository:
            return folders[folder]
        fitting = [project for project in projects if is_about(repository, project.root, home)]
        fitting.sort(key=lambda project: not project.opted_out_by)  # of two namesakes, respect the one that opted out
        return next(iter(fitting), folders[folder] or Project(repository_name(repository), "", folder))

    return owner_of


def _result(hit: Hit, owner: Project | None, scopes: Scopes, today: date) -> dict[str, Any]:
    result = {
        "project": owner and owner.name,
        "path": hit.path if hit.folder == str(scopes.shared.memory_dir) else f"{hit.folder}/{hit.path}",
        "line": hit.line,
        "name": hit.name,
        "description": hit.description,
        "type": hit.type,
        "date": hit.day.isoformat(),
        "age_days": (today - hit.day).days,
        "archived": hit.archived,
        "adopted": not (owner and owner.is_left_behind),
        "snippet": hit.snippet,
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
    age = f"{plural(result['age_days'], 'day')} old" if result["age_days"] >= 0 else f"dated {result['date']}"
    label = "" if is_alone and not result["project"] else f"[{result['project'] or 'shared'}] "
    remarks = [result["type"] or "no type", age] + ["archived"] * result["archived"]
    details = dict.fromkeys(filter(None, (result["description"], result["snippet"])))
    return "\n    ".join((f"{label}{location}  ({', '.join(remarks)})", *details))
