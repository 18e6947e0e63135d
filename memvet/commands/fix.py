"""Show the repairs that lint's findings call for, and apply those that you accept.

It lists unlisted memories, makes room in the index, finishes supersessions, quotes invalid YAML and follows renamed
paths. With no ID and no --all, it asks about each repair on a terminal, and only shows the diff anywhere else.
"""

import argparse
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import NamedTuple

from memvet.commands.writing import (
    add_review_arguments,
    ask,
    can_ask,
    commit_claimed,
    planning,
    preview_code,
    require_as_shown,
    say,
)
from memvet.display import plural
from memvet.edit.plan import Change, Plan, diff
from memvet.edit.repairs import examine, is_deletion, repaired
from memvet.edit.transaction import retried
from memvet.engine import facts
from memvet.engine.catalogue import require_known
from memvet.engine.results import Finding
from memvet.engine.target import Target
from memvet.errors import Refused, ambiguous
from memvet.host.places import Places
from memvet.memory.own_files import CONFIG, read_config
from memvet.options import CHECKS, LINT, WHERE, add_options, add_where_options, as_given, selected_rules
from memvet.plugin.targets import local_targets
from memvet.probe.memory import LOG
from memvet.probe.versions import has_versions

Accepted = dict[Finding, Sequence[Change]]  # each with the changes that were shown for it
_NARROWING = ("--select", "--project", "--all-projects")


class FolderRepairs(NamedTuple):
    """The repairs in one folder."""

    places: Places
    untouched: Plan
    findings: list[Finding]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    accepting = parser.add_mutually_exclusive_group()
    accepting.add_argument(
        "ids", nargs="*", default=[], metavar="ID", help="a finding to repair, from lint or --dry-run"
    )
    accepting.add_argument("--all", action="store_true", help="apply every repair")
    parser.add_argument("--delete-expired", action="store_true", help="include deleting archives whose time is up")
    add_review_arguments(parser)
    add_options(parser, "what to repair", {name: (LINT | CHECKS)[name] for name in _NARROWING})
    add_where_options(parser)


def run(args: argparse.Namespace) -> int:
    require_known(selected_rules(args), "--select")
    jobs = _chosen([job for target in local_targets(args) if (job := _job(target, args))], args)
    if not jobs:
        say("Nothing to repair.")
        return 0
    if (args.ids or args.all) and not args.dry_run:
        return _apply([(job.places, dict.fromkeys(job.findings, ())) for job in jobs], args)
    if can_ask(args):
        return _apply(list(_accepted(jobs)), args)
    plans = []
    for places, untouched, findings in jobs:
        plan, skipped = repaired(untouched, findings)
        _show(places, plan, findings, skipped)
        plans.append(plan)
    if any(plan.changes for plan in plans):
        choice = ["--delete-expired"] * args.delete_expired + (args.ids or ["--all"])
        choice += as_given(args, (*_NARROWING, *WHERE))
        command = shlex.join(["memvet", "fix", *choice, f"--as-shown={preview_code(*plans)}"])
        print(f"\nNothing has been changed. To apply exactly this: {command}")
    return 1


def _job(target: Target, args: argparse.Namespace) -> FolderRepairs | None:
    places = target.get(facts.places)
    may_be_lost = has_versions(str(places.state_dir), str(places.memory_dir))
    if not target.options.has_memory or (places.project and not places.memory_dir.exists() and not may_be_lost):
        return None
    damage = [each for folder in places.config_dirs for each in read_config(folder / CONFIG, target.host)[1]]
    if damage and args.delete_expired:
        raise Refused(
            f"{damage[0].path} is damaged, so `archive_days` may be misread. Mend it before deleting anything."
        )
    with planning(places, args.today) as untouched:  # settles an interrupted change before lint can see half of it
        pass
    results, repairable = examine(target)
    broken = [result for result in results if result.broke]
    if len(broken) == len(results):
        raise Refused(broken[0].reason)
    for result in broken:
        print(f"memvet fix: {result.rule} could not be checked: {result.reason}", file=sys.stderr)
    rules = selected_rules(args)
    return FolderRepairs(places, untouched, [one for one in repairable if not rules or one.rule in rules])


def _chosen(jobs: list[FolderRepairs], args: argparse.Namespace) -> list[FolderRepairs]:
    findings = [finding for job in jobs for finding in job.findings]
    for id in args.ids:
        if not (named := [finding for finding in findings if finding.id == id]):
            raise Refused(f"{id} is not a finding that has a repair. `memvet fix --dry-run` shows those that have.")
        if len(named) > 1 and not args.all_projects:
            raise ambiguous(id, [finding.folder for finding in named])
        if is_deletion(named[0]) and not args.delete_expired:
            raise Refused(f"The repair of {id} deletes {named[0].path}. To accept that, add --delete-expired.")

    def is_chosen(finding: Finding) -> bool:
        return finding.id in args.ids if args.ids else args.delete_expired or not is_deletion(finding)

    if not args.ids and (expired := sum(not is_chosen(finding) for finding in findings)):
        say(f"{plural(expired, 'expired archive')} can be deleted with --delete-expired.")
    narrowed = (job._replace(findings=list(filter(is_chosen, job.findings))) for job in jobs)
    return [job for job in narrowed if job.findings]


def _accepted(jobs: list[FolderRepairs]) -> Iterator[tuple[Places, Accepted]]:
    """Ask about each repair, with no lock held."""
    for places, untouched, findings in jobs:
        accepted: Accepted = {}
        answer = ""
        for finding in findings:
            plan, skipped = repaired(untouched, [finding])
            _show(places, plan, [finding], skipped)
            answer = "n" if skipped else ask("Apply? [y]es, [N]o, [q]uit: ")
            if answer == "q":
                break
            if answer == "y":
                accepted[finding] = [change for change in plan.changes if change.path != LOG]
        yield places, accepted
        if answer == "q":
            return


@retried
def _apply(folders: list[tuple[Places, Accepted]], args: argparse.Namespace) -> int:
    left_alone: dict[Finding, str] = {}
    plans = []
    with ExitStack() as locks:
        for places, accepted in folders:
            plan = locks.enter_context(planning(places, args.today))
            stale = {
                finding: f"{change.path} changed after the preview."
                for finding, shown in accepted.items()
                for change in shown
                if plan.read(change.path) != change.before
            }
            plan, skipped = repaired(plan, [finding for finding in accepted if finding not in stale])
            plans.append(plan)
            left_alone |= skipped | stale
        require_as_shown(plans, args.as_shown)
        changed = sum(len(commit_claimed(plan, places)) for plan, (places, _) in zip(plans, folders, strict=True))
    if not can_ask(args) or args.ids or args.all:
        for plan, (places, accepted) in zip(plans, folders, strict=True):
            _show(places, plan, [finding for finding in accepted if finding not in left_alone], {})
    for finding, reason in left_alone.items():
        say(f"Left alone: {finding.id} {finding.location}. {reason}")
    applied = sum(len(accepted) for _, accepted in folders) - len(left_alone)
    say(f"Applied {plural(applied, 'repair')} to {plural(changed, 'file')}.")
    return 2 if left_alone else 0


def _show(places: Places, plan: Plan, findings: list[Finding], skipped: dict[Finding, str]) -> None:
    if places.project:
        say(f"In {places.project.name} ({places.memory_dir}):")
    for finding in findings:
        say(f"{finding.id}  {finding.rule}  {finding.location} {finding.message}")
        if finding in skipped:
            say(f"    No repair: {skipped[finding]}")
    print(f"\n{diff(plan)}", end="")
