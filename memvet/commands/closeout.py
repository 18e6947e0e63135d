"""Lint the memories that one session wrote, and commit them with the index and the log.

It covers this project and the shared memory, or every folder when there is no project, where they are kept in git.
Other sessions' files and anything else that is staged are left alone. An error or a secret stops the commit, and
nothing is ever pushed.
"""

import argparse

from memvet.commands.scopes import add_project_option, scopes_from
from memvet.commands.writing import say
from memvet.display import displayable, plural
from memvet.edit.claims import current_session, release
from memvet.edit.cloning import keep_mergeable
from memvet.edit.closeout import changes_of, commit_only, is_common, lint, own_parts, really_changed, stored_text
from memvet.edit.plan import Folder
from memvet.edit.transaction import locked
from memvet.engine.target import Options, Target
from memvet.errors import Refused
from memvet.host.places import Places
from memvet.options import add_where_options, where_from
from memvet.probe.memory_in_git import Uncommitted, uncommitted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    whose = parser.add_mutually_exclusive_group()
    whose.add_argument("--session", metavar="ID", help="whose files to commit (default: the session that runs this)")
    whose.add_argument("--all", action="store_true", help="for a person: every change in those folders")
    parser.add_argument("--dry-run", action="store_true", help="lint and list the files, and commit nothing")
    parser.add_argument("--message", metavar="TEXT", help="the commit message (default: one that names the files)")
    add_project_option(parser)
    add_where_options(parser)


def run(args: argparse.Namespace) -> int:
    session, in_view = args.session or current_session(), scopes_from(args).in_view()
    in_git = [places for places in in_view if places.memory_dir.is_dir() and _is_in_git(places)]
    if not in_git:
        raise _not_in_git(in_view[0])
    if not session and not args.all:
        raise Refused("This is not an agent's session. Pass --all to commit every change, or --session=ID.")
    for places in in_git:
        if len(in_git) > 1 or places.project:
            say(f"In {places.project.name if places.project else 'the shared memory'} ({places.memory_dir}):")
        _close_out(args, places, session)
    return 0


def _is_in_git(places: Places) -> bool:
    return uncommitted(str(places.memory_dir), str(places.state_dir)) is not None


def _not_in_git(places: Places) -> Refused:
    return Refused(f"{places.memory_dir} is not kept in git. Run `git init` there if you want it to be.")


def _close_out(args: argparse.Namespace, places: Places, session: str | None) -> None:
    with locked(Folder(places.memory_dir)):
        if not args.dry_run:  # a folder that only the client writes has had no other occasion
            keep_mergeable(places.memory_dir)
        state = _state(places)
        changes = state["changes"] if args.all else changes_of(session or "", state)
        for path in sorted(state["changes"].keys() - changes.keys()):
            say(f"left       {path} ({'claimed by another session' if path in state['claims'] else 'unclaimed'})")
        if changes:
            _check_and_commit(args, places, changes, state["changes"].keys() - changes.keys())
        else:
            say("Nothing to commit.")
        if not args.dry_run:
            after = _state(places)
            release(places.state_dir, places.memory_dir, after["claims"].keys() - after["changes"].keys())


def _state(places: Places) -> Uncommitted:
    state = uncommitted(str(places.memory_dir), str(places.state_dir))
    if state is None:
        raise _not_in_git(places)
    if state["problem"]:
        raise Refused(state["problem"])
    state["changes"] = really_changed(places.memory_dir, state["changes"])
    return state


def _check_and_commit(args: argparse.Namespace, places: Places, changes: dict[str, str], left: set[str]) -> None:
    for path, status in sorted(changes.items()):
        say(f"{'removed' if 'D' in status else 'changed' if 'M' in status else 'added':10} {path}")
    linted = [stored_text(places.memory_dir / path) for path in changes]
    options = Options(where_from(args), args.today, only=frozenset(changes), project=places.project)
    findings = lint(Target(options), changes)
    for finding in findings:
        say(f"{finding.severity:10} {finding.location} {finding.message}. {finding.fix} [{finding.rule} {finding.id}]")
    if blocking := [finding for finding in findings if finding.severity == "error" or finding.rule == "secret"]:
        raise Refused(f"Nothing was committed: {plural(len(blocking), 'error')} must be fixed first.")
    if args.dry_run:
        say(f"Would commit {plural(len(changes), 'file')}.")
        return
    if linted != [stored_text(places.memory_dir / path) for path in changes]:
        raise Refused("A file changed while it was being linted. Nothing was committed; run the command again.")
    message = displayable(args.message or _message(changes), multiline=True)
    commit = commit_only(places.memory_dir, changes, own_parts(places.memory_dir, changes, left), message)
    say(f"Committed {plural(len(changes), 'file')} as {commit}. Nothing was pushed.")


def _message(changes: dict[str, str]) -> str:
    first, *others = sorted(changes, key=lambda path: (is_common(path), "/" in path, path))
    return f"Update memory: {first}" + (f" and {len(others)} more" if others else "")
