"""Silence findings that you have looked at. Acks are lines in memvet-acks.jsonl, in the memory folder."""

import argparse
import json
import sys
from datetime import date

from memvet.commands.checking import add_rules_option, check
from memvet.commands.shared import add_options, add_where_options
from memvet.commands.writing import commit_claimed, planning
from memvet.errors import CannotCheck, Refused
from memvet.host.places import Places, find_places
from memvet.model.finding import Finding
from memvet.options import LINT, iso_date, where_from
from memvet.plugin.targets import find_targets
from memvet.report.outline import gaps
from memvet.store.acks import ACKS, load_acks
from memvet.text.display import displayable, plural

Entries = dict[str, dict[str, str]]  # the start of each ack's line, by finding id


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="a finding's id, as a report shows it")
    parser.add_argument("--all", action="store_true", help="accept all of today's lint findings, as a baseline")
    parser.add_argument("--reason", required=True, help="why it is acceptable")
    parser.add_argument(
        "--until", metavar="YYYY-MM-DD", type=iso_date, help="the last day of silence (default: for good)"
    )
    add_options(parser, "what to check", LINT)
    add_rules_option(parser)
    add_where_options(parser)


def run(args: argparse.Namespace) -> int:
    today, ids = args.today or date.today(), {id.strip("[]") for id in args.ids}
    if bool(ids) == args.all:
        raise Refused("give finding ids, or --all, but not both")
    if not args.reason.strip():
        raise Refused("--reason is empty: say why the finding is acceptable")
    if args.until and args.until < today:
        raise Refused(f"--until={args.until} is already past")

    folders = _for_each_folder(args)
    chosen = [(one, _baseline(one) if args.all else _named(ids, one, not args.all_projects)) for one in folders]
    if unknown := ids.difference(*(entries for _, entries in chosen)):
        advice = "give `ack` the same --memory-dir, --dev-dir or --all-projects as the report that showed it"
        raise Refused(f"no finding has the id {', '.join(sorted(unknown))}: {advice}")

    ack = {"reason": displayable(args.reason), "acked": str(today)} | ({"until": str(args.until)} if args.until else {})
    for one, entries in chosen:
        if lines := "".join(json.dumps(entry | ack, ensure_ascii=False) + "\n" for entry in entries.values()):
            _append(lines, find_places(where_from(one)), today)
    count = plural(sum(len(entries) for _, entries in chosen), "finding")
    print(f"Silenced {count}{f' until {args.until}' if args.until else ''}.")
    return 0


def _for_each_folder(args: argparse.Namespace) -> list[argparse.Namespace]:
    """The arguments as they would be for one folder at a time, since each folder keeps its own acks."""
    targets = find_targets(argparse.Namespace(**vars(args), hosts=None, ansible_inventory=None, since=None))
    alone = vars(args) | {"all_projects": False}
    return [argparse.Namespace(**alone | target.options.where._asdict()) for target in targets]


def _baseline(args: argparse.Namespace) -> Entries:
    lint = check("lint", args)
    if lint.exit_status == 2 and all(seen["memories"] is None for seen in lint.overviews):
        raise CannotCheck(gaps(lint)[0].reason)
    for gap in gaps(lint):
        print(f"Not in the baseline ({', '.join(gap.rules)}): {gap.reason}", file=sys.stderr)
    return _entries(lint.findings)


def _named(ids: set[str], args: argparse.Namespace, may_be_of_install: bool) -> Entries:
    folder = find_places(where_from(args)).memory_dir
    known = {id: {"id": id} for id in load_acks(folder)}  # an ack can be renewed
    known |= _entries(check("lint", args).findings)
    if ids - known.keys() and may_be_of_install:
        known |= _entries(check("install", args).findings)
    return {id: entry for id, entry in known.items() if id in ids}


def _entries(findings: list[Finding]) -> Entries:
    """Only the id is matched; the rest is for whoever reads the file."""
    return {f.id: {"id": f.id, "rule": f.rule, "path": f.path, "subject": f.subject} for f in findings}


def _append(lines: str, places: Places, today: date) -> None:
    with planning(places, today) as plan:
        before = plan.read(ACKS) or ""
        plan.write(ACKS, before + ("\n" if before and not before.endswith("\n") else "") + lines)
        commit_claimed(plan, places)
