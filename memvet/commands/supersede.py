"""Replace one memory with another: mark both, archive the old one, and bring the index and the log up to date."""

import argparse
from datetime import date

from memvet.commands.shared import add_where_options
from memvet.commands.writing import commit_claimed, planning, say
from memvet.host.places import Places, find_places
from memvet.options import where_from
from memvet.upkeep.naming import find_memory
from memvet.upkeep.superseding import supersede


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_pair_arguments(parser)
    add_where_options(parser)


def add_pair_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="the memory that no longer holds: its file, or its exact name")
    parser.add_argument("new", metavar="NEW", help="the memory that takes its place")


def run(args: argparse.Namespace) -> int:
    return replace(args, find_places(where_from(args)), args.today, confined=False)


def replace(args: argparse.Namespace, places: Places, today: date | None = None, *, confined: bool = True) -> int:
    with planning(places, today, confined) as plan:
        old, new = (find_memory(plan.store, name).path for name in (args.old, args.new))
        archived = supersede(plan, old, new)
        changed = commit_claimed(plan, places)
    say(f"superseded {old} → {new}; it is now {archived}" if changed else f"{old} is already superseded by {new}")
    return 0
