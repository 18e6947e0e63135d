"""log.md can be trusted as the history of the folder."""

import re
from datetime import date
from itertools import chain
from typing import Any

from memvet.engine import Flag, NotApplicable, NotVerified, Spot, rule
from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.dates import read_date, why_not_a_date
from memvet.memory.document import Document
from memvet.memory.own_files import fingerprints
from memvet.memory.store import Store
from memvet.probe.memory import LOG
from memvet.probe.memory_in_git import log_history

VERBS = ("added", "updated", "superseded", "archived", "deleted", "adopted", "moved", "applied", "declined")
FIRST_VERBS = ("initialized", "seeded")  # written by the install
SUPERSEDED = re.compile(r"superseded\S* \S.* (?:→|->) \S")


@rule("log-format", spec="5")
def test_the_log_is_dated_entries(store: Store, profile: str, flag: Flag) -> None:
    """The log is entries under date headings, oldest first: otherwise it cannot say when a fact changed."""
    _require_our_log(store, profile)
    fix = "The log must not be edited, so accept this with `memvet ack`. Write new entries as `- added FILE — why`."
    day: date | None = None
    is_dated = False
    log = _readable_log(store)
    for number, line in flag.each(log.prose_lines()):
        spot = Spot(LOG, number)
        if line.startswith("## "):
            text, previous, is_dated = line[3:].strip(), day, True
            day = read_date(text) or previous
            if not read_date(text):
                flag(spot, f"has the heading `{text}`, which {why_not_a_date(text)}", fix=fix, subject=text)
            elif day and previous and day < previous:
                flag(spot, f"has {day} after {previous}", fix=fix, subject=text)
        elif (marker := log.marker(number)) and not line[:1].isspace():
            # The verb keeps its case: a secret in lower case would no longer be recognised and masked.
            verb = line.removeprefix(marker).strip().partition(" ")[0].strip(":*")
            if not is_dated:
                flag(spot, "has an entry before the first date heading", fix=fix, subject="undated")
            elif verb.lower() not in VERBS + FIRST_VERBS:
                flag(spot, f"has an entry that starts with `{verb}`", fix=fix, subject=verb, severity="note")
            elif verb.lower() == "superseded" and not SUPERSEDED.search(line.lower()):
                flag(spot, "has a supersession that is not `OLD → NEW`", fix=fix, subject=verb, severity="note")


@rule("log-append-only", spec="5")
def test_the_log_only_grows(
    store: Store, host: Host, places: Places, profile: str, last_run: dict[str, Any], flag: Flag
) -> None:
    """The log only grows: an edited history hides what happened to a memory.

    It is compared with what the last weekly run saw and, in git, with the last commit; the last 50 commits to the
    log must only have added lines.
    """
    seen = last_run.get("project_logs", {}).get(str(store.folder)) if places.project else last_run.get("log")
    earlier = {} if seen is None else {"a weekly run saw it": seen}
    if not earlier:
        _require_our_log(store, profile)
    history = host.call(log_history, str(store.folder))
    if history:
        earlier["the last commit"] = list(fingerprints(history["committed"]).values())
    if earlier and store.log is None:
        flag(LOG, f"has been deleted since {next(iter(earlier))}", fix="Restore it.", subject="deleted")
        return
    lines = fingerprints(_readable_log(store).text)
    if not earlier:
        raise NotApplicable("the log is not in git, and no weekly run has seen it yet")
    fix = "Restore the earlier entries, and add the correction as a new one."
    for since, then in flag.each(earlier).items():
        for (number, now), before in zip(chain(lines.items(), [(None, None)]), then, strict=False):
            if now != before:
                what = "changed here" if number else "lost its last entries"
                flag(Spot(LOG, number), f"has {what} since {since}", fix=fix, subject=f"{before:08x}")
                break
    for commit in history["rewrites"] if history else ():
        flag(LOG, f"had earlier entries changed or removed in commit {commit}", fix=fix, subject=commit)


def _require_our_log(store: Store, profile: str) -> None:
    if profile == "native" and not store.has_project_log:
        raise NotApplicable("memvet keeps no log in this folder")


def _readable_log(store: Store) -> Document:
    if store.log is None or (store.log.problem and not store.log.text):
        raise NotVerified(f"{LOG} {store.log.problem if store.log else 'is missing'}")
    return store.log
