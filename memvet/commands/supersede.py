"""Replace one memory with another: mark both, archive the old one, and bring the index and the log up to date."""

import argparse
from datetime import date

from memvet.commands.scopes import SCOPES, Scopes, add_project_option, scopes_from
from memvet.commands.writing import carried_out, own_memory, say, scope_holding
from memvet.edit.archiving import supersede
from memvet.edit.plan import Plan
from memvet.options import add_where_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_pair_arguments(parser)
    add_project_option(parser)
    add_where_options(parser)


def add_pair_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="the memory that no longer holds: its file, or its exact name")
    parser.add_argument("new", metavar="NEW", help="the memory that takes its place")
    parser.add_argument("--scope", choices=SCOPES, help="where both are (default: the project, if it has them)")


def run(args: argparse.Namespace) -> int:
    return replace(args, scopes_from(args), args.today, confined=False)


def replace(args: argparse.Namespace, scopes: Scopes, today: date | None = None, *, confined: bool = True) -> int:
    places = scopes.places(args.scope or scope_holding([args.old, args.new], scopes, scopes.default_scope(), confined))

    def make(plan: Plan) -> tuple[str, str, str]:
        old, new = (own_memory(plan, name, places).path for name in (args.old, args.new))
        return old, new, supersede(plan, [(old, new)])[old]

    plan, (old, new, archived) = carried_out(make, places, today, confined)
    say(f"superseded {old} → {new}; it is now {archived}" if plan.changes else f"{old} is already superseded by {new}")
    if plan.changes:
        from memvet.commands.related import still_holding_lines  # with search, which a refusal spares

        for line in still_holding_lines(scopes, str(places.memory_dir / archived), str(places.memory_dir / new)):
            say(line)
    return 0
