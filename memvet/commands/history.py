"""List, show, restore or erase the earlier versions of memories and indexes, which memvet keeps for 90 days.

With no FILE, it lists the files that have some. It covers this project and the shared memory, or every folder when
there is no project.
"""

import argparse
import time
from collections import Counter

from memvet.commands.scopes import SCOPES, add_project_option, scopes_from
from memvet.commands.writing import carried_out, say, say_lines
from memvet.display import plural
from memvet.edit.naming import as_path
from memvet.edit.restoring import restore
from memvet.edit.versions import forget, record
from memvet.errors import Refused
from memvet.host.places import Places
from memvet.options import add_where_options
from memvet.probe.versions import Version, has_versions, list_versions, read_versions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="a memory or an index, which need no longer exist")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--show", type=int, metavar="VERSION", help="print that version of FILE")
    action.add_argument("--restore", type=int, metavar="VERSION", help="bring that version of FILE back")
    action.add_argument("--forget", action="store_true", help="erase every earlier version of FILE")
    parser.add_argument("--scope", choices=SCOPES, help="look in that memory alone")
    add_project_option(parser)
    add_where_options(parser)


def run(args: argparse.Namespace) -> int:
    scopes = scopes_from(args)
    in_view = [scopes.places(args.scope)] if args.scope else scopes.in_view()
    found = [(places, versions) for places in in_view if (versions := _versions(places, args.file))]
    if args.file and not found:
        raise Refused(f"No version of {args.file} has been recorded. `memvet history` lists the files that have some.")
    if args.show is None and args.restore is None and not args.forget:
        for places, versions in found:
            _list(places, versions, args.file)
        if not found:
            say("No file has an earlier version.")
        return 0
    if not args.file:
        raise Refused("Name the FILE. `memvet history` lists the files that have earlier versions.")
    if len(found) > 1:
        names = " and ".join(_name(places) for places, _ in found)
        raise Refused(f"{names} each have a {args.file}. Say which with --project=NAME and --scope=project|shared.")
    _act(*found[0], args)
    return 0


def _where(places: Places) -> tuple[str, str]:
    return str(places.state_dir), str(places.memory_dir)


def _name(places: Places) -> str:
    return places.project.name if places.project else "the shared memory"


def _versions(places: Places, file: str | None) -> list[Version]:
    """All of one file's versions, or else every file's earlier ones."""
    if has_versions(*_where(places)):
        record(*_where(places))
    path = file and as_path(file, places.memory_dir)
    return [each for each in list_versions(*_where(places)) if (each.path == path if path else not each.is_current)]


def _list(places: Places, versions: list[Version], file: str | None) -> None:
    say(f"In {_name(places)} ({places.memory_dir}):")
    if not file:
        for path, count in sorted(Counter(each.path for each in versions).items()):
            say(f"  {path}: {plural(count, 'earlier version')}")
    for each in versions if file else ():
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(each.saved))
        say(f"  version {each.id}  {when}  {plural(each.size, 'byte')}" + "  (current)" * each.is_current)


def _act(places: Places, versions: list[Version], args: argparse.Namespace) -> None:
    path, id = versions[0].path, args.restore if args.show is None else args.show
    if args.forget:
        forget(*_where(places), [path])
        record(*_where(places))
        say(f"Erased the earlier versions of {path}.")
    elif id not in [each.id for each in versions]:
        raise Refused(f"{path} has no version {id}. It has: {', '.join(str(each.id) for each in versions)}.")
    elif args.restore is None:
        say_lines(read_versions(*_where(places), [id])[0].replace("\r\n", "\n").removesuffix("\n"))
    else:
        carried_out(lambda plan: restore(plan, {id: path}), places, args.today, confined=False)
        say(f"Restored version {id} of {path}. What it replaced is an earlier version now.")
