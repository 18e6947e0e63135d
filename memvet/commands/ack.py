"""Silence findings that you have looked at. Acks are lines in memvet-acks.jsonl, in the memory folder."""

import argparse
import json
from datetime import date

from memvet.commands.checking import check
from memvet.commands.shared import add_where_options, where_from
from memvet.commands.writing import commit_claimed, planning
from memvet.errors import Refused
from memvet.host.places import find_places
from memvet.model.finding import Finding
from memvet.options import iso_date
from memvet.store.acks import ACKS, load_acks
from memvet.text.display import displayable, plural


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="a finding's id, as a report shows it")
    parser.add_argument("--all", action="store_true", help="accept all of today's lint findings, as a baseline")
    parser.add_argument("--reason", required=True, help="why it is acceptable")
    parser.add_argument(
        "--until", metavar="YYYY-MM-DD", type=iso_date, help="the last day of silence (default: for good)"
    )
    add_where_options(parser)


def run(args: argparse.Namespace) -> int:
    today, places = args.today or date.today(), find_places(where_from(args))
    if bool(args.ids) == args.all:
        raise Refused("give finding ids, or --all, but not both")
    if not args.reason.strip():
        raise Refused("--reason is empty: say why the finding is acceptable")
    if args.until and args.until < today:
        raise Refused(f"--until={args.until} is already past")

    found = {finding.id: _about(finding) for finding in check("lint", args).findings}
    ids = list(found) if args.all else list(dict.fromkeys(id.strip("[]") for id in args.ids))
    found |= {id: {} for id in load_acks(places.memory_dir) if id not in found}  # an ack can be renewed
    if any(id not in found for id in ids):
        found |= {finding.id: _about(finding) for finding in check("install", args).findings}
    if unknown := [id for id in ids if id not in found]:
        raise Refused(f"no finding has the id {', '.join(unknown)}; `memvet lint` shows each one's id in brackets")

    ack = {"reason": displayable(args.reason), "acked": str(today)} | ({"until": str(args.until)} if args.until else {})
    lines = "".join(json.dumps({"id": id} | found[id] | ack, ensure_ascii=False) + "\n" for id in ids)
    if lines:
        with planning(places, today) as plan:
            before = plan.read(ACKS) or ""
            plan.write(ACKS, before + ("\n" if before and not before.endswith("\n") else "") + lines)
            commit_claimed(plan, places)
    print(f"Silenced {plural(len(ids), 'finding')}{f' until {args.until}' if args.until else ''}.")
    return 0


def _about(finding: Finding) -> dict[str, str]:
    """For whoever reads the file; only the id is matched."""
    return {"rule": finding.rule, "path": finding.path, "subject": finding.subject}
