"""Facts that memvet.toml declares retired, and where a text still states one."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

_REACH = 300  # characters on either side, within the line, in which the replacement may stand


class Retired(NamedTuple):
    text: str
    replacement: str = ""
    reason: str = ""


def retired_in(text: str, retired: Iterable[Retired]) -> list[tuple[int, Retired]]:
    """Each retired fact that a text states, with the first line that does, counted from 1.

    It matches whole words, in any case and however they are wrapped. A line that also has the replacement tells of
    the change, and does not count.
    """
    found = []
    for fact in retired:
        text = unicodedata.normalize("NFC", text)
        successor = _pattern(fact.replacement) if fact.replacement.strip() else None
        for match in _pattern(fact.text).finditer(text):
            before = text[max(0, match.start() - _REACH) : match.start()].rpartition("\n")[2]
            after = text[match.end() : match.end() + _REACH].partition("\n")[0]
            others = successor.finditer(before + match[0] + after) if successor else ()
            # The replacement may be a part of the retired words, as "Postgres" is of "Postgres 12".
            if not any(other.start() < len(before) or other.end() > len(before + match[0]) for other in others):
                found.append((text.count("\n", 0, match.start()) + 1, fact))
                break
    return found


def _pattern(words: str) -> re.Pattern[str]:
    """Only ASCII has word boundaries here, because other scripts may have no spaces. "3.1" is not in "3.1.4"."""
    words = unicodedata.normalize("NFC", words.strip())
    start = r"(?<![a-z0-9_])" if re.match(r"\w", words[0], re.ASCII) else ""
    end = r"(?![a-z0-9_]|\.\d)" if re.match(r"\w", words[-1], re.ASCII) else ""
    return re.compile(start + r"[\s`*]+".join(map(re.escape, words.split())) + end, re.IGNORECASE)
