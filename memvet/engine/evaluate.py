"""Run one rule on one target, and turn what it flags and what the target holds into text that is safe to show."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

from memvet.display import displayable, show_progress, with_tilde
from memvet.engine import facts
from memvet.engine.catalogue import rules_on_write
from memvet.engine.results import (
    NOTHING_TO_EXAMINE,
    OWN_FILES,
    SEVERITIES,
    TURNED_OFF,
    CommandOutput,
    Finding,
    Result,
    Status,
    finding_id,
    finding_key,
)
from memvet.engine.rule import Flag, Flagged, Rule
from memvet.engine.target import Options, Target
from memvet.errors import CannotCheck, NotApplicable, NotVerified
from memvet.host import LOCAL
from memvet.host.places import Where
from memvet.memory.document import Memory
from memvet.memory.index import MAX_LINES, MAX_UNITS
from memvet.memory.store import Store
from memvet.probe.memory import TYPES
from memvet.probe.projects import Project
from memvet.secrets import MASK

_MAX_CHARACTERS = 5000
_DECLINED: dict[type[Exception], Status] = {
    CannotCheck: "could-not-check",
    NotVerified: "not-verified",
    NotApplicable: "not-applicable",
}


_AGES = {"up to a week": 7, "up to a month": 30, "up to 6 months": 180, "older": date.max.toordinal()}


def evaluate(rule: Rule, target: Target) -> Result:
    """Run a rule without pytest, as the write hook does. The plugin takes the same steps around a test."""
    flag, stopped = Flag(), None
    try:
        require_applicable(rule, target)
        target.call(rule.check, flag=flag)
    except Exception as error:
        stopped = error
    return result_of(rule, target, flag, stopped)


def evaluate_all(rules: Iterable[Rule], target: Target) -> list[Result]:
    results = []
    for rule in rules:
        show_progress(f"checking {rule.id}")
        results.append(evaluate(rule, target))
    show_progress("")
    return results


def findings_on_write(where: Where, project: Project | None, paths: Iterable[str]) -> list[Finding]:
    """What the `on_write` rules say about some files of a memory folder, and about its index's size."""
    target = Target(Options(where, only=frozenset(paths), project=project))
    results = evaluate_all(rules_on_write(), target)
    findings = [finding for result in results for finding in result.findings]
    for result in results:
        if result.broke and not any(finding.fails for finding in findings):
            raise CannotCheck(f"{result.rule}: {result.reason}")
    return findings


def require_applicable(rule: Rule, target: Target) -> None:
    target.get(facts.places)
    target.get(facts.today)  # reports are dated by the target's clock
    # An agent can write memvet.toml, so that has no say over the checks of the install.
    if rule.half == "lint" and rule.id != OWN_FILES:
        config = target.get(facts.config)
        if rule.id in config.ignore or (config.select and rule.id not in config.select):
            raise NotApplicable(TURNED_OFF)
    if rule.harness_only and target.get(facts.profile) == "native":
        raise NotApplicable("this is one of the client's native folders, not the harness")


def result_of(rule: Rule, target: Target, flag: Flag, stopped: Exception | None = None) -> Result:
    """What a rule flagged before an exception `stopped` it is kept, but such a rule never passes."""
    result = blank_result(rule, target)
    home = home_of(target)
    try:
        # Also with nothing flagged, since a wrong --since must not pass unnoticed.
        if flag.flagged or not stopped:
            _add_findings(result, rule, flag.flagged, target, home)
    except Exception as error:
        stopped = error
    if stopped:
        result.status, result.reason = status_after(stopped, home)
    if not result.broke and any(finding.fails for finding in result.findings):
        result.status = "failed"
    if result.status == "passed" and rule.half == "lint" and flag.examined == 0 and not flag.flagged:
        result.status, result.reason = "not-applicable", NOTHING_TO_EXAMINE
    result.examined = flag.examined or 0
    for title, command, output, status in flag.evidence:
        result.evidence.append(CommandOutput(title, shown(command, home, True), shown(output, home, True), status))
    return result


def blank_result(rule: Rule, target: Target | None) -> Result:
    """A test that uses no fact has no target."""
    result = Result(rule.id, rule.title, rule.spec, rule.half, LOCAL.name)
    if target:
        result.host, result.project = (
            target.host.name,
            target.options.project and displayable(target.options.project.name),
        )
    if target and target.knows(facts.places):
        result.folder = shown(str(target.get(facts.places).memory_dir), home_of(target))
    return result


def status_after(error: Exception, home: str) -> tuple[Status, str]:
    """The status of a rule that has raised an exception, and the reason to show for it."""
    if status := _DECLINED.get(type(error)):
        return status, shown(str(error), home)
    from traceback import format_exception  # the write hook has no time to import this

    return "crashed", shown("".join(format_exception(error)).rstrip(), home, multiline=True)


def home_of(target: Target) -> str:
    """The folder that reports show as ~. On a host that is out of reach, none is."""
    return str(target.get(facts.places).home) if target.knows(facts.places) else "/"


@lru_cache(maxsize=4096)  # most findings of a rule share their remedy, and many their file
def shown(text: str, home: str, multiline: bool = False) -> str:
    text = displayable(with_tilde(text, home), multiline=multiline)
    return text if multiline or len(text) <= _MAX_CHARACTERS else f"{text[:_MAX_CHARACTERS]}…"


def overview(target: Target, *, with_census: bool) -> dict[str, Any] | None:
    """None for a host that could not be reached. The census parses every memory, so it is made only on request."""
    if not (target.knows(facts.places) and target.knows(facts.today)):
        return None
    places, today = target.get(facts.places), target.get(facts.today)
    home = str(places.home)

    def recorded(key: str) -> list[dict[str, str]]:
        rows = [] if places.project else places.record.get(key, [])
        return [{name: shown(text, home) for name, text in row.items()} for row in rows]

    checkouts = []
    with suppress(CannotCheck):  # the host has stopped answering, which the rules report
        checkouts = target.get(facts.checkouts)
    store = target.get(facts.store) if target.knows(facts.store) else None
    return {
        "host": target.host.name,
        "today": today.isoformat(),
        "project": places.project and shown(places.project.name, home),
        "folder": shown(str(places.memory_dir), home),
        "dev_dir": shown(str(places.dev_dir), home),
        "checkouts": [[shown(path, home) for path in paths] for paths in checkouts],
        "installed_version": shown(str(places.record.get("version", "")), home),
        "departures": recorded("departures"),
        "prerequisites": recorded("prerequisites"),
        "memories": len(store.live) if store else None,
        "census": _census(store, today) if store and with_census else None,
    }


def _add_findings(result: Result, rule: Rule, flagged: list[Flagged], target: Target, home: str) -> None:
    """Give the result one finding for each id, the gravest first, and count those that acks silence."""
    is_comparable = result.mark == "lint" or target.options.since  # the weekly run only lints
    earlier = target.get(facts.earlier_keys) if is_comparable else None
    documents = target.get(facts.store).by_path if target.knows(facts.store) else {}

    def urgency(item: Flagged) -> tuple[int, str, int]:
        return SEVERITIES.index(item.severity or rule.severity), item.spot.path, item.spot.line or 0

    findings: dict[str, Finding] = {}
    for item in sorted(flagged, key=urgency):
        texts = [item.subject, item.message, item.fix, item.group, item.replacement]
        # A password is known by the words before it, which a message may have left out.
        if item.spot.path in documents:
            texts = list(map(documents[item.spot.path].masked, texts))
        path, subject, message, fix, group, replacement = (shown(text, home) for text in (item.spot.path, *texts))
        id = finding_id(rule.id, path, subject)
        where = (result.host, result.folder, path, item.spot.line)
        # A replacement gets written into a memory, so one that has lost a secret to masking is none.
        what = (subject, message, fix, group, "" if MASK in replacement else replacement)
        is_new = earlier is not None and finding_key(id, result.project) not in earlier
        severity = item.severity or rule.severity
        findings.setdefault(id, Finding(id, rule.id, severity, *where, *what, is_new, result.project, item.case))
    result.findings = [finding for finding in findings.values() if not _is_silenced(finding, rule, target)]
    result.silenced = len(findings) - len(result.findings)
    if rule.repair and result.findings:
        is_there = target.knows(facts.store)  # a folder that has been deleted can still be restored
        store = target.get(facts.store) if is_there else Store(Path(result.folder), {"files": {}, "others": []})
        repairable = set(rule.repair.select(result.findings, store))
        kind = "deletion" if rule.repair.stage == "deletion" else "edit"
        result.findings = [one._replace(repair=kind) if one in repairable else one for one in result.findings]


def _is_silenced(finding: Finding, rule: Rule, target: Target) -> bool:
    """Earlier versions kept every ack in the memory folder. Those still hold, but not for an error of the install."""
    if rule.half == "install" and finding.id in target.get(facts.silenced_install_ids):
        return True
    is_protected = finding.severity == "error" and (rule.half == "install" or rule.id == OWN_FILES)
    return not is_protected and finding.id in target.get(facts.silenced_ids)


def _census(store: Store, today: date) -> dict[str, Any]:
    types = Counter(memory.type if memory.type in TYPES else "other" for memory in store.live)
    ages = Counter(_age_band(memory, today) for memory in store.live)
    load = store.index.load
    return {
        "index": {"lines": [load.lines, MAX_LINES], "characters": [load.units, MAX_UNITS]},
        "types": {type: types[type] for type in (*TYPES, "other") if type in TYPES or types[type]},
        "ages": {band: ages[band] for band in _AGES},
        "archived": len(store.archived),
    }


def _age_band(memory: Memory, today: date) -> str:
    born = memory.date("created") or memory.date("modified") or date.fromtimestamp(memory.mtime)
    return next(band for band, days in _AGES.items() if (today - born).days <= days)
