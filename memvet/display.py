"""Text from files, made fit for a terminal or a report: no secrets, no control characters, no broken Unicode."""

import re

from memvet.secrets import redact

# Controls, the marks that reorder a line on screen, what XML forbids, and bytes that were not UTF-8.
_UNSAFE = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def displayable(text: str, *, multiline: bool = False) -> str:
    text = redact(text)
    if text.isprintable():
        return text
    kept = "\n\t" if multiline else ""
    return re.sub(_UNSAFE, lambda match: match[0] if match[0] in kept else _escaped(match[0]), text)


def with_tilde(text: str, home: str) -> str:
    """Show the home as ~, so that a report can be pasted and its ids are the same on every machine."""
    if home == "/" or home not in text:
        return text
    return re.sub(rf"(?<![\w./-]){re.escape(home)}(?![\w-]|\.\w)", "~", text)


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def traceback_text() -> str:
    """The exception that is being handled."""
    import traceback

    return displayable(traceback.format_exc().rstrip(), multiline=True)


def _escaped(character: str) -> str:
    is_raw_byte = "\udc80" <= character <= "\udcff"
    return f"\\x{ord(character) - 0xDC00:02x}" if is_raw_byte else ascii(character)[1:-1]
