"""Copy the memories that the client kept for each project into the harness. The originals stay as they are.

Without --yes, it shows what it would do, and asks if it is on a terminal. A later run brings new and edited files.
"""

import argparse
from pathlib import Path

from memvet.commands.reviewing import add_review_arguments, ask, can_ask, preview_code, require_as_shown
from memvet.commands.shared import add_where_options
from memvet.commands.writing import commit_claimed, planning, say
from memvet.errors import Refused
from memvet.host.places import Places, find_places
from memvet.options import where_from
from memvet.probe.adoption import unadopted
from memvet.probe.memory import is_memory
from memvet.probe.projects import client_slug, project_root
from memvet.text.display import plural, with_tilde
from memvet.upkeep.adopting import Adoption, adopt
from memvet.upkeep.diff import diff
from memvet.upkeep.provenance import Project, project_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("projects", nargs="*", metavar="PROJECT", help="a project's name or folder (default: all)")
    parser.add_argument("--yes", action="store_true", help="copy without asking")
    parser.add_argument("--diff", action="store_true", help="show every line that is written")
    parser.add_argument("--force", action="store_true", help="also copy files that seem to hold a secret")
    add_review_arguments(parser)
    add_where_options(parser)


def run(args: argparse.Namespace) -> int:
    places = find_places(where_from(args))
    with planning(places, args.today) as plan:
        adoptions = adopt(plan, _chosen(args.projects, places), places.home, args.force)
        if is_accepted := args.yes and not args.dry_run:
            require_as_shown(plan, args.as_shown)
            commit_claimed(plan, places)
    for adoption in adoptions:
        _show(adoption, places)
    if args.diff:
        print(diff(plan), end="")

    is_held = any(adoption.held for adoption in adoptions)
    if not plan.changes:
        say("Nothing else to adopt." if is_held else "Nothing to adopt.")
    elif is_accepted := is_accepted or (can_ask(args) and _confirm(preview_code(plan), args, places)):
        copies = sum(is_memory(path) for adoption in adoptions for path in adoption.copied)
        say(f"Adopted {plural(copies, 'memory', 'memories')}. Run `memvet lint` to see which need attention.")
    else:
        say(f"Nothing has been changed. To do exactly this, add: --yes --as-shown={preview_code(plan)}")
    return 1 if is_accepted and is_held else 0


def _confirm(code: str, args: argparse.Namespace, places: Places) -> bool:
    """No lock is held while a person thinks, so the plan is made again and compared with the one that they saw."""
    if ask("Adopt these? [y/N] ") != "y":
        return False
    with planning(places, args.today) as plan:
        adopt(plan, _chosen(args.projects, places), places.home, args.force)
        require_as_shown(plan, code)
        commit_claimed(plan, places)
    return True


def _chosen(names: list[str], places: Places) -> list[Project]:
    folders = unadopted(str(places.claude_dir), str(places.memory_dir))
    projects = [project_of(Path(folder), places) for folder in folders]
    for name in names:
        if not any(_is_called(project, name) for project in projects):
            known = ", ".join(project.name for project in projects) or "none"
            raise Refused(f"No project called {name} has memories to adopt. Those that have: {known}.")
    return [project for project in projects if not names or any(_is_called(project, name) for name in names)]


def _is_called(project: Project, name: str) -> bool:
    if name in (project.name, project.slug):
        return True
    path = Path(name).expanduser().resolve()
    return path.is_dir() and (path == project.folder.resolve() or client_slug(project_root(str(path))) == project.slug)


def _show(adoption: Adoption, places: Places) -> None:
    say(f"{adoption.project.name} ({with_tilde(str(adoption.project.folder), str(places.home))})")
    for path in adoption.copied:
        copy, earlier = adoption.paths[path], adoption.edited.get(path)
        line = f"  copy  {path}" + (f" as {copy}" if copy != path else "")
        if earlier:
            line += " again, as it has changed" if earlier == copy else f", beside {earlier}, as both have changed"
        say(line)
    for path in adoption.merged:
        say(f"  skip  {path} says the same as {adoption.paths[path]}")
    for path, reason in adoption.held.items():
        say(f"  hold  {path} {reason}")
    for path in sorted({*adoption.source.by_path, *adoption.source.others} - {*adoption.paths, *adoption.held}):
        if (adoption.project.folder / path).is_file():
            say(f"  stay  {path} is not a memory; links to it lead to the original")
