"""The options that commands share, and the one way in which they fail."""

import argparse
import sys
from collections.abc import Callable
from datetime import date
from typing import Any

from memvet.errors import CannotCheck, Refused
from memvet.host.places import Where


def iso_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date in the form YYYY-MM-DD") from None


WHERE_OPTIONS: dict[str, dict[str, Any]] = {
    "--home": {"metavar": "DIR", "help": "the home folder (default: yours)"},
    "--claude-dir": {"metavar": "DIR", "help": "the client's folder (default: $CLAUDE_CONFIG_DIR or ~/.claude)"},
    "--dev-dir": {"metavar": "DIR", "help": "the code that memories cite (default: $AILI_DEV_DIR or ~/Development)"},
    "--memory-dir": {"metavar": "DIR", "help": "the memory folder (default: the installed one)"},
    "--today": {"metavar": "YYYY-MM-DD", "type": iso_date, "help": "act as if this were the date"},
}


def add_where_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("where and when")
    for name, settings in WHERE_OPTIONS.items():
        group.add_argument(name, **settings)


def where_from(args: argparse.Namespace) -> Where:
    return Where(args.home, args.claude_dir, args.dev_dir, args.memory_dir)


def guarded(program: str, job: Callable[[], int]) -> int:
    """Run a command so that exit status 1 only ever means findings."""
    try:
        return job()
    except (Refused, CannotCheck, OSError) as error:
        from memvet.text.display import displayable

        print(f"{program}: {displayable(str(error), multiline=True)}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    except Exception:
        from memvet.text.display import traceback_text

        print(f"{traceback_text()}\n{program}: this is a fault in memvet.", file=sys.stderr)
    return 2
