"""Lint all memory, and file the report as lint-reports/YYYY-MM-DD.md in the shared folder. The timer runs this."""

import argparse
from contextlib import suppress
from datetime import date
from importlib.util import find_spec
from textwrap import indent

from memvet.display import displayable, traceback_text, with_tilde
from memvet.errors import CannotCheck
from memvet.host.places import find_places
from memvet.options import LINT, add_options, add_where_options, where_from

_ONE_PROJECT = "print the report on this project alone, and file nothing"
_LIBRARIES = ("jinja2", "jsonschema", "pyromark", "pytest", "yaml")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="only show that the linter starts; write nothing")
    add_options(parser, "what to check", {"--project": LINT["--project"] | {"help": _ONE_PROJECT}})
    add_where_options(parser)


def run(args: argparse.Namespace) -> int:
    return _show_that_it_starts() if args.check else _lint_and_file(args)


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
    path = file_weekly(places, today, report, lint)
    print(displayable(f"{outcome} Report: {path}"))
    return lint.exit_status if lint else 2
