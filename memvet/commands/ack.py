"""Silence findings that you have looked at. Acks are lines in memvet-acks.jsonl, in each memory folder."""

import argparse
import json
import sys
from datetime import date
from pathlib import Path

from memvet.commands.checking import add_rules_option, check
from memvet.commands.writing import commit_claimed, planning
from memvet.display import displayable, plural
from memvet.engine import facts
from memvet.engine.results import FAILED_TEST, Finding
from memvet.errors import CannotCheck, Refused, ambiguous
from memvet.host.places import Places, find_places
from memvet.memory.own_files import ACKS, load_acks
from memvet.options import LINT, add_options, add_where_options, iso_date, where_from
from memvet.plugin.targets import local_targets
from memvet.probe.files import without_tilde
from memvet.report.outline import unanswered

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

    findings = _baseline(args) if args.all else _named(ids, args)
    findings = [finding for finding in findings if finding.group != FAILED_TEST]
    places = find_places(where_from(args))
    chosen: dict[str, Entries] = {}
    for finding in findings:
        chosen.setdefault(without_tilde(finding.folder, str(places.home)), {}).update(_entries([finding]))
    if unknown := ids.difference(*chosen.values()):
        chosen = _with_renewals(chosen, unknown, args)
    _require_one_folder_each(ids, chosen, args)

    ack = {"reason": displayable(args.reason), "acked": str(today)} | ({"until": str(args.until)} if args.until else {})
    for folder, entries in chosen.items():
        lines = "".join(json.dumps(entry | ack, ensure_ascii=False) + "\n" for entry in entries.values())
        _append(lines, places._replace(memory_dir=Path(folder)), today)
    count = plural(sum(map(len, chosen.values())), "finding")
    print(f"Silenced {count}{f' until {args.until}' if args.until else ''}.")
    return 0


def _baseline(args: argparse.Namespace) -> list[Finding]:
    lint = check("lint", args)
    if lint.exit_status == 2 and all(seen["memories"] is None for seen in lint.overviews):
        raise CannotCheck(unanswered(lint)[0].reason)
    for gap in unanswered(lint):
        print(f"Not in the baseline ({', '.join(gap.rules)}): {gap.reason}", file=sys.stderr)
    return lint.findings


def _named(ids: set[str], args: argparse.Namespace) -> list[Finding]:
    findings = check("lint", args).findings
    if ids - {finding.id for finding in findings} and not args.project:
        findings += check("install", args).findings
    return [finding for finding in findings if finding.id in ids]


def _with_renewals(chosen: dict[str, Entries], ids: set[str], args: argparse.Namespace) -> dict[str, Entries]:
    """A finding that is silenced already is in no report, and its ack can still be given a new reason or date."""
    for target in local_targets(args):
        folder = target.get(facts.places).memory_dir
        for id in ids.intersection(load_acks(folder)):
            chosen.setdefault(str(folder), {})[id] = {"id": id}
    if unknown := ids.difference(*chosen.values()):
        advice = "give `ack` the same --memory-dir or --dev-dir as the report that showed it"
        raise Refused(
            f"no finding has the id {', '.join(sorted(unknown))}: {advice}. A failed test cannot be silenced."
        )
    return chosen


def _require_one_folder_each(ids: set[str], chosen: dict[str, Entries], args: argparse.Namespace) -> None:
    for id in [] if args.all_projects else sorted(ids):
        if len(folders := [folder for folder, entries in chosen.items() if id in entries]) > 1:
            raise ambiguous(id, folders)


def _entries(findings: list[Finding]) -> Entries:
    """Only the id is matched; the rest is for whoever reads the file."""
    return {f.id: {"id": f.id, "rule": f.rule, "path": f.path, "subject": f.subject} for f in findings}


def _append(lines: str, places: Places, today: date) -> None:
    with planning(places, today) as plan:
        before = plan.read(ACKS) or ""
        plan.write(ACKS, before + ("\n" if before and not before.endswith("\n") else "") + lines)
        commit_claimed(plan, places)
