"""Where the memory folder is in git: work that was never committed, or never pushed."""

import shlex
from datetime import date

from memvet.display import plural
from memvet.engine import Flag, NotApplicable, NotVerified, fact, rule
from memvet.host.local import Host
from memvet.host.places import Places
from memvet.probe.memory import is_memory
from memvet.probe.uncommitted import Uncommitted, uncommitted

CLAIM_SECONDS = 24 * 60 * 60
UNPUSHED_DAYS = 7


@fact
def in_git(host: Host, places: Places) -> Uncommitted:
    state = host.call(uncommitted, str(places.memory_dir), str(places.state_dir))
    if state is None:
        raise NotApplicable("the memory folder is not kept in git")
    if state["problem"]:
        raise NotVerified(state["problem"])
    return state


@rule("unclaimed-change", severity="note", harness_only=True)
def test_changes_are_claimed(in_git: Uncommitted, flag: Flag) -> None:
    """Uncommitted memories belong to a session: no session's closeout commits a change that nobody claimed."""
    for path in flag.each([path for path in in_git["changes"] if is_memory(path)]):
        if path not in in_git["claims"]:
            fix = "Look it over, then run `memvet closeout --all`."
            flag(path, "has an uncommitted change that no session has claimed", fix=fix)


@rule("stale-claim", severity="note", harness_only=True)
def test_claims_are_closed_out_within_a_day(in_git: Uncommitted, flag: Flag) -> None:
    """Claims are closed out within a day: a session that ended without a closeout leaves its work uncommitted."""
    for path, claim in flag.each(in_git["claims"].items()):
        if path in in_git["changes"] and claim["age"] > CLAIM_SECONDS:
            fix = f"If that session is over, run `memvet closeout --session={shlex.quote(claim['session'])}`."
            flag(path, "was claimed over a day ago and is still not committed", fix=fix)


@rule("unpushed-history", severity="note", harness_only=True)
def test_history_is_pushed(in_git: Uncommitted, today: date, flag: Flag) -> None:
    """Commits are pushed within a week: history on one disk is no backup, and closeout never pushes."""
    commits = flag.each(in_git["unpushed"])
    if commits and (age := (today - date.fromisoformat(min(commits))).days) > UNPUSHED_DAYS:
        fix = "Look it over and push it." if in_git["has_remote"] else "Add a private remote, and push to it."
        flag(".", f"has {plural(len(commits), 'commit')} that no remote has, the oldest {age} days old", fix=fix)
