"""What the commands that show a change before making it share."""

import argparse
import json
import sys
from hashlib import sha256

from memvet.edit.plan import Plan
from memvet.errors import Refused
from memvet.probe.memory import LOG


def add_review_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="only show what would change")
    parser.add_argument("--as-shown", metavar="CODE", help="refuse unless the change is the one with this preview code")


def preview_code(*plans: Plan) -> str:
    """Differs as soon as a file that a plan touches does. The log only ever gets lines added, so it is left out."""
    changes = [change[:3] for plan in plans for change in plan.changes if change.path != LOG]
    return sha256(json.dumps(changes).encode()).hexdigest()[:10]


def require_as_shown(plans: list[Plan], code: str | None) -> None:
    if code and code != preview_code(*plans):
        raise Refused("Files changed after the preview, so all are left alone. Look at a new preview.")


def can_ask(args: argparse.Namespace) -> bool:
    return not args.dry_run and sys.stdin.isatty() and sys.stdout.isatty()


def ask(question: str) -> str:
    """The first letter of the answer, in lower case. The end of input means q, for quit."""
    try:
        return input(question).strip().lower()[:1]
    except EOFError:
        return "q"
