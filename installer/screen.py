"""What the installer tells the user: a screenful when it acts, and every file in a dry run."""

import json
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path
from typing import TextIO

from . import merging
from .disk import Change
from .layout import Places, abbreviate_home
from .planning import Plan

_LINES = 25
_LEAST_OF_A_VERDICT = 5  # lines: the worst finding, its remedy, the count of the rest, and the two closing lines


@dataclass
class Screen:
    """A stream that counts its lines, so that the verdict can be fitted into what is left of a screenful."""

    output: TextIO
    lines: int = 0

    def show(self, text: str) -> None:
        encoding = self.output.encoding
        print(text.encode(encoding, "backslashreplace").decode(encoding), file=self.output, flush=True)
        self.lines += text.count("\n") + 1

    def show_verdict(self, report: str, lines_to_come: int) -> None:
        """Show the text report of `verify` without its heading. It has the worst findings first and the count last."""
        lines = [line for line in report.split("\n\n", 1)[-1].splitlines() if line]
        room = max(_LINES - self.lines - lines_to_come - 1, _LEAST_OF_A_VERDICT)
        if len(lines) > room:
            lines[room - 3 : -2] = [f"  … `memvet verify` shows {len(lines) - room + 1} more lines."]
        self.show("\n".join(["", *lines]))


def describe(plan: Plan, places: Places, *, each_file: bool, with_diff: bool) -> str:
    """Return the lines that show a plan. Unless `each_file` is set, the files of one folder share a line."""

    def row(verb: str, text: object) -> str:
        return f"{verb:<8}" + re.sub(rf"(?<![^\s(]){re.escape(str(places.home))}/", "~/", str(text))

    groups: dict[Path, list[Change]] = {}
    for change in plan.changes:
        groups.setdefault(change.path if each_file else _group_of(change, plan, places), []).append(change)
    lines = [row("build", plan.environment.folder)] if plan.environment else []
    lines += [row("run", shlex.join(command)) for command in plan.stop_commands]
    lines += [row("delete", tree) for tree in plan.trees_to_delete]
    for folder, changes in groups.items():
        verbs = set(map(_verb, changes))
        is_one_file = len({change.path for change in changes}) == 1  # an upgrade changes the settings twice
        what = _file_summary(changes[0], plan) if is_one_file else _folder_summary(folder, changes)
        lines.append(row("update" if len(verbs) > 1 else verbs.pop(), what))
        lines += [line for change in changes for line in _diff(change)] if with_diff else []
    filled = {folder for change in plan.changes for folder in change.path.parents}
    empty = [folder for folder in plan.folders_to_create if folder not in filled]
    is_covered = not each_file and places.memory_dir in groups
    lines += [row("create", f"{each}/") for each in empty if not (is_covered and each.parent == places.memory_dir)]
    lines += [row("run", shlex.join(command)) for command in plan.start_commands]
    for note, paths in plan.file_notes.items():
        lines.append(row("note", f"{', '.join(abbreviate_home(path, places.home) for path in paths)}: {note}"))
    return "\n".join(lines + [row("note", note) for note in plan.notes]) or "Nothing to change."


def _group_of(change: Change, plan: Plan, places: Places) -> Path:
    """Return the folder whose line stands for a change. A file that is mostly the user's has a line of its own."""
    is_users = change.kind == "server" or change.path in plan.gains or change.path.name in ("CLAUDE.md", "AGENTS.md")
    folders = () if is_users else (places.memory_dir, places.unit_dir, places.codex_home, places.claude_dir)
    return next((folder for folder in folders if change.path.is_relative_to(folder)), change.path)


def _verb(change: Change) -> str:
    is_whole_file = change.kind != "server"
    if is_whole_file and change.before is None:
        return "create"
    return "delete" if is_whole_file and change.after is None else "update"


def _folder_summary(folder: Path, changes: list[Change]) -> str:
    parts = [change.path.relative_to(folder).parts for change in changes]
    subfolders = sorted({f"{each[0]}/" for each in parts}) if all(each[1:] for each in parts) else []
    # The count comes first, so that "delete" is not read as being about the whole folder.
    return f"{len(changes)} files in {folder}/" + (f" ({', '.join(subfolders)})" if subfolders else "")


def _file_summary(change: Change, plan: Plan) -> str:
    if change.kind == "server":
        return f"{change.path} (memvet's MCP server alone)"
    kinds = [entry.split()[0] for entry in plan.gains.get(change.path, [])]
    counts = {"hook event": kinds.count("hook"), "allow rule": kinds.count("allow")}
    gains = " and ".join(f"{count} {what}{'s' * (count > 1)}" for what, count in counts.items() if count)
    return f"{change.path} (adds {gains})" if gains else str(change.path)


def _diff(change: Change) -> Iterator[str]:
    """The diff has no context lines, and none is shown of a client's own file, because those may hold secrets."""
    if change.kind != "server":
        old, new = _diff_lines(change, change.before), _diff_lines(change, change.after)
        yield from unified_diff(old, new, str(change.path), str(change.path), n=0, lineterm="")


def _diff_lines(change: Change, text: str | None) -> list[str]:
    """Return the lines of a text as the diff shows them."""
    if text and change.path.suffix == ".json":
        # Commas are left out, so that the line before an addition does not count as changed.
        text = json.dumps(merging.parse_json(change.path, text), indent=2, separators=("", ": "), ensure_ascii=False)
    return (text or "").splitlines()
