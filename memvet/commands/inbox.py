"""Other agents do not write memories: they propose changes as notes in memory-contributions/, and the owner decides.

With no action, it lists the notes that wait for this project and for the shared memory, or all with no project.
"""

import argparse
import os
from datetime import date

from memvet.commands.scopes import SCOPES, Scopes, add_project_option, scopes_from
from memvet.commands.writing import commit_claimed, given_text, planning, preview, say_lines
from memvet.display import displayable, with_tilde
from memvet.edit.claims import claim, current_session
from memvet.edit.inbox import empty_outboxes, file_note, note_name, plan_change, plan_move
from memvet.edit.keys import with_key
from memvet.edit.naming import as_path
from memvet.edit.note import CHANGES, Note, read_note, render, trimmed
from memvet.edit.plan import Plan, diff
from memvet.edit.waiting import count, notes_in
from memvet.errors import Refused
from memvet.host.places import Places, find_account
from memvet.memory.document import Document, Memory
from memvet.options import add_where_options
from memvet.probe.memory import INBOX

_ACTIONS = {
    "list": "list the waiting notes, each with its diff or the reason why it cannot be applied",
    "show": "print a note and its diff",
    "apply": "make a note's change, and move the note to applied/",
    "decline": "move a note to declined/",
    "propose": "write a note",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", dest="action", metavar="ACTION")
    parser.set_defaults(action="list")
    add_project_option(parser)
    add_where_options(parser)
    for name, summary in _ACTIONS.items():
        # With defaults of its own, an action would undo a --home that stands before it.
        action = actions.add_parser(
            name, help=summary, description=summary, allow_abbrev=False, argument_default=argparse.SUPPRESS
        )
        if name == "propose":
            add_proposal_arguments(action)
        elif name != "list":
            action.add_argument("note", metavar="NOTE", help="a note's file name, or a part that only it has")
        if name in ("apply", "decline"):
            action.add_argument("--reason", metavar="TEXT", default="", help="kept with the note, and logged")
        add_project_option(action)
        add_where_options(action)


def add_proposal_arguments(parser: argparse.ArgumentParser) -> None:
    def option(name: str, metavar: str, meaning: str, default: str | None = None, required: bool = False) -> None:
        parser.add_argument(name, metavar=metavar, help=meaning, default=default, required=required)

    option("--target", "FILE", "the memory to change or create, as in db.md", required=True)
    parser.add_argument("--change", choices=CHANGES, default="replace", help="default: replace")
    parser.add_argument("--scope", choices=SCOPES, default=None, help="default: where the target is, or as for `new`")
    option("--anchor", "TEXT", "the text to replace or to add after, found once in the target; none for a new file")
    option("--text", "TEXT", "the new text, or a new file with its frontmatter (default: standard input)")
    option("--evidence", "TEXT", "where you checked it; another memory is not evidence", required=True)
    option("--uncertainty", "TEXT", "what you have not checked (default: none)", "none")
    option("--contributor", "NAME", "who you are (default: Codex in Codex, else `another agent`)")


def run(args: argparse.Namespace) -> int:
    scopes = scopes_from(args)
    if args.action == "propose":
        return propose(args, scopes, args.today)
    summaries: list[str] = []
    waiting: list[tuple[Places, str]] = []
    for places in _with_inboxes(scopes):
        with planning(places, args.today) as plan:
            empty_outboxes(places.memory_dir, places.dev_dir, plan.today)
            names = [os.path.basename(path) for path in notes_in(str(places.memory_dir / INBOX))]
            notes = [document for document in plan.store.inbox if os.path.basename(document.path) in names]
            waiting += [(places, note.path) for note in notes]
            summaries += [_summary(note, plan.copy(), places) for note in notes if args.action == "list"]
    if args.action == "list":
        say_lines("\n".join(summaries) or "No notes are waiting.")
        return 0
    places, path = _find(waiting, args.note)
    with planning(places, args.today) as plan:
        if (note := plan.store.by_path.get(path)) is None:
            raise Refused(f"{path} has just been dealt with by somebody else.")
        if args.action == "show":
            say_lines(f"{note.text.rstrip()}\n\n{_obstacle(note, plan) or diff(plan).rstrip()}")
        else:
            _decide(args, note, plan, places)
    return 0


def propose(args: argparse.Namespace, scopes: Scopes, today: date | None = None) -> int:
    """File a note, but only if it could be applied, so that its author can correct it at once."""
    if not args.anchor and args.change != "new-file":
        raise Refused("A proposal needs --anchor, unless it is --change=new-file.")
    today = today or date.today()
    contributor = args.contributor or ("Codex" if "CODEX_THREAD_ID" in os.environ else "another agent")
    texts = (args.anchor or "", given_text(args.text, "text"), args.evidence, args.uncertainty)
    anchor, proposed, evidence, uncertainty = map(_as_typed, texts)
    places = scopes.places(args.scope or _scope_of(args, proposed, scopes))
    if args.change == "new-file" and places.project and places.project.is_pooled:
        repository = with_tilde(places.project.root, str(places.home))
        proposed = with_key(Memory.from_text(args.target, proposed), "repository", repository).raw
    target = as_path(args.target, places.memory_dir)
    note = Note(target, args.change, contributor, anchor, proposed, evidence, uncertainty)
    name, text = note_name(note.target, today), render(note, today)
    plan_change(preview(places, today, confined=True), Document.from_text(f"{INBOX}/{name}", text))
    filed = file_note(places.memory_dir, name, text, today)
    claim(places.state_dir, places.memory_dir, current_session(), [f"{INBOX}/{filed.name}"])
    say_lines(f"proposed {INBOX}/{filed.name}")
    return 0


def _with_inboxes(scopes: Scopes) -> list[Places]:
    """The folders to look in. With no project, that includes projects that have a waiting note but no memory yet."""
    in_view = scopes.in_view()
    if scopes.project is None and not scopes.is_alone:
        willing = (project for project in find_account(scopes.shared)["projects"] if not project.opted_out_by)
        in_view += map(scopes.shared.of, willing)
    folders = {os.path.realpath(places.memory_dir): places for places in in_view if places.project}
    folders.pop(os.path.realpath(scopes.shared.memory_dir), None)
    waiting = [places for places in folders.values() if count(places.memory_dir, os.getcwd(), places.dev_dir)]
    return waiting + [scopes.shared] * (scopes.shared.memory_dir.is_dir() or not (waiting or scopes.project))


def _scope_of(args: argparse.Namespace, proposed: str, scopes: Scopes) -> str:
    if args.change == "new-file":
        return scopes.default_scope(Memory.from_text(args.target, proposed).type)
    own = scopes.places(scopes.default_scope()).memory_dir
    path = as_path(args.target, own)
    return scopes.default_scope() if not path.startswith("../") and (own / path).exists() else "shared"


def _as_typed(text: str) -> str:
    return trimmed(text.removeprefix("\ufeff").replace("\r\n", "\n"))


def _decide(args: argparse.Namespace, note: Document, plan: Plan, places: Places) -> None:
    reason = args.reason.strip()
    if args.action == "apply":
        plan_change(plan, note)
    elif not reason:
        raise Refused("Say why, with --reason=TEXT.")
    change, decision = diff(plan), "applied" if args.action == "apply" else "declined"
    path = plan_move(plan, note, decision, reason or "as proposed")
    commit_claimed(plan, places)
    say_lines(f"{change}{decision}; the note is now {path}")


def _summary(document: Document, plan: Plan, places: Places) -> str:
    note = read_note(document)
    target = f"{note.target} in {places.project.name}" if places.project else note.target
    heading = f"{os.path.basename(document.path)}  {note.change} {target}  (from {note.contributor or 'nobody'})"
    lines = (_obstacle(document, plan) or diff(plan)).splitlines()
    return "".join((displayable(heading), *(f"\n    {line}" for line in lines), "\n"))


def _obstacle(note: Document, plan: Plan) -> str:
    """Plan the note's change; or say why it cannot be applied."""
    try:
        plan_change(plan, note)
    except Refused as refusal:
        return f"Cannot be applied. {refusal}"
    return ""


def _find(waiting: list[tuple[Places, str]], name: str) -> tuple[Places, str]:
    if not name:
        raise Refused("Name a note. `memvet inbox` lists them.")
    fits = [(places, path) for places, path in waiting if path.endswith(f"/{os.path.basename(name)}")]
    fits = fits or [(places, path) for places, path in waiting if name in os.path.basename(path)]
    if len(fits) > 1 and len({path for _, path in fits}) == 1:
        raise Refused(f"Several folders have a note called `{name}`. Choose one with --memory-dir=DIR.")
    if len(fits) != 1:
        raise Refused(f"{len(fits) or 'No'} waiting notes have `{name}` in their names. `memvet inbox` lists them.")
    return fits[0]
