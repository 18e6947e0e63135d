"""Show the repairs that lint's findings call for, and apply those that you accept.

It lists unlisted memories, finishes supersessions, quotes invalid YAML and follows renamed paths. With no ID and no
--all, it asks about each repair on a terminal, and only shows the diff anywhere else.
"""

import argparse
import sys
from collections.abc import Sequence

from memvet.commands.reviewing import add_review_arguments, ask, can_ask, preview_code, require_as_shown
from memvet.commands.shared import add_where_options
from memvet.commands.writing import commit_claimed, planning, say
from memvet.engine.target import Options
from memvet.errors import Refused
from memvet.host.places import Places, find_places
from memvet.model.finding import Finding
from memvet.options import where_from
from memvet.probe.memory import LOG
from memvet.text.display import plural
from memvet.upkeep.diff import diff
from memvet.upkeep.plan import Change, Plan
from memvet.upkeep.repairs import DELETION, examine, repaired


def add_arguments(parser: argparse.ArgumentParser) -> None:
    accepting = parser.add_mutually_exclusive_group()
    accepting.add_argument(
        "ids", nargs="*", default=[], metavar="ID", help="a finding to repair, from lint or --dry-run"
    )
    accepting.add_argument("--all", action="store_true", help="apply every repair")
    parser.add_argument("--delete-expired", action="store_true", help="include deleting archives whose time is up")
    add_review_arguments(parser)
    add_where_options(parser)


def run(args: argparse.Namespace) -> int:
    places = find_places(where_from(args))
    with planning(places, args.today) as untouched:  # settles an interrupted change before lint can see half of it
        pass
    findings = _chosen(_findings(args), args)
    if not findings:
        say("Nothing to repair.")
        return 0
    if (args.ids or args.all) and not args.dry_run:
        return _apply(dict.fromkeys(findings, ()), args, places)
    if can_ask(args):
        return _apply(_accepted(untouched, findings), args, places)
    plan, skipped = repaired(untouched, findings)
    _show(plan, findings, skipped)
    if plan.changes:
        choice = " ".join(["--delete-expired"] * args.delete_expired + (args.ids or ["--all"]))
        print(f"\nNothing has been changed. To apply exactly this: memvet fix {choice} --as-shown={preview_code(plan)}")
    return 1


def _findings(args: argparse.Namespace) -> list[Finding]:
    results, repairable = examine(Options(where_from(args), args.today))
    broken = [result for result in results if result.broke]
    if len(broken) == len(results):
        raise Refused(broken[0].reason)
    for result in broken:
        print(f"memvet fix: {result.rule} could not be checked: {result.reason}", file=sys.stderr)
    return repairable


def _chosen(findings: list[Finding], args: argparse.Namespace) -> list[Finding]:
    by_id = {finding.id: finding for finding in findings}
    for id in args.ids:
        if id not in by_id:
            raise Refused(f"{id} is not a finding that has a repair. `memvet fix --dry-run` shows those that have.")
        if by_id[id].rule == DELETION and not args.delete_expired:
            raise Refused(f"The repair of {id} deletes {by_id[id].path}. To accept that, add --delete-expired.")
    if args.ids:
        return [finding for finding in findings if finding.id in args.ids]
    offered = [finding for finding in findings if args.delete_expired or finding.rule != DELETION]
    if expired := len(findings) - len(offered):
        say(f"{plural(expired, 'expired archive')} can be deleted with --delete-expired.")
    return offered


def _accepted(untouched: Plan, findings: list[Finding]) -> dict[Finding, Sequence[Change]]:
    """Ask about each repair, with no lock held. Those accepted come with the changes that were shown for them."""
    accepted: dict[Finding, Sequence[Change]] = {}
    for finding in findings:
        plan, skipped = repaired(untouched, [finding])
        _show(plan, [finding], skipped)
        answer = "n" if skipped else ask("Apply? [y]es, [N]o, [q]uit: ")
        if answer == "q":
            break
        if answer == "y":
            accepted[finding] = [change for change in plan.changes if change.path != LOG]
    return accepted


def _apply(accepted: dict[Finding, Sequence[Change]], args: argparse.Namespace, places: Places) -> int:
    with planning(places, args.today) as plan:
        stale = {
            finding: f"{change.path} changed after the preview."
            for finding, shown in accepted.items()
            for change in shown
            if plan.read(change.path) != change.before
        }
        plan, skipped = repaired(plan, [finding for finding in accepted if finding not in stale])
        require_as_shown(plan, args.as_shown)
        changed = commit_claimed(plan, places)
    skipped |= stale
    if not can_ask(args) or args.ids or args.all:
        _show(plan, [finding for finding in accepted if finding not in skipped], {})
    for finding, reason in skipped.items():
        say(f"Left alone: {finding.id} {finding.location}. {reason}")
    say(f"Applied {plural(len(accepted) - len(skipped), 'repair')} to {plural(len(changed), 'file')}.")
    return 2 if skipped else 0


def _show(plan: Plan, findings: list[Finding], skipped: dict[Finding, str]) -> None:
    for finding in findings:
        say(f"{finding.id}  {finding.rule}  {finding.location} {finding.message}")
        if finding in skipped:
            say(f"    No repair: {skipped[finding]}")
    print(f"\n{diff(plan)}", end="")
