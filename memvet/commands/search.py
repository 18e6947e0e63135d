"""Find memories, best match first. Ask in plain words: word forms, identifiers, accents and CJK all match.

It covers live memories, those in project folders that are not yet adopted included.
"""

import argparse
import json
import os
import sys
from datetime import date
from typing import Any

from memvet.commands.shared import add_where_options
from memvet.errors import Refused
from memvet.host.places import Places, find_places
from memvet.options import where_from
from memvet.probe.adoption import unadopted
from memvet.probe.memory import TYPES
from memvet.search.ranking import Hit, Query, search
from memvet.search.sources import list_sources
from memvet.text.display import displayable, plural


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_query_arguments(parser)
    add_where_options(parser)


def add_query_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] [--] QUERY..."
    parser.add_argument("query", nargs="+", metavar="QUERY", help="any text; put -- before one that starts with a dash")
    parser.add_argument("--type", choices=TYPES, help="only memories of this type")
    parser.add_argument("--limit", type=int, default=5, metavar="N", help="show at most N (default: 5)")
    parser.add_argument("--archive", action="store_true", help="search superseded memories too")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")


def run(args: argparse.Namespace) -> int:
    where = where_from(args)
    places = find_places(where)
    usual = find_places(where._replace(memory_dir=None)) if args.memory_dir else places
    # Other projects' memories belong with the user's own folder, not with any folder that --memory-dir names.
    is_usual = os.path.realpath(places.memory_dir) == os.path.realpath(usual.memory_dir)
    return answer(args, places, args.today, with_projects=is_usual, confined=False)


def answer(
    args: argparse.Namespace,
    places: Places,
    today: date | None = None,
    *,
    with_projects: bool = True,
    confined: bool = True,
) -> int:
    """The defaults are those of `memvet-agent`, which runs with no prompt and so follows no symlink to the outside."""
    query = Query(" ".join(args.query), args.limit, args.type, args.archive)
    if not query.text.strip():
        raise Refused("The query is empty.")
    if query.limit < 1:
        raise Refused("--limit must be 1 or more.")
    projects = unadopted(str(places.claude_dir), str(places.memory_dir)) if with_projects else {}
    sources = list_sources(str(places.memory_dir), projects, confined=confined)
    hits, problems = search(query, sources, places.memory_dir, places.cache_dir)
    results = [_result(hit, places, today or date.today()) for hit in hits]
    if args.format == "json":
        print(json.dumps({"memory_dir": displayable(str(places.memory_dir)), "results": results}, indent=2))
    else:
        print(displayable(f"In {places.memory_dir}:" if hits else f"No memory in {places.memory_dir} matches."))
        for result in results:
            print(f"\n{_as_text(result)}")
    for (folder, path), problem in problems:
        print(displayable(f"Not fully searched: {folder}/{path} {problem}."), file=sys.stderr)
    return 0


def _result(hit: Hit, places: Places, today: date) -> dict[str, Any]:
    is_adopted = hit.folder == str(places.memory_dir)
    result = {
        "path": hit.path if is_adopted else f"{hit.folder}/{hit.path}",
        "line": hit.line,
        "name": hit.name,
        "description": hit.description,
        "type": hit.type,
        "date": hit.day.isoformat(),
        "age_days": (today - hit.day).days,
        "archived": hit.archived,
        "adopted": is_adopted,
        "snippet": hit.snippet,
    }
    return {key: displayable(value) if isinstance(value, str) else value for key, value in result.items()}


def _as_text(result: dict[str, Any]) -> str:
    location = f"{result['path']}:{result['line']}" if result["line"] else result["path"]
    age = f"{plural(result['age_days'], 'day')} old" if result["age_days"] >= 0 else f"dated {result['date']}"
    remarks = [result["type"] or "no type", age]
    remarks += ["archived"] * result["archived"] + ["not adopted"] * (not result["adopted"])
    details = dict.fromkeys(filter(None, (result["description"], result["snippet"])))
    return "\n    ".join((f"{location}  ({', '.join(remarks)})", *details))
