"""Move a memory between the project's memory and the shared one, with its index line, links, acks and log entries."""

import argparse
from contextlib import suppress
from datetime import date

from memvet.commands.scopes import SCOPES, Scopes, add_project_option, scopes_from
from memvet.commands.writing import belongs, commit_claimed, planning, preview, say
from memvet.display import with_tilde
from memvet.edit.claims import claim, current_session
from memvet.edit.moving import lineage, move, require_no_secrets, scoped
from memvet.edit.naming import find_memory
from memvet.edit.transaction import locked_together, retried
from memvet.errors import Refused
from memvet.memory.document import Memory
from memvet.options import add_where_options
from memvet.probe.projects import Project, is_same

_SHARED = "the shared memory"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_move_arguments(parser)
    add_project_option(parser)
    add_where_options(parser)


def add_move_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the memory: its file, or its exact name")
    parser.add_argument("--scope", required=True, choices=SCOPES, help="where it belongs")


def run(args: argparse.Namespace) -> int:
    return rehome(args, scopes_from(args), args.today, confined=False)


def rehome(args: argparse.Namespace, scopes: Scopes, today: date | None = None, *, confined: bool = True) -> int:
    project = scopes.places("project").project
    if project is None:
        raise Refused("--memory-dir names one folder alone, and a move needs two: leave it out.")
    is_one_folder = is_same(project.folder, str(scopes.shared.memory_dir))
    say((_restamp if is_one_folder else _transfer)(args, scopes, project, today, confined))
    return 0


@retried
def _transfer(args: argparse.Namespace, scopes: Scopes, project: Project, today: date | None, confined: bool) -> str:
    step = 1 if args.scope == "project" else -1
    places = [scopes.shared, scopes.places("project")][::step]
    origin, target = [_SHARED, project.name][::step]
    source, destination = (preview(each, today, confined) for each in places)
    if not scopes.shared.memory_dir.is_dir():
        raise Refused(f"{scopes.shared.memory_dir} is not a folder. Run `memvet install` first.")
    with locked_together([source.folder, destination.folder]) as commit:
        try:
            memory = find_memory(source.store, args.file)
        except Refused:
            with suppress(Refused):
                return f"{find_memory(destination.store, args.file).path} is already in {target}"
            raise
        # In a project's own folder, the folder says whose a memory is.
        if args.scope == "project" or project.is_pooled:
            _require_ours(memory, project, scopes)
        repository = _repository(args.scope, project, scopes)
        memories = [scoped(each, repository) for each in lineage(source.store, memory)]
        require_no_secrets(source, memories)
        new = move(source, destination, memories, (origin, target), scopes.shared.home).paths[memory.path]
        for plan in (destination, source):
            claim(scopes.shared.state_dir, plan.folder.root, current_session(), commit(plan))
    return f"moved {memory.path} to {target}" + (f", as {new}" if new != memory.path else "")


@retried
def _restamp(args: argparse.Namespace, scopes: Scopes, project: Project, today: date | None, confined: bool) -> str:
    """Move a memory when one folder holds both scopes, which changes only its `repository` key."""
    target = project.name if args.scope == "project" else _SHARED
    with planning(scopes.shared, today, confined) as plan:
        memory = find_memory(plan.store, args.file)
        _require_ours(memory, project, scopes)
        if bool(memory.value("repository")) == (args.scope == "project"):
            return f"{memory.path} is already in {target}"
        for each in lineage(plan.store, memory):
            plan.write(each.path, scoped(each, _repository(args.scope, project, scopes)).raw)
        plan.log(f"moved {memory.path} — to {target}")
        commit_claimed(plan, scopes.shared)
    return f"moved {memory.path} to {target}"


def _repository(scope: str, project: Project, scopes: Scopes) -> str | None:
    if scope == "shared":
        return ""
    return with_tilde(project.root, str(scopes.shared.home)) if project.is_pooled else None


def _require_ours(memory: Memory, project: Project, scopes: Scopes) -> None:
    """A memory can be moved from here unless its `repository` key names another project."""
    if memory.repository and not belongs(memory, scopes.shared.of(project._replace(is_pooled=True))):
        raise Refused(f"{memory.path} is about {memory.repository}, not {project.name}. Move it from that project.")
