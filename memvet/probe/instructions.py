"""Find the instruction files of a user and of a project, and the tasks that the project's runners define."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import TypedDict

from memvet.probe import git
from memvet.probe.files import File, json_object, names_in, read
from memvet.probe.memory import CLOSED, can_list

_AT_THE_TOP = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "AGENTS.md", ".claude/AGENTS.md")
_NESTED = re.compile(r"/(?:CLAUDE|AGENTS)\.md$|/\.claude/rules/.*\.md$")
_SOMEBODY_ELSES = re.compile(r"(?:^|/)(?:node_modules|vendor|third[_-]party|fixtures|testdata|templates?|examples?)/")
_MAKE_TARGETS = re.compile(r"(?m)^([^\s#:=][^#:=\n]*)::?(?![:=])")
_JUST_RECIPE = re.compile(r"(?m)^(?:alias +([\w-]+)|mod\?? +([\w-]+)|@?([\w-]+)(?=(?: [^\n]*)?:(?!=)))")
_MAKE_INCLUDE = re.compile(r"(?m)^ *[-s]?include +(.*)")
_JUST_INCLUDE = re.compile(r"(?m)^import\?? +['\"](.*)['\"]")
ANY = "*"


class InstructionFiles(TypedDict):
    claude_mds: dict[str, File]  # with AGENTS.md and the files in rules/
    skills: dict[str, File]
    agents: dict[str, File]
    commands: dict[str, File]
    strays: dict[str, File]  # they lie among the skills or the rules, under a name that the client does not load


def instruction_files(home: str, claude_dir: str, project: str) -> list[InstructionFiles]:
    """The user's, then the project's. A file with two names, as when the project is the home, is given once.

    Those in the folders between the home and the project load in its neighbours too, so they count as the user's.
    """
    seen: set[str] = set()

    def read_new(paths: list[str]) -> dict[str, File]:
        found: dict[str, File] = {}
        for path in paths:
            if os.path.realpath(path) not in seen and (file := read(path)):
                seen.add(os.path.realpath(path))
                found[path] = {**file, "problem": CLOSED} if _is_closed(path) else file
        return found

    def scope(folder: str, always: list[str]) -> InstructionFiles:
        skills, rules = os.path.join(folder, "skills"), list(_files_below(os.path.join(folder, "rules")))
        loaded = [os.path.join(skills, name, "SKILL.md") for name in names_in(skills)]
        return {
            "claude_mds": read_new(always + _markdown(rules)),
            "skills": read_new([skills] if _is_closed(skills) else loaded),
            "agents": read_new(_markdown(_files_below(os.path.join(folder, "agents")))),
            "commands": read_new(_markdown(_files_below(os.path.join(folder, "commands")))),
            "strays": read_new([*_stray_skills(skills), *(path for path in rules if path.endswith(".mdc"))]),
        }

    nested = [path for path in _tracked(project) if _NESTED.search(path) and not _SOMEBODY_ELSES.search(path)]
    own = [os.path.join(project, name) for name in (*_AT_THE_TOP, *nested)]
    above = [folder for folder in map(str, PurePath(project).parents) if f"{folder}/".startswith(f"{home}/")]
    shared = [os.path.join(folder, "CLAUDE.md") for folder in (claude_dir, *above)]
    return [scope(claude_dir, shared), scope(os.path.join(project, ".claude"), own)]


def with_instructions(projects: list[str]) -> list[str]:
    """Those of some projects that have any."""
    names = (*_AT_THE_TOP, *(f".claude/{name}" for name in ("rules", "skills", "agents", "commands")))
    return [root for root in projects if any(os.path.lexists(os.path.join(root, name)) for name in names)]


def ignored_among(project: str, paths: list[str]) -> list[str]:
    """Those of some relative paths that git would ignore."""
    return sorted(git.ignored(project, paths))


def task_names(project: str) -> dict[str, list[str]]:
    """By runner, the tasks that any of a project's files define. A runner that the project does not use is left out.

    `ANY` is among the names when some cannot be known without running the runner.
    """
    found: dict[str, set[str]] = {}
    # Git lists neither a submodule's files nor new ones, so the folders at the top are looked into as well.
    near = [
        os.path.join(top, name) for top in ("", *names_in(project)) for name in names_in(os.path.join(project, top))
    ]
    paths = {os.path.join(project, path) for path in (*_tracked(project), *near) if _runner_of(path)}
    for path in paths:
        runner, file = _runner_of(path), read(path)
        if file:
            names = found.setdefault(runner, set())
            names.update([ANY] if file["problem"] else _defined(runner, path, file["text"], paths))
    return {runner: sorted(names) for runner, names in found.items()}


def _tracked(project: str) -> list[str]:
    """A dev folder that only holds repositories has none: their files are not those of what is being linted."""
    tracked = git.output(project, "ls-files", "-z") if os.path.exists(os.path.join(project, ".git")) else None
    return (tracked or "").split("\0")


def _is_closed(path: str) -> bool:
    return os.path.isdir(path) and not can_list(path)


def _files_below(folder: str) -> Iterator[str]:
    """A folder that cannot be listed stands for its files. Symlinked folders are entered, each once."""
    waiting, entered = [folder], set()
    while waiting:
        path = waiting.pop()
        if not os.path.isdir(path) or _is_closed(path):
            yield path
        elif os.path.realpath(path) not in entered:
            entered.add(os.path.realpath(path))
            waiting += [os.path.join(path, name) for name in reversed(names_in(path)) if not name.startswith(".")]


def _markdown(paths: Iterable[str]) -> list[str]:
    return [path for path in paths if path.endswith(".md") or _is_closed(path)]


def _stray_skills(skills: str) -> Iterator[str]:
    """The client loads skills/NAME/SKILL.md, and no skill that is any deeper, any shallower or spelt otherwise."""
    for name in names_in(skills):
        path = os.path.join(skills, name)
        if name.endswith(".md") and os.path.isfile(path):
            yield path
        elif not name.startswith((".", "_")) and not os.path.exists(os.path.join(path, "SKILL.md")):
            for inner in names_in(path) if ".claude-plugin" not in names_in(path) else ():
                yield (
                    os.path.join(path, inner) if inner.lower() == "skill.md" else os.path.join(path, inner, "SKILL.md")
                )


def _runner_of(path: str) -> str:
    name = os.path.basename(path).lower()
    if name == "package.json":
        return "npm"
    if name in ("makefile", "gnumakefile") or name.endswith(".mk"):
        return "make"
    return "just" if name in ("justfile", ".justfile") or name.endswith(".just") else ""


def _defined(runner: str, path: str, text: str, known_files: set[str]) -> list[str]:
    if runner == "npm":
        package = json_object(path)
        scripts = package.get("scripts", {})
        return list(scripts) if package and isinstance(scripts, dict) else [] if text.strip() == "{}" else [ANY]
    text = re.sub(r"\\\r?\n", " ", text.lstrip("\ufeff"))
    included = " ".join((_MAKE_INCLUDE if runner == "make" else _JUST_INCLUDE).findall(text)).split()
    unread = {os.path.normpath(os.path.join(os.path.dirname(path), name)) for name in included if ".env" not in name}
    if unread - known_files or "$(eval" in text or "\n.DEFAULT:" in text or "set fallback" in text:
        return [ANY]
    if runner == "just":
        return ["".join(groups) for groups in _JUST_RECIPE.findall(text)]
    return [ANY if "$" in name else name for names in _MAKE_TARGETS.findall(text) for name in names.split()]
