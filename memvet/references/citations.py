"""Check a memory's `cites` key: the paths and globs of the code that the memory depends on."""

import os
import time
from collections.abc import Iterable

from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.document import Document, Memory, Spot
from memvet.probe.cited import Match, cited, fixed_part
from memvet.probe.files import without_tilde
from memvet.probe.memory_in_git import last_changed
from memvet.references.cache import asking
from memvet.references.dead import Dead, described, homeless
from memvet.references.evidence import end_of_day, find_missing, last_written
from memvet.references.extract import Mention, Reference, tail_of, without_suffix
from memvet.references.scope import Codebases, no_dev_folder, roots_for

_MAX_PATH = 1024
_RECHECK = "Check that the memory still holds, and then set `verified_at` to today."


def citations(memory: Memory) -> list[str]:
    """The paths and globs under `cites`, without URLs and the `slug | description | fingerprint` of other tools."""
    names = memory.names("cites") if "cites" in memory.text else []
    paths = (without_suffix(name) for name in names if len(name) <= _MAX_PATH and name.isprintable())
    return [path for path in paths if "://" not in path and " | " not in path and tail_of(path)]


def stale_citations(memories: Iterable[Memory], host: Host, places: Places) -> list[Dead]:
    """The citations that match nothing, and those whose files have changed since the memory was verified."""
    home = str(places.home)
    cites = {memory: {name: without_tilde(tail_of(name), home) for name in citations(memory)} for memory in memories}
    if not (patterns := {pattern for own in cites.values() for pattern in own.values()}):
        return []
    with asking(places):
        verified = _verified(list(cites), host, places)
        answer = host.call(cited, roots_for(cites, places), list(patterns), min(verified.values()))
    if answer is None:
        raise no_dev_folder(places)
    projects, matches = Codebases(answer["projects"], home), answer["matches"]
    found: list[Dead] = []
    unmatched: dict[Document, list[Mention]] = {}
    for memory, own in cites.items():
        holders = [sum(1 << match["project"] for match in matches[pattern]) for pattern in own.values()]
        if (scope := projects.scope(memory, holders)) is None:
            found.append(homeless(memory, places))
            continue
        projects.require_readable(scope.projects)
        for name, pattern in own.items():
            if not (in_scope := [match for match in matches[pattern] if scope.projects >> match["project"] & 1]):
                is_glob = fixed_part(pattern) != pattern
                if not (is_glob and matches[pattern] and not scope.is_declared):
                    unmatched.setdefault(memory, []).append(cited_mention(memory, name))
            elif (latest := max(in_scope, key=lambda match: match["time"]))["time"] > verified[memory]:
                found.append(_changed(memory, name, latest, verified[memory]))
    return found + _dead(unmatched, host, places)


def _verified(memories: list[Memory], host: Host, places: Places) -> dict[Memory, float]:
    """When each memory was last known to be true: its `verified_at`, or else the time when it was last written."""
    stamps = {memory: end_of_day(memory, "verified_at") for memory in memories}
    paths = [memory.path for memory, stamp in stamps.items() if not stamp]
    committed = host.call(last_changed, str(places.memory_dir), paths) if paths else {}
    return {
        memory: stamp or min(last_written(memory), committed.get(memory.path, memory.mtime))
        for memory, stamp in stamps.items()
    }


def cited_mention(memory: Memory, name: str) -> Mention:
    tail = tail_of(name)
    reference = Reference(name, fixed_part(tail), is_path=True, is_whole=fixed_part(tail) == tail)
    return Mention(reference, _line_of(memory, name), True, name)


def _line_of(memory: Memory, name: str) -> int:
    field = memory.front.fields["cites"]
    lines = range(field.line, memory.front.closing_line)
    return next((number for number in lines if name in memory.lines[number - 1]), field.line)


def _changed(memory: Memory, name: str, match: Match, verified: float) -> Dead:
    is_itself = fixed_part(name) == name and os.path.basename(match["changed"]) == os.path.basename(name)
    what = "which" if is_itself else f"of which `{match['changed']}`"
    since = "verified" if memory.date("verified_at") else "last written"
    changed, then = (time.strftime("%Y-%m-%d", time.gmtime(seconds)) for seconds in (match["time"], verified))
    message = f"cites `{name}`, {what} changed on {changed}; the memory was {since} on {then}"
    return Dead(Spot(memory.path, _line_of(memory, name)), message, _RECHECK, name, "warning", "cited-changed")


def _dead(unmatched: dict[Document, list[Mention]], host: Host, places: Places) -> list[Dead]:
    """Report the citations that match nothing. A plain path is excused if it is ignored or outside the dev folder."""
    references = {memory: [m.reference for m in own if m.reference.key] for memory, own in unmatched.items()}
    missing = find_missing(references, unmatched.__getitem__, host, places).evidence
    dead = [each for each in missing if each.removal or (each.mention.reference.is_whole and not each.is_elsewhere)]
    found = [described(each, "cited", "warning", verb="cites") for each in dead]
    told = {(each.at.path, each.subject) for each in found}
    for memory, own in unmatched.items():
        for reference, line, *_ in own:
            if not reference.is_whole and (memory.path, reference.subject) not in told:
                message = f"cites `{reference.subject}`, which matches no file in `{places.dev_dir}`"
                at = Spot(memory.path, line)
                found.append(Dead(at, message, "Correct or remove it.", reference.subject, "warning", "cited"))
    return found
