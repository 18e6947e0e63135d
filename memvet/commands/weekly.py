"""Lint all memory, verify the install, and file the report as lint-reports/YYYY-MM-DD.md. The timer runs this."""

import argparse
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from datetime import date
from importlib.util import find_spec
from textwrap import indent
from typing import TYPE_CHECKING

from memvet.display import displayable, traceback_text, with_tilde
from memvet.errors import CannotCheck
from memvet.host.places import Places, find_places
from memvet.options import LINT, add_options, add_where_options, where_from
from memvet.probe.places import rehearsal_folder

if TYPE_CHECKING:
    from memvet.engine.results import Finding

_ONE_PROJECT = "print the report on this project alone, and file nothing"
_RULES_ON_HOOKS = {
    *("files-present", "scripts-executable", "settings-valid", "settings-override", "home-moved"),
    *("hooks-enabled", "hooks-registered", "hooks-run", "flush-delivered", "session-works"),
}
_NOTIFIERS = (
    ("notify-send", "--", "memvet"),
    (
        "osascript",
        "-e",
        "on run argv",
        "-e",
        'display notification (item 1 of argv) with title "memvet"',
        "-e",
        "end run",
    ),
)
_LIBRARIES = ("jinja2", "jsonschema", "pyromark", "pytest", "yaml")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="only show that the linter starts; write nothing")
    add_options(parser, "what to check", {"--project": LINT["--project"] | {"help": _ONE_PROJECT}})
    add_where_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.check:
        return _show_that_it_starts()
    if scratch := rehearsal_folder():
        print(f"Linting a throw-away folder in place of {find_places(where_from(args)).memory_dir}")
        args.home = args.claude_dir = args.dev_dir = scratch
        args.memory_dir = os.path.join(scratch, "memory")
    return _lint_and_file(args)


def _show_that_it_starts() -> int:
    from memvet.engine.catalogue import load_rules

    if missing := [name for name in _LIBRARIES if not find_spec(name)]:
        raise CannotCheck(f"its environment lacks {', '.join(missing)}")
    print(f"memvet weekly: {len(load_rules('memory'))} rules ready")
    return 0


def _lint_and_file(args: argparse.Namespace) -> int:
    from memvet.edit.reports import file_weekly
    from memvet.hooks.register import register_all

    places, today = find_places(where_from(args)), args.today or date.today()
    if not places.memory_dir.is_dir():
        raise CannotCheck(f"there is no memory folder at {places.memory_dir}, to lint or to keep a report in")
    try:
        # Imported here, so that a library that has gone missing still leaves a report.
        from memvet.commands.checking import check
        from memvet.report import render
        from memvet.report.outline import summary

        lint = check("lint", args)
        report, outcome = render(lint, "md"), summary(lint)
    except Exception as error:
        cause = displayable(str(error), multiline=True) if isinstance(error, CannotCheck) else traceback_text()
        lint, outcome = None, "The weekly run broke, and nothing was checked."
        details = indent(with_tilde(cause, str(places.home)), "    ")
        report = f"# Memory lint — {today}\n\n**{outcome}** `memvet verify` may say why.\n\n{details}\n"
    if args.project:  # a part must not pass for the week's report on the whole
        print(report, end="")
        return lint.exit_status if lint else 2
    with suppress(OSError):  # the report matters more
        register_all(*map(str, (places.home, places.claude_dir, places.dev_dir, places.state_dir)))
    faults = _faults_of_the_install(args) if lint and places.record and not args.memory_dir else []
    if faults:
        lines = "\n".join(f"{one.location} {one.message}. {one.fix}" for one in faults)
        report += f"\n## The install is damaged\n\n{indent(lines, '    ')}\n"
    path = file_weekly(places, today, report, lint)
    print(displayable(f"{outcome} Report: {path}"))
    if faults:
        return _raise_the_alarm(faults, places, lint.exit_status if lint else 2)
    return lint.exit_status if lint else 2


def _faults_of_the_install(args: argparse.Namespace) -> list[Finding]:
    """Other tools overwrite settings, long after the install. The schedule is left out, as this run has come."""
    from memvet.commands.checking import check

    results = [result for result in check("install", args).results if not (result.spec or "").startswith("6.6")]
    return [finding for result in results for finding in result.findings if finding.severity == "error"]


def _raise_the_alarm(faults: list[Finding], places: Places, status: int) -> int:
    """Leave a line for the next session. If no hook may show it, notify the desktop, and fail the scheduler's job."""
    from memvet.hooks.health import INSTALL_NEWS

    news = f"The weekly check found that {faults[0].location} {faults[0].message}."
    print(news, file=sys.stderr)
    with suppress(OSError):
        places.state_dir.mkdir(0o700, parents=True, exist_ok=True)
        (places.state_dir / INSTALL_NEWS).write_text(news, encoding="utf-8")
    if not any(fault.rule in _RULES_ON_HOOKS for fault in faults):
        return max(status, 1)
    for program, *arguments in _NOTIFIERS:
        if places.is_own_home and shutil.which(program):
            with suppress(OSError, subprocess.TimeoutExpired):
                subprocess.run([program, *arguments, f"{news} Run: memvet verify"], capture_output=True, timeout=10)
    return 2
