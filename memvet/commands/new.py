"""Write a memory, with its index line and its log entry. The body comes on standard input.

It goes to this project's memory, or to the shared one if it is about the user or there is no project.
The same fact again changes nothing. A near-duplicate is refused, and so is a secret.
"""

import argparse
from collections.abc import Iterator
from datetime import date
from itertools import chain

from memvet.commands.scopes import SCOPES, Scopes, add_project_option, scopes_from
from memvet.commands.writing import (
    belongs,
    carried_out,
    given_text,
    one_line,
    own_memory,
    say,
    scope_holding,
    scope_label,
)
from memvet.display import displayable, with_tilde
from memvet.edit.adding import Added, add, composed, require_no_secret
from memvet.edit.naming import chosen_name, file_name, find_memory
from memvet.edit.plan import Folder, Plan
from memvet.edit.relinking import destination, reference
from memvet.edit.room import OVERFLOW
from memvet.errors import Refused
from memvet.host.places import Places
from memvet.memory.frontmatter import read_frontmatter
from memvet.options import add_where_options, iso_date
from memvet.probe.memory import INDEX, TYPES

_MAX_REMARKS = 3
_RELATIONS = {
    "updates": "a memory that this one replaces; it is archived",
    "extends": "a memory that this one refines",
    "derives": "a memory that this one was inferred from",
    "related": "a memory on a neighbouring subject",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_memory_arguments(parser)
    add_project_option(parser)
    add_where_options(parser)


def add_memory_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--type",
        required=True,
        choices=TYPES,
        help="about the user, how to work, a decision or state, or where to look",
    )
    parser.add_argument("--scope", choices=SCOPES, help="true of this project, or everywhere")
    parser.add_argument("--name", required=True, help="a short title")
    parser.add_argument("--description", required=True, help="one line, specific enough to decide on relevance")
    parser.add_argument("--body", metavar="TEXT", help="the fact itself (default: standard input)")
    parser.add_argument("--event-date", type=iso_date, metavar="YYYY-MM-DD", help="for a project (default: today)")
    for key, meaning in _RELATIONS.items():
        parser.add_argument(f"--{key}", action="append", default=[], metavar="FILE", help=f"{meaning} (repeatable)")
    parser.add_argument("--file", metavar="NAME.md", help="the file's name (default: from the type and the name)")
    parser.add_argument("--force", action="store_true", help="write it even if another memory is much like it")


def run(args: argparse.Namespace) -> int:
    return write(args, scopes_from(args), args.today, confined=False)


def write(args: argparse.Namespace, scopes: Scopes, today: date | None = None, *, confined: bool = True) -> int:
    scopes.require_willing()
    if args.event_date and args.type != "project":
        raise Refused("Only a project memory has an --event-date.")
    require_no_secret(args.name, args.description, args.file or "")  # before quoting can disguise one
    name, description = one_line("--name", args.name), one_line("--description", args.description)
    path = chosen_name(args.file) if args.file else file_name(args.type, name)
    body = _body(args.body)  # before the lock, which must never wait for input
    scope = scope_holding(args.updates, scopes, args.scope or scopes.default_scope(args.type), confined)
    if args.scope not in (None, scope):
        raise Refused(f"{args.updates[0]} is in the {scope} memory. Leave out --scope, or `move` it first.")
    places = scopes.places(scope)

    def make(plan: Plan) -> Added:
        keys: dict[str, str | list[str]] = {"name": name, "description": description, "type": args.type}
        keys["created"] = str(plan.today)
        keys["event_date"] = str(args.event_date or plan.today) if args.type == "project" else ""
        if places.project and places.project.is_pooled:
            keys["repository"] = with_tilde(places.project.root, str(places.home))
        for key in _RELATIONS:
            keys[key] = list(dict.fromkeys(_reference(key, given, plan, places) for given in getattr(args, key)))
        return add(plan, path, composed(keys, body), args.force, lambda other: belongs(other, places))

    plan, added = carried_out(make, places, today, confined)
    say(f"{'added' if added.is_new else 'already in'} {added.path}{scope_label(places, scopes)}")
    for old in plan.moved:
        say(f"superseded {old} → {added.path}")
    for remark in [*added.remarks[:_MAX_REMARKS], *_on_the_index(plan, added.path)]:
        say(remark)
    if added.is_new:
        from memvet.commands.related import nearest_lines, still_holding_lines  # with search, which a refusal spares

        file = str(places.memory_dir / added.path)
        holders = (still_holding_lines(scopes, str(places.memory_dir / old), file) for old in plan.moved.values())
        for line in chain(nearest_lines(scopes, file), *holders):
            say(line)
    return 0


def _on_the_index(plan: Plan, path: str) -> Iterator[str]:
    for change in plan.changes:
        if change.path == OVERFLOW and f"]({destination(path)})" in (change.after or ""):
            yield f"Its line is in {OVERFLOW}, which no session loads by itself. Shorten {INDEX}, or retire memories."
        elif change.path == OVERFLOW and len(change.after or "") > len(change.before or ""):
            yield f"{INDEX} is full, so its oldest entries have moved to {OVERFLOW}. Search still finds them."


def _reference(key: str, name: str, plan: Plan, places: Places) -> str:
    """A project's memory may refine a shared one, but replaces only another of its own."""
    try:
        memory = own_memory(plan, name, places) if key == "updates" else find_memory(plan.store, name)
    except Refused:
        if key == "updates" or not plan.folder.shared:
            raise
        shared = Plan(Folder(plan.folder.shared, plan.folder.confined), plan.today)
        return str(plan.folder.shared / find_memory(shared.store, name).path)
    return reference(memory.path, "", plan.store.resolver)


def _body(given: str | None) -> str:
    text = given_text(given, "body")
    body = text.removeprefix("\ufeff").replace("\r\n", "\n").lstrip("\n").rstrip()
    if not body:
        raise Refused("The body is empty. Give it on standard input, or with --body=TEXT.")
    if read_frontmatter(displayable(body, multiline=True)).fields.keys() & {"name", "description", "type"}:
        raise Refused("The body starts with frontmatter. Leave that out: it is written from the options.")
    return body
