"""Bring the log entries and the acks of some files to the folder that the files have gone to."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from memvet.display import displayable
from memvet.edit.lines import BOM, splice, split
from memvet.edit.plan import Plan
from memvet.edit.relinking import words_replaced
from memvet.engine.finding import finding_id
from memvet.memory.acks import ACKS
from memvet.memory.dates import read_date
from memvet.probe.memory import ARCHIVE, LOG, is_index

_COPY = re.compile(r"(.*) \(logged (\d{4}-\d\d-\d\d)\)")


class Logged(NamedTuple):
    day: str
    text: str


def log_entries(log: str | None) -> Iterator[Logged]:
    """The dated entries. One that was copied from another log has the day that it states."""
    for section in re.split(r"(?m)^## ", (log or "").removeprefix(BOM))[1:]:
        if day := read_date(section.partition("\n")[0].strip()):
            for bullet in re.findall(r"(?m)^[-*] (.*(?:\n[ \t]+\S.*)*)", section):
                text = displayable(" ".join(bullet.split()))
                yield Logged(copy[2], copy[1]) if (copy := _COPY.fullmatch(text)) else Logged(str(day), text)


def entries_about(paths: Iterable[str], log: str | None) -> list[Logged]:
    """Without those that tell of a file's travels, which are true only of the folder that logged them."""
    names = {name: "" for path in paths for name in (path, path.removeprefix(f"{ARCHIVE}/"))}
    own = (entry for entry in log_entries(log) if not entry.text.startswith(("moved ", "adopted ")))
    return [entry for entry in own if words_replaced(entry.text, names) != entry.text]


def carry_log(plan: Plan, entries: Iterable[Logged], paths: Mapping[str, str]) -> None:
    """A log only grows, so the copies go under today's heading, and each states its own day."""
    renamed = {old.removeprefix(f"{ARCHIVE}/"): new.removeprefix(f"{ARCHIVE}/") for old, new in paths.items()}
    renamed = {old: new for old, new in (renamed | dict(paths)).items() if old != new}
    present = set(log_entries(plan.read(LOG)))
    for day, text in entries:
        if Logged(day, text := words_replaced(text, renamed)) not in present:
            plan.log(f"{text} (logged {day})")


def carry_acks(plan: Plan, acks: str | None, paths: Mapping[str, str], with_others: bool = False) -> None:
    """A finding's id depends on its file's name, so an ack gets the id that the finding has in the new place."""
    text = plan.read(ACKS) or ""
    present = [ack for _, ack, _ in _parsed(text)]
    lines = []
    for line, ack, finding in _parsed(acks):
        if _is_about(finding, paths):
            path, subject = (displayable(paths.get(finding[key], finding[key])) for key in ("path", "subject"))
            moved = {"id": finding_id(finding["rule"], path, subject), "path": path, "subject": subject}
            if (path, subject) != (finding["path"], finding["subject"]):
                ack |= {key: value for key, value in moved.items() if key in ack}
                line = json.dumps(ack, ensure_ascii=False)
        elif not with_others:
            continue
        if ack not in present:
            lines.append(line.strip())
    if lines:
        plan.write(ACKS, splice(text, len(split(text)), len(split(text)), lines))


def drop_acks(plan: Plan, paths: Collection[str]) -> None:
    text = plan.read(ACKS)
    if gone := {line for line, _, finding in _parsed(text) if _is_about(finding, paths)}:
        plan.write(ACKS, "".join(line for line in split((text or "").removeprefix(BOM)) if line not in gone) or None)


def _parsed(acks: str | None) -> Iterator[tuple[str, dict[str, Any], dict[str, str]]]:
    """Each line, its ack, and what is known of the finding: a renewal has only the id that an earlier line explains."""
    findings: dict[str, dict[str, str]] = {}
    for line in split((acks or "").removeprefix(BOM)):
        with suppress(ValueError, KeyError, TypeError, RecursionError):  # lint reports a damaged line
            ack = json.loads(line)
            finding = findings.setdefault(ack["id"], {})
            if all(isinstance(ack.get(key), str) for key in ("rule", "path")):
                finding |= {"rule": ack["rule"], "path": ack["path"], "subject": str(ack.get("subject", ""))}
            yield line, ack, finding


def _is_about(finding: Mapping[str, str], paths: Collection[str]) -> bool:
    return bool(finding) and (finding["path"] in paths or (is_index(finding["path"]) and finding["subject"] in paths))
