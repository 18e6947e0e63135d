"""What `adopt` needs from its ledger. The format is in memvet.probe.adoption.

A page may also have, under "lines", the digest of each index item that has been brought from its source. One that is
then deleted from the index does not come back.
"""

import json
from collections import Counter
from typing import Any, NamedTuple

from memvet.edit.plan import Plan
from memvet.errors import Refused
from memvet.probe.adoption import ADOPTED, digest, read_ledger


class Page(NamedTuple):
    """One source's part of the ledger. Changing these changes the ledger."""

    copies: dict[str, str]
    states: dict[str, list[float]]
    lines: list[int]


def parsed(text: str | None) -> dict[str, Any]:
    """Taking a damaged ledger for empty would bring back every memory that has been edited or retired since."""
    ledger = read_ledger(text)
    lines = ledger.setdefault("lines", {}) if ledger else None
    if ledger is None or not isinstance(lines, dict) or not all(isinstance(page, list) for page in lines.values()):
        raise Refused(f"{ADOPTED}, the record of what has been adopted, is damaged. Repair or restore it.")
    return ledger


def page(ledger: dict[str, Any], name: str) -> Page:
    copies, states = (ledger[key].setdefault(name, {}) for key in ("folders", "states"))
    return Page(copies, states, ledger["lines"].setdefault(name, []))


def pristine(ledger: dict[str, Any], page: Page, plan: Plan) -> set[str]:
    """A source's files whose copies are as `adopt` left them, and stand for no other file as well."""
    uses = Counter(copy for copies in ledger["folders"].values() for copy in copies.values())
    texts = {path: plan.read(copy) for path, copy in page.copies.items() if path in page.states and uses[copy] == 1}
    return {path for path, text in texts.items() if text is not None and digest(text) == page.states[path][2]}


def serialised(ledger: dict[str, Any]) -> str:
    return json.dumps(ledger, indent=2, sort_keys=True) + "\n"
