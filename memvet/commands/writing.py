"""What the commands that change the memory folder share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from memvet.errors import Refused
from memvet.host.places import Places
from memvet.probe.files import MAX_BYTES
from memvet.sharing.claims import claim, current_session
from memvet.text.display import displayable
from memvet.upkeep.plan import Folder, Plan
from memvet.upkeep.transaction import commit, locked


@contextmanager
def planning(places: Places, today: date | None, confined: bool = False) -> Iterator[Plan]:
    """An empty plan, with the folder locked."""
    folder = Folder(places.memory_dir, confined)
    with locked(folder):
        yield Plan(folder, today or date.today())


def commit_claimed(plan: Plan, places: Places) -> list[str]:
    """Commit, and claim the files for this session's closeout."""
    paths = commit(plan)
    claim(places.state_dir, places.memory_dir, current_session(), paths)
    return paths


def given_text(option: str | None, what: str) -> str:
    """An option's value, or else standard input."""
    if option is None and sys.stdin.isatty():
        print(f"Type the {what}, then Ctrl-D.", file=sys.stderr)
    text = sys.stdin.buffer.read(MAX_BYTES + 1).decode("utf-8", "surrogateescape") if option is None else option
    if len(text.encode("utf-8", "surrogateescape")) > MAX_BYTES:
        raise Refused(f"The {what} is larger than the limit of {MAX_BYTES:,} bytes.")
    return text


def say(text: str) -> None:
    print(displayable(text))
