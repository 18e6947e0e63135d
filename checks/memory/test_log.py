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
from memvet.memory.log import fingerprints, is_merged_by_git
from memvet.memory.store import Store
from memvet.probe.memory import LOG
from memvet.probe.memory_in_git import log_history

VERBS = ("added", "updated", "superseded", "archived", "deleted", "adopted", "moved", "applied", "declined", "restored")
FIRST_VERBS = ("initialized", "seeded")  # written by the install
SUPERSEDED = re.compile(r"superseded\S* \S.* (?:→|->) \S")


@rule("log-format", spec="5")
def test_the_log_is_dated_entries(store: Store, host: Host, today: date, profile: str, flag: Flag) -> None:
    """The log is entries under date headings, oldest first: otherwise it cannot say when a fact changed.

    A heading in the future, or before the first one, was written under a wrong clock. Where git merges the logs of
    several machines, the days in between may come in any order.
    """
    _require_our_log(store, profile)
    fix = "Leave what is written, and accept it with `memvet ack`; write new entries as `- added FILE — why`."
    log, is_merged = _readable_log(store), is_merged_by_git(store.folder, host)
    earliest: date | None = None  # that the next heading may have
    is_dated = False
    for number, line in flag.each(log.prose_lines()):
        spot = Spot(LOG, number)
        if line.startswith("## "):
            text, is_dated = line[3:].strip(), True
            if not (day := read_date(text)):
                flag(spot, f"has the heading `{text}`, which {why_not_a_date(text)}", fix=fix, subject=text)
            elif (day - today).days > 1:  # one day is for time zones
                clock = "Check the clock, correct `created` in the memories below it, and accept it with `memvet ack`."
                flag(spot, f"has the heading {day}, which is in the future", fix=clock, subject=text)
            else:
                if earliest and day < earliest:
                    flag(spot, f"has {day} after {earliest}", fix=fix, subject=text)
                earliest = earliest or day if is_merged else day
        elif (marker := log.marker(number)) and not line[:1].isspace():
            # The verb keeps its case: a secret in lower case would no longer be recognised and masked.
            verb = line.removeprefix(marker).strip().partition(" ")[0].strip(":*")
            if not is_dated:
                flag(spot, "has an entry before the first date heading", fix=fix, subject="undated")
            elif verb.lower() not in VERBS + FIRST_VERBS:
                flag(spot, f"has an entry that starts with `{verb}`", fix=fix, subject=verb, severity="note")
            elif verb.lower() == "superseded" and not SUPERSEDED.search(line.lower()):
                flag(spot, "has a supersession that is not `OLD → NEW`", fix=fix, subject=verb, severity="note")


@rule("unlogged-memory", spec="5", severity="note", harness_only=True)
def test_the_log_mentions_every_memory(store: Store, places: Places, flag: Flag) -> None:
    """The log mentions every memory: otherwise nobody can tell when or why it was written.

    Its file name counts, with or without `.md`. Files that were there before the install, or were created before the
    log's first day, need no entry.
    """
    if places.project:
        raise NotApplicable("the client writes this folder too, and keeps no log")
    log, inherited = _readable_log(store), set(places.record.get("preexisting", ()))
    if not places.record and ".md" not in log.text:
        raise NotApplicable(
            "with no install record and no memory in the log, all of them may be from before the install"
        )
    names = {name.rstrip(".").removesuffix(".md") for name in re.findall(r"[\w.-]+", log.text)}
    first_day = next((day for line in log.lines if line.startswith("## ") and (day := read_date(line[3:]))), date.min)
    for memory in flag.each(store.live):
        if memory.stem in names or memory.path in inherited or memory.is_readme:
            continue
        is_named_oddly = not re.fullmatch(r"[\w.-]+", memory.stem)
        if not (is_named_oddly and memory.stem in log.text) and (memory.date("created") or date.max) >= first_day:
            fix = f"Append `- added {memory.path} — what it says` to {LOG}, under today's heading."
            flag(memory.path, "is never mentioned in the log", fix=fix)


@rule("log-append-only", spec="5")
def test_the_log_only_grows(
    store: Store, host: Host, places: Places, profile: str, last_run: dict[str, Any], flag: Flag
) -> None:
    """The log only grows: an edited history hides what happened to a memory.

    It is compared with what the last weekly run saw and, in git, with the last commit; the last 50 commits to the
    log must only have added lines. Where git merges the logs of several machines, new entries may stand anywhere.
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
    is_merged = is_merged_by_git(store.folder, host)
    for since, then in flag.each(earlier).items():
        if is_merged and set(lines.values()).issuperset(then):
            continue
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
