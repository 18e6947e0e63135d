"""Show what a plan would change."""

from difflib import unified_diff

from memvet.display import displayable
from memvet.edit.lines import bare, split
from memvet.edit.plan import Change, Plan


def diff(plan: Plan) -> str:
    """A unified diff that is safe to print: secrets are hidden, and no file can drive the terminal."""
    return "".join(map(_diff, plan.changes))


def _diff(change: Change) -> str:
    if "\0" in f"{change.before}{change.after}":
        return f"Binary file {displayable(change.path)} differs\n"
    # Redacted as whole texts, since a hunk can show the middle of a private key without its first line.
    old, new = (_shown(text or "") for text in (change.before, change.after))
    old_name = "/dev/null" if change.before is None else f"a/{displayable(change.path)}"
    new_name = "/dev/null" if change.after is None else f"b/{displayable(change.path)}"
    return "".join(f"{line}\n" for line in unified_diff(old, new, old_name, new_name, n=2, lineterm=""))


def _shown(text: str) -> list[str]:
    return [
        bare(line) for line in split(displayable("".join(f"{bare(line)}\n" for line in split(text)), multiline=True))
    ]
