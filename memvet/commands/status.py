"""Say whether memory is working here: what loads, whether the hooks and tools work, and what to do next.

It changes nothing, and needs no install. The exit status is 1 when there is a next step, and 0 when all is well.
"""

import argparse
import os
import re
import sys
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from memvet import __version__
from memvet.commands.scopes import add_project_option, scopes_from
from memvet.display import displayable, plural, with_tilde
from memvet.edit import waiting
from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate_all
from memvet.engine.results import SEVERITIES
from memvet.engine.target import Options, Target
from memvet.hooks.event import Harness
from memvet.hooks.state import changing_state
from memvet.host.places import Places, Where, find_account
from memvet.memory.document import Document
from memvet.memory.index import MAX_LINES, MAX_UNITS, measure_load
from memvet.memory.last_run import load_last_run
from memvet.options import add_where_options
from memvet.probe.adoption import earlier_folders
from memvet.probe.files import names_in, read
from memvet.probe.memory import ARCHIVE, INDEX, MAX_LOG_BYTES, REPORTS, can_list, is_memory, walk
from memvet.probe.places import own_environment
from memvet.probe.projects import Project, is_same

_SHOWN_FAULTS = 3
_SHOWN_PROJECTS = 6
# The weekly lint has a line of its own here, and Codex's part is no part of a Claude Code session.
_LEFT_TO_VERIFY = ("test_weekly", "test_with_codex", "test_live")


class Row(NamedTuple):
    label: str
    text: str
    step: str = ""  # what to do, when this row shows a fault


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_project_option(parser)
    add_where_options(parser)


def run(args: argparse.Namespace) -> int:
    scopes = scopes_from(args)
    places, project, today = scopes.shared, scopes.project, args.today or date.today()
    is_installed = bool(places.record) or os.path.lexists(places.claude_dir / "hooks/memory-flush-prompt.sh")
    where = f"{project.name}, in {project.root or 'a folder that is gone'}" if project else "none here"
    rows = [Row("Project", where), *([] if project or scopes.is_alone else _elsewhere(places))]
    if project and project.opted_out_by:
        headline = "This project has opted out of memory, so nothing is loaded or saved here."
        rows.append(Row("Opted out", f"by {project.opted_out_by}"))
    else:
        folders = _folders(places, project)
        harness = [*_version(places), *_harness(places, args)] if is_installed else [_not_installed()]
        loaded = {label: folder for label, folder in folders.items() if is_installed or label != "Shared"}
        loads = [row for label, folder in loaded.items() for row in (Row(label, folder), _contents(folder, today))]
        loads += [] if is_installed or not project or project.is_loaded else [Row("", "auto memory is off: none loads")]
        upkeep = [*_left_behind(places, project), _unsaved(places, project), _notes(folders, project)]
        upkeep += [_linted(places, today)] if is_installed else []
        rows += loads + harness + upkeep
        step = next((row.step for row in harness + loads + upkeep if row.step), "")
        headline = f"Next: {step}" if step else "Memory is working here."
    for line in [headline, *(f"  {row.label:<12}{row.text}" for row in rows)]:
        print(displayable(with_tilde(line, str(places.home))))
    return int(any(row.step for row in rows))


def _folders(places: Places, project: Project | None) -> dict[str, str]:
    shared = str(places.shared_dir)
    has_own = project and not is_same(project.folder, shared)
    return {"Its memory": project.folder, "Shared": shared} if project and has_own else {"Shared": shared}


def _elsewhere(places: Places) -> list[Row]:
    """Outside a project only the shared memory shows, and its being empty must not look like a loss."""
    names = [project.name for project in find_account(places)["folders"] if not project.agent]
    if not names:
        return []
    more = f" and {len(names) - _SHOWN_PROJECTS:,} more" if names[_SHOWN_PROJECTS:] else ""
    return [Row("Elsewhere", f"{', '.join(names[:_SHOWN_PROJECTS])}{more}; --project=NAME shows one")]


def _version(places: Places) -> list[Row]:
    """The hooks run a copy of memvet that the install made, so upgrading this command does not reach them."""
    environment, installed = own_environment(places.record), str(places.record.get("version"))
    if not environment or is_same(environment, sys.prefix):
        return []
    if installed == __version__:
        from memvet.commands.install import installer

        if installer.environment.has_this_code(Path(environment).parent, bool(places.record.get("semantic"))):
            return []
        return [Row("Version", f"the hooks run another build of {installed}; `memvet install` gives them this one")]
    theirs, ours = ([int(number) for number in re.findall(r"\d+", each)] for each in (installed, __version__))
    if theirs < ours:
        step = f"Run `memvet install`, to upgrade the hooks and tools to {__version__}."
    else:
        step = f"Upgrade this command, or use {places.claude_dir}/memvet/memvet in its place."
    return [Row("Version", f"the hooks run {installed}, and this command is {__version__}", step)]


def _not_installed() -> Row:
    step = "Run `memvet install`. Until then there is only the client's own memory."
    return Row("Hooks", "and tools are not installed", step)


def _harness(places: Places, args: argparse.Namespace) -> list[Row]:
    """Ask the rules of `memvet verify`, so that the two commands cannot disagree."""
    rules = [
        rule
        for rule in load_rules("install")
        if not Path(rule.check.__code__.co_filename).name.startswith(_LEFT_TO_VERIFY)
    ]
    results = evaluate_all(rules, Target(Options(Where(args.home, args.claude_dir, args.dev_dir), args.today)))
    findings = [finding for result in results for finding in result.findings if finding.fails]
    findings.sort(key=lambda finding: SEVERITIES.index(finding.severity))
    faults = [Row("", f"{each.location} {each.message}", each.fix or "Run `memvet verify`.") for each in findings]
    unchecked = dict.fromkeys(result.reason.rpartition("\n")[2] for result in results if result.broke)
    faults += [Row("", f"could not check: {reason}", "Run `memvet verify`.") for reason in unchecked]
    if faults:
        count = f"and tools: `memvet verify` finds {plural(len(faults), 'fault')}"
        return [Row("Hooks", count), *faults[:_SHOWN_FAULTS]]
    passed = plural(sum(result.status == "passed" for result in results), "check")
    unverified = ", ".join(result.rule for result in results if result.status == "not-verified")
    return [Row("Hooks", f"and tools pass {passed}" + (f"; not verified: {unverified}" if unverified else ""))]


def _contents(folder: str, today: date) -> Row:
    """How many memories a folder has, when the last was saved, and how much of its index reaches a session."""
    if not can_list(folder):
        if read(folder) is None:
            return Row("", "no memories yet")
        return Row("", "cannot be read", f"Make {folder} a folder that you can read.")
    times = []
    for path, entry in walk(folder):
        if is_memory(path) and not path.startswith(f"{ARCHIVE}/"):
            with suppress(OSError):  # a link that leads nowhere is for the lint to report
                times.append(entry.stat().st_mtime)
    saved = f", last saved {_ago(date.fromtimestamp(max(times)), today)}" if times else ""
    count = plural(len(times), "memory", "memories") + saved
    index = read(os.path.join(folder, INDEX), MAX_LOG_BYTES)
    if index is None:
        return Row("", f"{count}; no index", "Run `memvet fix`, to list the memories in an index." if times else "")
    if index["problem"]:
        return Row(
            "", f"{count}; the index {index['problem']}", f"Make {folder}/{INDEX} a text file that you can read."
        )
    load = measure_load(Document(INDEX, index))
    size = f"{count}; index {load.lines:,}/{MAX_LINES} lines, {load.units:,}/{MAX_UNITS:,} characters"
    if load.first_lost_line is None:
        return Row("", size)
    return Row("", f"{size}, cut at line {load.first_lost_line}", "Run `memvet fix`, to make room in the full index.")


def _left_behind(places: Places, project: Project | None) -> list[Row]:
    if not project or project.is_pooled:
        return []
    earlier = earlier_folders(project, str(places.claude_dir), str(places.state_dir))
    return [Row("Left behind", each.folder, "Run `memvet adopt`, to bring that memory over.") for each in earlier[:1]]


def _unsaved(places: Places, project: Project | None) -> Row:
    harness = Harness(str(places.home), str(places.claude_dir), str(places.shared_dir), str(places.state_dir), "status")
    harness.keeps_state = False
    with changing_state(harness) as state:
        here = [one for one in state.sessions.values() if not project or is_same(one.folder, project.folder)]
    running, ended = (sum(one.turns for one in here if one.is_over == is_over) for is_over in (False, True))
    parts = [f"{plural(running, 'turn')} in running sessions, until their next flush"] if running else []
    parts += [f"{plural(ended, 'turn')} of ended sessions, which the next session is offered"] if ended else []
    return Row("Unsaved", "; ".join(parts) or "nothing")


def _notes(folders: dict[str, str], project: Project | None) -> Row:
    roots = [project.root] if project and project.root else []
    if count := sum(waiting.count(folder, *roots) for folder in folders.values()):
        return Row("Inbox", f"{plural(count, 'note')} from other agents", "Run `memvet inbox`, to review what waits.")
    return Row("Inbox", "empty")


def _linted(places: Places, today: date) -> Row:
    reports = places.shared_dir / REPORTS
    if load_last_run(places.state_dir, places.shared_dir).get("broken"):
        return Row("Linted", "the last run could not finish", "Run `memvet lint`, to see what stops it.")
    for name in reversed(names_in(str(reports))):
        with suppress(ValueError):
            day = date.fromisoformat(name.removesuffix(".md"))
            return Row("Linted", f"{_ago(day, today)}: {reports / name}")
    return Row("Linted", "not yet; the next session start does it")


def _ago(day: date, today: date) -> str:
    return "today" if day == today else f"on {day}" if day > today else f"{plural((today - day).days, 'day')} ago"
