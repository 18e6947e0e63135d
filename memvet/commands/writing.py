"""What the commands that change a memory folder share: planning, previewing, asking and committing."""

import argparse
import json
import os
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial
from hashlib import sha256

from memvet.commands.scopes import SCOPES, Scopes
from memvet.display import displayable
from memvet.edit.claims import claim, current_session
from memvet.edit.naming import find_memory
from memvet.edit.plan import Folder, Plan
from memvet.edit.transaction import commit, locked, retried
from memvet.errors import Refused
from memvet.host.places import Places
from memvet.memory.document import Document, Memory
from memvet.probe.files import MAX_BYTES
from memvet.probe.memory import ARCHIVE, LOG
from memvet.probe.projects import is_about, is_same, project_at


@contextmanager
def planning(places: Places, today: date | None, confined: bool = False) -> Iterator[Plan]:
    """An empty plan, with the folder locked. A project's folder is made if this is its first memory."""
    plan = preview(places, today, confined)
    if plan.folder.shared:
        places.memory_dir.mkdir(parents=True, exist_ok=True)
    with locked(plan.folder):
        yield plan


def preview(places: Places, today: date | None, confined: bool = False) -> Plan:
    """An empty plan to read through or to show. It takes no lock, so it must not be committed."""
    shared = None if is_same(str(places.memory_dir), str(places.shared_dir)) else places.shared_dir
    # With --memory-dir there is no project at hand, and the dev folder is then the repository that owns the folder.
    owner = places.project or project_at(str(places.dev_dir), str(places.home), str(places.claude_dir))
    has_opted_out = owner.opted_out_by and is_same(owner.folder, str(places.memory_dir))
    folder = Folder(places.memory_dir, confined, shared, None if has_opted_out else places.state_dir)
    return Plan(folder, today or date.today())


def commit_claimed(plan: Plan, places: Places) -> list[str]:
    """Commit, and claim the files for this session's closeout."""
    paths = commit(plan)
    claim(places.state_dir, places.memory_dir, current_session(), paths)
    return paths


@retried
def carried_out[T](make: Callable[[Plan], T], places: Places, today: date | None, confined: bool) -> tuple[Plan, T]:
    """Plan a change with `make`, and commit it. Returns the plan, and what `make` has returned."""
    with planning(places, today, confined) as plan:
        made = make(plan)
        commit_claimed(plan, places)
    return plan, made


def one_line(option: str, text: str) -> str:
    line = " ".join(text.split())
    if not line:
        raise Refused(f"{option} is empty.")
    if displayable(line) != line:
        raise Refused(f"{option} holds a control character, or is not valid UTF-8.")
    return line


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


def say_lines(text: str) -> None:
    print(displayable(text, multiline=True))


def belongs(memory: Document, places: Places) -> bool:
    """Whether a memory is in this scope. In a folder that serves several projects, its `repository` key decides."""
    if places.project and not places.project.is_pooled:
        return True
    if not (repository := memory.repository) or places.project is None:
        return not repository and places.project is None
    return is_about(repository, places.project.root, str(places.home))


def holders(names: Sequence[str], scopes: Scopes, first: str, confined: bool) -> dict[str, list[str]]:
    """The scopes that have each of some memories, `first` first. The search ends at a scope that has them all."""
    found: dict[str, list[str]] = {name: [] for name in names}
    if not (scopes.project or confined):
        _require_no_other_owner(names, scopes)
    for scope in dict.fromkeys((first, *SCOPES)) if scopes.project and names else ():
        places = scopes.places(scope)
        store = preview(places, None, confined).store if places.memory_dir.is_dir() else None
        for name in found:
            with suppress(Refused):
                if store and belongs(find_memory(store, name), places):
                    found[name].append(scope)
        if all(scope in each for each in found.values()):
            break
    return found


def _require_no_other_owner(names: Sequence[str], scopes: Scopes) -> None:
    """A lint names the files of every project, and its advice is often followed from outside them all."""
    shared = scopes.shared.memory_dir
    relative = (name for name in names if not os.path.isabs(name))
    absent = [name for name in relative if not any(os.path.isfile(at / name) for at in (shared, shared / ARCHIVE))]
    folders = scopes.in_view() if absent else []
    for name in absent:
        if owners := [one.project.name for one in folders if one.project and os.path.isfile(one.memory_dir / name)]:
            options = " or ".join(f"--project={shlex.quote(owner)}" for owner in owners)
            raise Refused(f"{name} is a project's memory, and this folder belongs to no project. Add {options}.")


def scope_holding(names: Sequence[str], scopes: Scopes, first: str, confined: bool) -> str:
    """The scope that has all the named memories, trying `first` first. Refuses memories from different scopes."""
    found = holders(names, scopes, first, confined)
    for scope in (first, *SCOPES):
        if all(scope in each for each in found.values()):
            return scope
    if all(found.values()):
        listing = ", and ".join(f"{name} is in the {each[0]} memory" for name, each in found.items())
        raise Refused(f"{listing}. Bring them into one with `move FILE --scope=project|shared` first.")
    return next((each[0] for each in found.values() if each), first)  # where the missing one gets a hint


def add_files_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a memory: its file, or its exact name")
    parser.add_argument("--scope", choices=SCOPES, help="where they are (default: the project, if it has them)")


def change_each(
    args: argparse.Namespace,
    scopes: Scopes,
    today: date | None,
    confined: bool,
    make: Callable[[Plan, list[Memory]], list[str]],
) -> int:
    """Change the memories that `args.files` names, in whichever scope has each, and print what `make` says of them."""
    first, names = args.scope or scopes.default_scope(), dict[str, list[str]]()
    for name, found in holders(args.files, scopes, first, confined).items():
        names.setdefault(found[0] if found and not args.scope else first, []).append(name)

    def in_scope(scope: str, plan: Plan) -> list[str]:
        found = [own_memory(plan, name, scopes.places(scope)) for name in names[scope]]
        return make(plan, list(dict.fromkeys(found)))

    for scope in list(names)[1:]:  # so that a refusal in the second folder comes before a change in the first
        in_scope(scope, preview(scopes.places(scope), today, confined))
    for scope in names:
        places = scopes.places(scope)
        for line in carried_out(partial(in_scope, scope), places, today, confined)[1]:
            say(line + scope_label(places, scopes))
    return 0


def scope_label(places: Places, scopes: Scopes) -> str:
    return "" if scopes.project is None else f" ({places.project.name if places.project else 'shared'})"


def own_memory(plan: Plan, name: str, places: Places) -> Memory:
    """A memory that may be changed from here. With no project, that is any in the folder."""
    memory = find_memory(plan.store, name)
    if places.project and not belongs(memory, places):
        raise Refused(f"{memory.path} is about {memory.repository or 'every project'}, not {places.project.name}.")
    return memory


def add_review_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="only show what would change")
    parser.add_argument("--as-shown", metavar="CODE", help="refuse unless the change is the one with this preview code")


def preview_code(*plans: Plan) -> str:
    """A code that changes whenever a file in the plans does. The log is left out, since it only gains lines."""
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
