"""What `adopt` needs from its ledger. The format is in memvet.probe.adoption."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from memvet.errors import Refused
from memvet.probe.adoption import ADOPTED, digest, read_ledger


def parsed(text: str | None) -> dict[str, Any]:
    """Taking a damaged ledger for empty would copy everything a second time."""
    if (ledger := read_ledger(text)) is None:
        raise Refused(f"{ADOPTED}, the record of what has been adopted, is damaged. Repair or restore it.")
    return ledger


def pristine(ledger: dict[str, Any], slug: str, text_of: Callable[[str], str | None]) -> set[str]:
    """A project's files whose copies are as `adopt` left them, and stand for no other project's file as well."""
    uses = Counter(copy for page in ledger["folders"].values() for copy in page.values())
    states = ledger["states"][slug]
    texts = {
        path: text_of(copy) for path, copy in ledger["folders"][slug].items() if path in states and uses[copy] == 1
    }
    return {path for path, text in texts.items() if text is not None and digest(text) == states[path][2]}
