"""What the client's permission rules reach."""

import re
import shlex
from pathlib import Path

from memvet.host.places import Places

_RULE = re.compile(r"(\w+)(?:\((.*)\))?", re.DOTALL)
_PATH_WILDCARDS = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def covers_folder(rule: str, tool: str, places: Places) -> bool:
    """Whether a rule for `tool` takes in the whole memory folder. Its path starts with `~/`, or `//` for the root."""
    pattern = _pattern(rule, tool)
    if pattern is None or not pattern.startswith(("~/", "//")):
        return pattern == ""
    base = places.home if pattern.startswith("~") else Path("/")
    if not places.memory_dir.is_relative_to(base):
        return False
    # As in .gitignore, a pattern that fits a folder takes in everything below it.
    expression = _expression(pattern[2:].removesuffix("/"), _PATH_WILDCARDS)
    return re.match(rf"{expression}(/|$)", f"{places.memory_dir.relative_to(base)}/any.md") is not None


def allows_command(rule: str, program: Path, arguments: str) -> bool:
    """In a Bash rule, `*` stands for any text, and a final `:*` means the same as ` *`."""
    pattern = _pattern(rule, "Bash")
    if not pattern:
        return pattern == ""
    expression = _expression(re.sub(r":\*$", " *", pattern), {"*": ".*", "**": ".*", "**/": ".*/"})
    spellings = (str(program), shlex.quote(str(program)), f'"{program}"')
    return any(re.fullmatch(expression, f"{spelling} {arguments}") for spelling in spellings)


def _expression(pattern: str, wildcards: dict[str, str]) -> str:
    """A backslash makes the next character plain."""
    pieces = re.findall(r"\*\*/?|\\?.", pattern)
    return "".join(wildcards.get(piece) or re.escape(piece[-1]) for piece in pieces)


def _pattern(rule: str, tool: str) -> str | None:
    """What is in the brackets, less their own escapes: "" when there are none, and None for another tool's rule."""
    match = _RULE.fullmatch(rule)
    return re.sub(r"\\([()\\])", r"\1", match[2] or "") if match and match[1] == tool else None
