"""One line on a terminal that says what is being done."""

import sys


def show_progress(text: str) -> None:
    """Each call replaces the last, and an empty text clears the line. Pipes and logs get nothing."""
    if sys.stderr.isatty():
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
