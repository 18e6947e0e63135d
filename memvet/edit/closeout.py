"""Choose the files that a closeout commits, and lint them."""

from collections.abc import Collection
from pathlib import Path

from memvet.engine import facts
from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate
from memvet.engine.finding import Finding
from memvet.engine.target import Target
from memvet.errors import CannotCheck, Refused
from memvet.probe.files import read
from memvet.probe.memory import ARCHIVE, INDEX, LOG, MAX_LOG_BYTES
from memvet.probe.uncommitted import Uncommitted
from memvet.secrets import find_secrets


def changes_of(session: str, state: Uncommitted) -> dict[str, str]:
    """The session's changes. The index and the log, which all sessions share, go along with them."""
    changes, claims = state["changes"], state["claims"]
    paths = {path for path in changes if path in claims and claims[path]["session"] == session}
    # No hook sees a `mv` into archive/, and half of a move would commit the loss of a memory.
    for live in changes:
        move = {live, f"{ARCHIVE}/{live}"}
        if "D" in changes[live] and move & paths:
            paths |= move
    return {path: status for path, status in changes.items() if path in paths or (paths and path in (INDEX, LOG))}


def lint(target: Target, paths: Collection[str]) -> list[Finding]:
    """What the rules that can stop a commit, and those that run on every write, find in these files."""
    results = [evaluate(rule, target) for rule in load_rules("memory") if rule.on_write or rule.severity == "error"]
    for result in results:
        if result.broke:
            raise CannotCheck(f"Nothing was committed, because {result.rule} could not be checked: {result.reason}")
    store = target.get(facts.store)
    rule_ran = any(result.rule == "secret" and result.status != "not-applicable" for result in results)
    # The rule knows only Markdown that it can read, and memvet.toml can turn it off.
    searched = {document.path for document in store.documents if rule_ran and document.text}
    for path in paths:
        if path not in searched and (secrets := find_secrets(stored_text(store.folder / path))):
            raise Refused(f"{path} holds {secrets[0].kind}, so nothing was committed.")
    return [finding for result in results for finding in result.findings if finding.path in paths and finding.fails]


def stored_text(file: Path) -> str:
    """Empty for a file that was deleted."""
    found = read(str(file), MAX_LOG_BYTES)
    if found and found["problem"]:
        raise Refused(f"{file} {found['problem']}, so it cannot be checked for secrets. Nothing was committed.")
    return found["text"] if found else ""
