"""What the client's permission rules reach."""

import re
import shlex
from pathlib import Path

from memvet.host.places import Places

_RULE = re.compile(r"(\w+)(?:\((.*)\))?", re.DOTALL)
_WILDCARDS = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def covers_folder(rule: str, tool: str, places: Places) -> bool:
    """Whether a rule for `tool` takes in the whole memory folder. Its path starts with `~/`, or `//` for the root."""
    pattern = _pattern(rule, tool)
    if pattern is None or not pattern.startswith(("~/", "//")):
        return pattern == ""
    base = places.home if pattern.startswith("~") else Path("/")
    if not places.memory_dir.is_relative_to(base):
        return False
    # As in .gitignore, a pattern that fits a folder takes in everything below it.
    expression = re.sub(r"\*\*/?|\*|\\*.", _as_expression, pattern[2:].removesuffix("/"))
    return re.match(rf"{expression}(/|$)", f"{places.memory_dir.relative_to(base)}/any.md") is not None


def allows_command(rule: str, program: Path, arguments: str) -> bool:
    """In a Bash rule, `*` stands for any text, and a final `:*` means the same as ` *`."""
    pattern = _pattern(rule, "Bash")
    if not pattern:
        return pattern == ""
    pieces = re.split(r"(?<!\\)\*", re.sub(r":\*$", " *", pattern))
    expression = ".*".join(re.escape(re.sub(r"\\([()*\\])", r"\1", piece)) for piece in pieces)
    spellings = (str(program), shlex.quote(str(program)), f'"{program}"')
    return any(re.fullmatch(expression, f"{spelling} {arguments}") for spelling in spellings)


def _as_expression(piece: re.Match[str]) -> str:
    return _WILDCARDS.get(piece[0]) or re.escape(piece[0][-1])


def _pattern(rule: str, tool: str) -> str | None:
    """What is in the brackets: "" when there are none, and None when the rule is for another tool."""
    match = _RULE.fullmatch(rule)
    return (match[2] or "") if match and match[1] == tool else None
