"""`lint` and `verify`: each runs half of the checks and writes the report. `weekly` and `ack` use the same run."""

import argparse
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from memvet import options
from memvet.display import displayable
from memvet.engine.results import CHANGED_CODE, Run
from memvet.errors import Refused
from memvet.host.places import find_places
from memvet.options import add_options, add_where_options
from memvet.plugin.runner import run_checks
from memvet.report import FORMATS, render

# pytest writes these two reports itself, given these options.
_BY_PYTEST = {
    "html": ["--html={file}"],
    "junit": ["--junitxml={file}", "--override-ini=junit_logging=system-out", "--override-ini=junit_suite_name=memvet"],
}


def add_lint_arguments(parser: argparse.ArgumentParser) -> None:
    _add_checking_arguments(parser, options.LINT | options.CHANGED)


def run_lint(args: argparse.Namespace) -> int:
    """Check the memories, the indexes, the logs and the instructions. It changes nothing, and needs no install."""
    if args.changed is not None:
        args.select, args.notes = ",".join(filter(None, (CHANGED_CODE, args.select))), True
    return _check_and_report("lint", args)


def add_verify_arguments(parser: argparse.ArgumentParser) -> None:
    _add_checking_arguments(parser, options.VERIFY)


def run_verify(args: argparse.Namespace) -> int:
    """Check that the harness is installed and works. It changes nothing. --format=md gives the report to paste back."""
    return _check_and_report("install", args)


def _add_checking_arguments(parser: argparse.ArgumentParser, own: options.Declarations) -> None:
    add_options(parser, "what to check", own | options.CHECKS)
    add_rules_option(parser)
    parser.add_argument("--format", choices=FORMATS, default="text", help="the kind of report (default: text)")
    parser.add_argument("--notes", action="store_true", help="list the notes, which the text report only counts")
    parser.add_argument("--long", action="store_true", help="list every error and warning, and not only a screenful")
    parser.add_argument("--output", metavar="FILE", help="write the report there, and not to standard output")
    add_where_options(parser)


def add_rules_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rules", metavar="DIR", help="a folder of your own rules, besides ~/.claude/memvet/rules")


def own_rule_folders(args: argparse.Namespace, mark: str = "lint") -> list[Path]:
    """The folders of the user's own rules.

    None is inside a memory folder: agents write there unasked, and a stranger's folder must be safe to lint.
    """
    usual = find_places(options.where_from(args)).claude_dir / "memvet/rules"
    folders = [usual] if usual.is_dir() else []
    if open_to_all := next((p for p in [*folders, *usual.rglob("*")] if p.exists() and p.stat().st_mode & 0o002), None):
        if mark != "install":  # there, `file-modes` reports it
            raise Refused(f"Anybody can write to {open_to_all}, so your own rules are not run. Run `chmod o-w` on it.")
        folders = []
    if given := getattr(args, "rules", None):
        folders.append(Path(given).expanduser().absolute())
        if not folders[-1].is_dir():
            raise Refused(f"--rules needs a folder, and {given} is not one")
    return folders


def check(mark: str, args: argparse.Namespace, *more: str) -> Run:
    """`more` are options for pytest itself."""
    given = options.as_given(args, options.WHERE | options.CHECKS | options.LINT | options.CHANGED | options.VERIFY)
    run = run_checks(mark, [*more, *given], own_rule_folders(args, mark))
    run.given += tuple(displayable(option) for option in options.as_given(args, ["--rules"]))
    return run


def _check_and_report(mark: str, args: argparse.Namespace) -> int:
    if args.format in _BY_PYTEST:
        with TemporaryDirectory() as scratch:
            file = Path(scratch, "report")
            run = check(mark, args, *(option.format(file=file) for option in _BY_PYTEST[args.format]))
            report = file.read_text(encoding="utf-8")
        if args.format == "junit":
            from memvet.report.machine import with_rule_names

            report = with_rule_names(report, run)
    else:
        run = check(mark, args)
        colour = sys.stdout.isatty() and not args.output and "NO_COLOR" not in os.environ
        report = render(run, args.format, colour, notes=args.notes, long=args.long)
    if args.output:
        output = Path(args.output).expanduser()
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(report, encoding="utf-8")
    else:
        sys.stdout.buffer.write(report.encode())
    return run.exit_status
