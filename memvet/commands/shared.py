"""The options that commands share, and the one way in which they fail."""

import argparse
import sys
from collections.abc import Callable

from memvet.errors import CannotCheck, Refused
from memvet.options import WHERE, Declarations


def add_options(parser: argparse.ArgumentParser, title: str, declarations: Declarations) -> None:
    group = parser.add_argument_group(title)
    for name, settings in declarations.items():
        group.add_argument(name, **settings)


def add_where_options(parser: argparse.ArgumentParser) -> None:
    add_options(parser, "where and when", WHERE)


def ambiguous(id: str, folders: list[str]) -> Refused:
    """Files of one name in two projects can have the same fault, and then the same id."""
    remedy = "Say which with --project=NAME or --project=shared, or pass --all-projects."
    return Refused(f"{id} is the id of a finding in each of {', '.join(folders)}. {remedy}")


def guarded(program: str, job: Callable[[], int]) -> int:
    """Run a command so that exit status 1 only ever means findings."""
    try:
        return job()
    except (Refused, CannotCheck, OSError) as error:
        from memvet.display import displayable

        print(f"{program}: {displayable(str(error), multiline=True)}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    except Exception:
        from memvet.display import traceback_text

        print(f"{traceback_text()}\n{program}: this is a fault in memvet.", file=sys.stderr)
    return 2
