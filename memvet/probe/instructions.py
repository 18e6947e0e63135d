"""Find the CLAUDE.md files, skills and agents that the client loads for a user and for a project."""

from __future__ import annotations

import os
from typing import TypedDict

from memvet.probe import git
from memvet.probe.files import File, names_in, read


class InstructionFiles(TypedDict):
    claude_mds: dict[str, File]
    skills: dict[str, File]
    agents: dict[str, File]


def instruction_files(claude_dir: str, project: str) -> list[InstructionFiles]:
    """The user's, then the project's. A file with two names, as when the project is the home, is given once."""
    seen: set[str] = set()

    def read_new(paths: list[str]) -> dict[str, File]:
        found = {}
        for path in paths:
            if os.path.realpath(path) not in seen and (file := read(path)):
                seen.add(os.path.realpath(path))
                found[path] = file
        return found

    def scope(folder: str, *beside: str) -> InstructionFiles:
        skills = os.path.join(folder, "skills")
        return {
            "claude_mds": read_new([*beside, os.path.join(folder, "CLAUDE.md")]),
            "skills": read_new([os.path.join(skills, name, "SKILL.md") for name in names_in(skills)]),
            "agents": read_new(_markdown_below(os.path.join(folder, "agents"))),
        }

    names = ["CLAUDE.md", "CLAUDE.local.md", *_nested_claude_mds(project)]
    return [scope(claude_dir), scope(os.path.join(project, ".claude"), *(os.path.join(project, n) for n in names))]


def _nested_claude_mds(project: str) -> list[str]:
    """A dev folder that only holds repositories has none: theirs are not the instructions of what is being linted."""
    tracked = git.output(project, "ls-files", "-z") if os.path.exists(os.path.join(project, ".git")) else None
    return [path for path in (tracked or "").split("\0") if path.endswith("/CLAUDE.md")]


def _markdown_below(folder: str) -> list[str]:
    paths = (os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return sorted(path for path in paths if path.endswith(".md") and not os.path.basename(path).startswith("."))
