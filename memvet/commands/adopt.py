"""Copy a stranded, split or somebody else's memory folder into the one that the client loads for its project.

The originals stay as they are. Without --yes, it shows what it would do, and asks if it is on a terminal. A later run
brings new and edited files.
"""

import argparse
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from memvet.commands.scopes import add_project_option, scopes_from
from memvet.commands.writing import add_review_arguments, ask, can_ask, preview, preview_code, say
from memvet.display import plural, with_tilde
from memvet.edit.adopting import Adoption, Source, adopt
from memvet.edit.claims import claim, current_session
from memvet.edit.plan import Plan, diff
from memvet.edit.sources import choose_sources
from memvet.edit.transaction import locked_together, retried
from memvet.errors import Refused
from memvet.host.places import Places
from memvet.options import add_where_options
from memvet.probe.memory import is_memory


class Adopted(NamedTuple):
    adoptions: list[Adoption]
    plans: list[Plan]
    code: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = "a memory folder to copy, or a project whose memory was left behind (default: the project here, or all)"
    parser.add_argument("sources", nargs="*", metavar="PROJECT|DIR", help=what)
    parser.add_argument("--yes", action="store_true", help="copy without asking")
    parser.add_argument("--diff", action="store_true", help="show every line that is written")
    parser.add_argument("--force", action="store_true", help="also copy files that seem to hold a secret")
    add_project_option(parser)
    add_review_arguments(parser)
    add_where_options(parser)


def run(args: argparse.Namespace) -> int:
    scopes = scopes_from(args)
    if not args.sources:
        scopes.require_willing()
    sources, remarks = choose_sources(args.sources, scopes.shared, scopes.project, bool(args.project), scopes.is_alone)
    is_accepted = args.yes and not args.dry_run
    adoptions, plans, code = _attempt(sources, scopes.shared, args, is_accepted, args.as_shown)
    for adoption in adoptions:
        _show(adoption)
    for remark in remarks:
        say(remark)
    if args.diff:
        print("".join(map(diff, plans)), end="")

    is_held = any(adoption.held for adoption in adoptions)
    if not any(plan.changes for plan in plans):
        say("Nothing else to adopt." if is_held or remarks else "Nothing to adopt.")
        return int(is_accepted and is_held)
    if not is_accepted and can_ask(args) and ask("Adopt these? [y/N] ") == "y":
        # No lock is held while a person thinks, so the plans are made again and compared with those that they saw.
        _attempt(sources, scopes.shared, args, is_accepted := True, code)
    if is_accepted:
        copies = sum(is_memory(path) for adoption in adoptions for path in adoption.cargo.written)
        say(f"Adopted {plural(copies, 'memory', 'memories')}. Run `memvet lint` to see which need attention.")
    else:
        say(f"Nothing has been changed. To do exactly this, add: --yes --as-shown={code}")
    return int(is_accepted and is_held)


@retried
def _attempt(sources: list[Source], shared: Places, args: argparse.Namespace, save: bool, shown: str | None) -> Adopted:
    plans: dict[Path, Plan] = {source.into.memory_dir.resolve(): preview(source.into, args.today) for source in sources}
    with locked_together(plan.folder for plan in (preview(shared, args.today), *plans.values())) as commit:
        adoptions = [adopt(plans[source.into.memory_dir.resolve()], source, args.force) for source in sources]
        code = sha256(ascii([(folder, preview_code(plan)) for folder, plan in plans.items()]).encode()).hexdigest()[:10]
        if save and shown and shown != code:
            raise Refused("Files changed after the preview, so all are left alone. Look at a new preview.")
        for plan in plans.values() if save else ():
            claim(shared.state_dir, plan.folder.root, current_session(), commit(plan))
    return Adopted(adoptions, list(plans.values()), code)


def _show(adoption: Adoption) -> None:
    cargo, into = adoption.cargo, adoption.source.into
    if not (cargo.texts or adoption.indexes or adoption.held):
        return
    source, destination = (with_tilde(str(each), str(into.home)) for each in (adoption.source.folder, into.memory_dir))
    say(f"{source} → {f'{into.project.name} ({destination})' if into.project else destination}")
    for path in cargo.texts:
        copy, earlier = cargo.paths[path], adoption.earlier.get(path)
        line = f"  copy  {path}" + (f" as {copy}" if copy != path else "")
        if earlier:
            line += " again, as it has changed" if earlier == copy else f", beside {earlier}, as both have changed"
        say(line if path in cargo.written else f"  skip  {path} says the same as {copy}")
    for path in adoption.indexes:
        say(f"  list  the lines of {path}")
    for path, reason in adoption.held.items():
        say(f"  hold  {path} {reason}")
    for path, reason in adoption.staying.items():
        say(f"  stay  {path} {reason}")
