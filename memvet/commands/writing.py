"""What the commands that change the memory folder share."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from memvet.host.places import Places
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


def say(text: str) -> None:
    print(displayable(text))
