"""Make text safe to show, with no secrets and no control characters, and show one line of progress."""

import re
import sys
from collections.abc import Collection, Iterator

from memvet.secrets import redact

# Controls, the marks that reorder a line on screen, what XML forbids, and bytes that were not UTF-8.
_UNSAFE = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"

_STEP = 200  # a job with fewer files is over before anyone could read the line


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
    """The traceback of the exception that is being handled, made safe to show."""
    import traceback

    return displayable(traceback.format_exc().rstrip(), multiline=True)


def show_progress(text: str) -> None:
    """Each call replaces the last, and an empty text clears the line. Pipes and logs get nothing."""
    if sys.stderr.isatty():
        print(f"\r\x1b[K{displayable(text)}", end="", file=sys.stderr, flush=True)


def counted[T](things: Collection[T], doing: str) -> Iterator[T]:
    """Yield each thing, and show how many are done if there are enough to be worth it."""
    try:
        for done, thing in enumerate(things, 1):
            if done % _STEP == 0:
                show_progress(f"{doing}: {done:,} of {len(things):,}")
            yield thing
    finally:
        if len(things) >= _STEP:
            show_progress("")


def _escaped(character: str) -> str:
    is_raw_byte = "\udc80" <= character <= "\udcff"
    return f"\\x{ord(character) - 0xDC00:02x}" if is_raw_byte else ascii(character)[1:-1]
