"""Decide when to ask for a flush.

Only Stop and SessionStart reach a model that can still use tools. Stop knows the permission mode and that the model is
listening. SessionStart knows neither, so its prompt counts as delivered only once a turn has ended outside plan mode.
"""

import os
import time

from memvet.hooks import prompts
from memvet.hooks.event import Event, is_attended
from memvet.hooks.harness import Harness
from memvet.hooks.state import Session, State, changing_state

_MAX_INHERITED = 3


def after_turn(harness: Harness, event: Event) -> str:
    if event.stop_hook_active or not event.session_id:  # the first is the end of a flush, or of another hook's request
        return ""
    with changing_state(harness) as state:
        session = _touch(state, event)
        if not session.workplace or session.is_opted_out:
            _locate(session, harness)
        if session.is_opted_out:
            return ""
        can_write = event.permission_mode != "plan"
        if session.prompted and can_write:
            _settle(state, event.session_id, session.compacted_at)
        session.prompted = False
        session.turns += 1
        inherited = list(_inherited(state, event.session_id).values())
        is_due = session.turns >= _interval(session, harness) or session.compacted_at is not None or inherited
        if not (is_due and can_write and session.attended):
            return ""
        _locate(session, harness)  # the project may have opted out since the session began
        _settle(state, event.session_id, _size_of(session.transcript))
    return "" if session.is_opted_out else prompts.flush(harness, session.folder, prompts.CHECKPOINT, inherited)


def after_start(harness: Harness, event: Event) -> str:
    from memvet.hooks.client import seems_in_plan_mode

    if event.agent_id or not event.session_id:
        return ""
    with changing_state(harness) as state:
        session = _touch(state, event)
        session.start_dir = event.start_dir  # a session can be resumed in another folder
        _locate(session, harness)
        if session.is_opted_out:
            return ""
        _interval(session, harness)  # so that the first Stop is as quick as the rest
        if event.source == "compact":
            session.compacted_at = _size_of(session.transcript)
        elif session.attended:
            _inherit(state, event.session_id)
        inherited = list(_inherited(state, event.session_id).values())
        has_prompt = event.source == "compact" or bool(inherited)
        session.prompted = has_prompt and not seems_in_plan_mode(harness, event)
    if not session.prompted:
        return ""
    occasion = prompts.COMPACTED if event.source == "compact" else prompts.LEFT_OVER
    return prompts.flush(harness, session.folder, occasion, inherited)


def before_compaction(harness: Harness, event: Event) -> str:
    from memvet.hooks.client import project_of

    return "" if project_of(harness, event.start_dir).opted_out_by else prompts.for_summary(harness)


def at_end(harness: Harness, event: Event) -> str:
    from memvet.hooks.client import project_of

    if event.session_id:
        with changing_state(harness) as state:
            if session := state.sessions.get(event.session_id):
                session.ended = True
    project = project_of(harness, event.start_dir)
    return "" if project.opted_out_by else prompts.flush(harness, project.folder, prompts.SESSION_END, [])


def _touch(state: State, event: Event) -> Session:
    session = state.sessions.setdefault(event.session_id, Session())
    session.start_dir = session.start_dir or event.start_dir
    session.transcript = event.transcript_path
    session.attended = is_attended()
    session.pid = int(os.environ.get("CLAUDE_PID") or 0)
    session.seen = time.time()
    session.ended, session.heir = False, ""  # a resumed session takes its turns back
    return session


def _locate(session: Session, harness: Harness) -> None:
    """Work out the session's project. An ordinary Stop does without this, and goes by the last answer."""
    from memvet.hooks.client import project_of
    from memvet.probe.identity import clone_stamp, remotes_of

    project = project_of(harness, session.start_dir)
    session.folder, session.is_opted_out = project.folder, bool(project.opted_out_by)
    if session.is_opted_out:  # what is said there is never offered, not even after it opts in again
        session.turns, session.flushed_to, session.compacted_at = 0, _size_of(session.transcript), None
    # A repository at the home holds dotfiles, and the plain folders below it have nothing to do with each other.
    holds_home = f"{os.path.realpath(harness.home)}/".startswith(os.path.join(project.root, ""))
    workplace, clone = os.path.realpath(session.start_dir) if holds_home else project.root, clone_stamp(project.root)
    if (workplace, clone) != (session.workplace, session.clone):
        session.workplace, session.clone, session.remotes = workplace, clone, remotes_of(project.root) if clone else []


def _inherit(state: State, heir: str) -> None:
    """Take over the unflushed turns of this project's finished sessions, unless a running session already has."""
    running = {id for id, session in state.sessions.items() if not session.is_over}
    left = [
        id
        for id, session in state.sessions.items()
        if id not in running
        and session.heir not in running
        and session.turns
        and session.shares_project_with(state.sessions[heir])
        and os.path.isfile(session.transcript)
    ]
    left.sort(key=lambda id: state.sessions[id].worth, reverse=True)
    for id in left[:_MAX_INHERITED]:
        state.sessions[id].heir = heir
    for id in left[_MAX_INHERITED:]:
        if not state.sessions[id].attended:  # or a night of scripted runs would take weeks to work off
            del state.sessions[id]


def _inherited(state: State, heir: str) -> dict[str, Session]:
    return {id: session for id, session in state.sessions.items() if session.heir == heir}


def _settle(state: State, id: str, flushed_to: int | None) -> None:
    """The model has been asked to save what this session inherited, and its own turns up to `flushed_to`."""
    for inherited in _inherited(state, id):
        del state.sessions[inherited]
    if flushed_to is not None:
        session = state.sessions[id]
        session.turns, session.flushed_to, session.compacted_at = 0, flushed_to, None


def _interval(session: Session, harness: Harness) -> int:
    folders = (harness.memory_dir, session.folder)
    paths = [os.path.join(folder, "memvet.toml") for folder in folders]
    stamp = " ".join(f"{os.path.exists(path) and os.stat(path).st_ctime_ns} {_size_of(path)}" for path in paths)
    if stamp != session.config_stamp:
        from pathlib import Path

        from memvet.memory.config import load_config

        session.config_stamp, session.flush_every_turns = stamp, load_config([]).flush_every_turns
        with harness.errors_logged():  # a typo in those files must not stop the flushes
            session.flush_every_turns = load_config(map(Path, folders)).flush_every_turns
    return session.flush_every_turns


def _size_of(path: str) -> int:
    return os.path.getsize(path) if os.path.exists(path) else 0
