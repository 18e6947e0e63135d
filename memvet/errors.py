"""The ways in which memvet declines to give a result, and how a command then ends."""

import io
import sys
from collections.abc import Callable


class Refused(Exception):
    """A command will not do what was asked. The message names the cause and the remedy; the exit status is 2."""


class CannotCheck(Exception):
    """Something that a rule needs is missing or out of reach. The exit status is 2."""


class NotVerified(Exception):
    """This host cannot show whether the rule holds. Reports say so prominently, and the run can still exit 0."""


class NotApplicable(Exception):
    """The rule has no bearing here, as a systemd rule has none on a host that uses cron."""


def ambiguous(id: str, folders: list[str]) -> Refused:
    """Files of one name in two projects can have the same fault, and then the same id."""
    remedy = "Say which with --project=NAME or --project=shared, or pass --all-projects."
    return Refused(f"{id} is the id of a finding in each of {', '.join(folders)}. {remedy}")


def guarded(program: str, job: Callable[[], int]) -> int:
    """Run a command so that exit status 1 only ever means findings."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal need not have every character of a memory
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
