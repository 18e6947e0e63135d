"""Lint, and file the report as lint-reports/YYYY-MM-DD.md in the memory folder. The timer runs this."""

import argparse
from datetime import date

from memvet.commands.checking import check
from memvet.commands.shared import add_where_options, where_from
from memvet.engine.catalogue import load_rules
from memvet.errors import CannotCheck
from memvet.host.places import find_places
from memvet.report.formats import render
from memvet.report.outline import summary
from memvet.report.templates import md_fenced
from memvet.text.display import displayable, traceback_text, with_tilde
from memvet.upkeep.reports import file_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="only show that the linter starts; write nothing")
    add_where_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.check:
        print(f"memvet weekly: {len(load_rules('memory', 'instructions'))} rules ready")
        return 0
    places, today = find_places(where_from(args)), args.today or date.today()
    try:
        lint = check("lint", args)
        report = render(lint, "md")
    except Exception as error:
        cause = displayable(str(error), multiline=True) if isinstance(error, CannotCheck) else traceback_text()
        lint = None
        report = (
            f"# Memory lint — {today}\n\n**The weekly run broke, and nothing was checked.** "
            f"`memvet verify` may say why.\n\n{md_fenced(with_tilde(cause, str(places.home)))}\n"
        )
    path = file_report(places.memory_dir, today, report, lint)
    print(displayable(f"{summary(lint) if lint else 'The run broke.'} Report: {path}"))
    return lint.exit_status if lint else 2
