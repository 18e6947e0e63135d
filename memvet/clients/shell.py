"""Tell which program a registered command line starts, without running it."""

import re
import shlex
from contextlib import suppress
from pathlib import Path, PurePosixPath

from memvet.host.places import Places


def words_of(command: str, places: Places) -> list[str]:
    """A command's words and operators, with the home spelt out, up to a quote that is never closed."""
    lexer = shlex.shlex(command.strip(), posix=True, punctuation_chars="();<>|&\n")  # a new line starts a new command
    lexer.whitespace, lexer.commenters, lexer.whitespace_split = " \t", "", True
    words = []
    with suppress(ValueError):
        for word in lexer:
            words.append(re.sub(r"^(~|\$HOME|\$\{HOME\})(?=/)", lambda _: str(places.home), word))
    return words


def without_shell(words: list[str]) -> list[str]:
    """`sh script` starts the same program as `script`."""
    return words[1:] if words and PurePosixPath(words[0]).name in ("sh", "bash") else words


def starts(words: list[str], program: Path) -> bool:
    return list(map(Path, without_shell(words)[:1])) == [program]


def script_fault(raw: str) -> str:
    """Why the kernel would not start a script with this text."""
    if raw.startswith("\ufeff"):
        return "starts with a byte order mark, which hides its #! line"
    if not raw.startswith("#!"):
        return "has no #! line"
    return "has Windows line ends" if "\r\n" in raw else ""
