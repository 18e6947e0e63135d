"""Silence findings that you have looked at.

Acks are lines in memvet-acks.jsonl, in each memory folder. Those of the install are in ~/.claude/memvet/acks.jsonl.
"""

import argparse
import json
import sys
from datetime import date
from pathlib import Path

from memvet.commands.checking import add_rules_option, check
from memvet.commands.writing import commit_claimed, planning
from memvet.display import displayable, plural
from memvet.edit.transaction import retried
from memvet.engine import facts
from memvet.engine.results import FAILED_TEST, OWN_FILES, Finding
from memvet.errors import CannotCheck, Refused, ambiguous
from memvet.host.places import Places, find_places
from memvet.memory.own_files import ACKS, INSTALL_ACKS, read_acks
from memvet.options import CHECKS, LINT, add_options, add_where_options, iso_date, where_from
from memvet.plugin.targets import local_targets
from memvet.probe.files import without_tilde
from memvet.report.outline import unanswered

Entries = dict[Path, dict[str, dict[str, str]]]  # the start of each ack's line, by file and then by finding id
_GRAVE = ("secret", "lost-memory")  # at any severity


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="a finding's id, as a report shows it")
    parser.add_argument(
        "--all", action="store_true", help="accept today's warnings and notes, and the errors of the rules in --select"
    )
    parser.add_argument("--reason", required=True, help="why it is acceptable")
    parser.add_argument(
        "--until", metavar="YYYY-MM-DD", type=iso_date, help="the last day of silence (default: for good)"
    )
    add_options(parser, "what to check", LINT | {"--select": CHECKS["--select"]})
    add_rules_option(parser)
    add_where_options(parser)


def run(args: argparse.Namespace) -> int:
    today, ids = args.today or date.today(), {id.strip("[]") for id in args.ids}
    if (ids and args.all) or not (ids or args.all or args.select):
        raise Refused("give finding ids, or --all, but not both")
    if not args.reason.strip():
        raise Refused("--reason is empty: say why the finding is acceptable")
    if args.until and args.until < today:
        raise Refused(f"--until={args.until} is already past")

    places = find_places(where_from(args))
    chosen = _named(ids, args, places) if ids else _entries(_baseline(args), places)
    ack = {"reason": displayable(args.reason), "acked": str(today)} | ({"until": str(args.until)} if args.until else {})
    for path, entries in chosen.items():
        lines = "".join(json.dumps(entry | ack, ensure_ascii=False) + "\n" for entry in entries.values())
        _append(lines, path, places, today)
    count = plural(sum(map(len, chosen.values())), "finding")
    print(f"Silenced {count}{f' until {args.until}' if args.until else ''}.")
    return 0


def _baseline(args: argparse.Namespace) -> list[Finding]:
    """An error, a secret or a loss is accepted only by its id, or by its rule's."""
    lint = check("lint", args)
    if lint.exit_status == 2 and all(seen["memories"] is None for seen in lint.overviews):
        raise CannotCheck(unanswered(lint)[0].reason)
    for gap in unanswered(lint):
        print(f"Not in the baseline ({', '.join(gap.rules)}): {gap.reason}", file=sys.stderr)
    grave = {one for one in lint.findings if not args.select and (one.severity == "error" or one.rule in _GRAVE)}
    if grave:
        rules = ", ".join(sorted({finding.rule for finding in grave}))
        advice = "Mend them, or name them by id or with --select."
        print(f"Left alone: {plural(len(grave), 'grave finding')} ({rules}). {advice}", file=sys.stderr)
    return [finding for finding in lint.findings if finding not in grave]


def _named(ids: set[str], args: argparse.Namespace, places: Places) -> Entries:
    chosen = _entries([finding for finding in check("lint", args).findings if finding.id in ids], places)
    if ids.difference(*chosen.values()) and not (args.project or args.select):
        findings = [finding for finding in check("install", args).findings if finding.id in ids]
        chosen |= _entries(findings, places, places.claude_dir / INSTALL_ACKS)
    # A finding that is silenced already is in no report, and its ack can still be given a new reason or date.
    if unknown := ids.difference(*chosen.values()):
        files = [target.get(facts.places).memory_dir / ACKS for target in local_targets(args)]
        for path in (*files, places.claude_dir / INSTALL_ACKS):
            for id in unknown.intersection(read_acks(path)[0]):
                chosen.setdefault(path, {})[id] = {"id": id}
    if unknown := ids.difference(*chosen.values()):
        advice = "give `ack` the same --memory-dir or --dev-dir as the report that showed it"
        never = "A failed test and a damaged config or acks file cannot be silenced."
        raise Refused(f"no finding has the id {', '.join(sorted(unknown))}: {advice}. {never}")
    for id in [] if args.all_projects else sorted(ids):
        if len(folders := [str(path.parent) for path, own in chosen.items() if id in own and path.name == ACKS]) > 1:
            raise ambiguous(id, folders)
    return chosen


def _entries(findings: list[Finding], places: Places, file: Path | None = None) -> Entries:
    """Only the id is matched; the rest is for whoever reads the file."""
    entries: Entries = {}
    for one in findings:
        if one.group != FAILED_TEST and (one.rule, one.severity) != (OWN_FILES, "error"):
            path = file or Path(without_tilde(one.folder, str(places.home)), ACKS)
            entry = {"id": one.id, "rule": one.rule, "path": one.path, "subject": one.subject}
            entries.setdefault(path, {})[one.id] = entry
    return entries


@retried
def _append(lines: str, path: Path, places: Places, today: date) -> None:
    if path.name != ACKS:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+", encoding="utf-8", errors="surrogateescape") as file:
            file.seek(0)
            file.write(_missing_newline(file.read()) + lines)
        return
    places = places._replace(memory_dir=path.parent)
    with planning(places, today) as plan:
        before = plan.read(ACKS) or ""
        plan.write(ACKS, before + _missing_newline(before) + lines)
        commit_claimed(plan, places)


def _missing_newline(text: str) -> str:
    return "\n" if text and not text.endswith("\n") else ""
