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
        can_write = event.permission_mode != "plan"
        if session.prompted and can_write:
            _settle(state, event.session_id, session.compacted_at)
        session.prompted = False
        session.turns += 1
        inherited = list(_inherited(state, event.session_id).values())
        is_due = session.turns >= _interval(state, harness) or session.compacted_at is not None or inherited
        if not (is_due and can_write and session.attended):
            return ""
        _settle(state, event.session_id, _size_of(session.transcript))
    return prompts.flush(harness, prompts.CHECKPOINT, inherited)


def after_start(harness: Harness, event: Event) -> str:
    from memvet.hooks.client import seems_in_plan_mode
    from memvet.probe.projects import project_root

    if event.agent_id or not event.session_id:
        return ""
    with changing_state(harness) as state:
        _interval(state, harness)  # so that the first Stop is as quick as the rest
        session = _touch(state, event)
        session.project = project_root(session.project)
        if event.source == "compact":
            session.compacted_at = _size_of(session.transcript)
        elif session.attended:
            _inherit(state, event.session_id)
        inherited = list(_inherited(state, event.session_id).values())
        has_prompt = event.source == "compact" or bool(inherited)
        session.prompted = has_prompt and not seems_in_plan_mode(harness, event)
    if not session.prompted:
        return ""
    return prompts.flush(harness, prompts.COMPACTED if event.source == "compact" else prompts.LEFT_OVER, inherited)


def at_end(harness: Harness, event: Event) -> str:
    if event.session_id:
        with changing_state(harness) as state:
            if session := state.sessions.get(event.session_id):
                session.ended = True
    return prompts.flush(harness, prompts.SESSION_END, [])


def _touch(state: State, event: Event) -> Session:
    session = state.sessions.setdefault(event.session_id, Session(project=event.start_dir))
    session.transcript = event.transcript_path
    session.attended = is_attended()
    session.pid = int(os.environ.get("CLAUDE_PID") or 0)
    session.seen = time.time()
    session.ended, session.heir = False, ""  # a resumed session takes its turns back
    return session


def _inherit(state: State, heir: str) -> None:
    """Take over the unflushed turns of this project's finished sessions, unless a running session already has."""
    from memvet.probe.projects import project_root

    running = {id for id, session in state.sessions.items() if not session.is_over}
    left = [
        id
        for id, session in state.sessions.items()
        if id not in running
        and session.heir not in running
        and session.turns
        and project_root(session.project) == state.sessions[heir].project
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


def _interval(state: State, harness: Harness) -> int:
    path = os.path.join(harness.memory_dir, "memvet.toml")
    stamp = f"{path} {os.path.exists(path) and os.stat(path).st_ctime_ns} {_size_of(path)}"
    if stamp != state.config_stamp:
        from pathlib import Path

        from memvet.store.config import load_config
        from memvet.store.schemas import schema

        state.config_stamp = stamp
        state.flush_every_turns = schema("config")["properties"]["flush_every_turns"]["default"]
        with harness.errors_logged():  # a typo in that file must not stop the flushes
            state.flush_every_turns = load_config(Path(harness.memory_dir)).flush_every_turns
    return state.flush_every_turns


def _size_of(path: str) -> int:
    return os.path.getsize(path) if os.path.exists(path) else 0
