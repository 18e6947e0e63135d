"""Where the spec puts each file, and what is really there."""

import glob
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from memvet.engine import NotVerified, fact
from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.document import Document
from memvet.probe import settings
from memvet.probe.files import Status
from memvet.probe.memory import ARCHIVE, INDEX, LOG, REPORTS, TEMPLATES
from memvet.probe.system import PathSurvey, survey

REINSTALL = "Run `memvet install`, with `--force` if it is to replace a file that has your edits."
SEEDS = ("feedback_elixir_phoenix_conventions.md", "feedback_low_dependency_functional.md")
MANAGED_SETTINGS = tuple(map(Path, settings.MANAGED_SETTINGS))


class Layout(NamedTuple):
    claude_md: Path
    settings: Path
    hook: Path
    search_skill: Path
    lint_skill: Path
    runner: Path
    memory_index: Path
    log: Path
    archive: Path
    templates: Path
    project_template: Path
    feedback_template: Path
    reports: Path
    service: Path
    timer: Path
    timer_link: Path  # what `systemctl enable` makes
    launch_agents: Path
    # The spec has none of the rest.
    wrap_skill: Path
    record: Path
    agent_command: Path
    full_command: Path
    hook_errors: Path
    own_rules: Path

    @property
    def client_files(self) -> list[Path]:
        return [self.claude_md, self.settings, self.hook, self.search_skill, self.lint_skill, self.runner]


@fact
def layout(places: Places) -> Layout:
    claude, memory, units = places.claude_dir, places.memory_dir, places.unit_dir
    return Layout(
        claude_md=claude / "CLAUDE.md",
        settings=claude / "settings.json",
        hook=claude / "hooks/memory-flush-prompt.sh",
        search_skill=claude / "skills/memory-search/SKILL.md",
        lint_skill=claude / "skills/memory-lint/SKILL.md",
        runner=claude / "skills/memory-lint/run.sh",
        memory_index=memory / INDEX,
        log=memory / LOG,
        archive=memory / ARCHIVE,
        templates=memory / TEMPLATES,
        project_template=memory / TEMPLATES / "project.md",
        feedback_template=memory / TEMPLATES / "feedback.md",
        reports=memory / REPORTS,
        service=units / "memory-lint.service",
        timer=units / "memory-lint.timer",
        timer_link=units / "timers.target.wants/memory-lint.timer",
        launch_agents=places.home / "Library/LaunchAgents",
        wrap_skill=claude / "skills/memory-wrap/SKILL.md",
        record=claude / "memvet/install.json",
        agent_command=claude / "memvet/memvet-agent",
        full_command=claude / "memvet/memvet",
        hook_errors=places.state_dir / "hook-errors.log",
        own_rules=claude / "memvet/rules",
    )


def owned_files(places: Places) -> dict[str, dict[str, Any]]:
    """What the install recorded of each file that it wrote: its kind, and the digests of memvet's texts for it."""
    owned = places.record.get("owned")
    entries = owned.items() if isinstance(owned, dict) else ()
    return {path: each for path, each in entries if isinstance(each, dict) and {"kind", "ours"} <= each.keys()}


def require_unmoved(places: Places) -> None:
    """In a home that has moved, every path that the install wrote down is wrong, and `home-moved` says so once."""
    if "moved_from" in places.record:
        raise NotVerified("the home has been moved or copied since the install")


@dataclass(frozen=True, repr=False)  # pytest shows the arguments of a failed test, and settings hold API keys
class Disk:
    """The harness's files and folders.

    A rule that reads a missing file is left not verified, so that only the rule about its presence reports it.
    """

    entries: dict[Path, PathSurvey]
    uid: int
    is_account_home: bool  # HOME can name any folder, but a systemd user manager serves only this one

    def has(self, path: Path) -> bool:
        return self.entries[path]["status"] is not None

    def is_folder(self, path: Path) -> bool:
        status = self.entries[path]["status"]
        return status is not None and status["kind"] == "folder"

    def problem(self, path: Path) -> str:
        """Why a file has no text, worded to follow its name."""
        file = self.entries[path]["file"]
        return file["problem"] if file else "is missing"

    def status(self, path: Path) -> Status:
        if (status := self.entries[path]["status"]) is None:
            raise NotVerified(f"{self.first_missing(path)} is missing")
        return status

    def raw(self, path: Path) -> str:
        file = self.entries[path]["file"]
        if file is None or file["problem"]:
            raise NotVerified(f"{self.first_missing(path)} {self.problem(path)}")
        return file["text"]

    def document(self, path: Path) -> Document:
        return Document.from_text(str(path), self.raw(path))

    def readable(self, *paths: Path) -> list[Path]:
        """Those of `paths` that can be read. If none can, the rule is left not verified."""
        if found := [path for path in paths if not self.problem(path)]:
            return found
        raise NotVerified(f"{self.first_missing(paths[0])} {self.problem(paths[0])}")

    def require_folder(self, path: Path) -> None:
        if not self.is_folder(path):
            raise NotVerified(f"there is no folder {path}")

    def first_missing(self, path: Path) -> Path:
        """The outermost folder whose absence explains that of `path`, or else `path` itself."""
        return next((folder for folder in reversed(path.parents) if not self.has(folder)), path)

    def inside(self, folder: Path) -> list[Path]:
        return [path for path in self.entries if path.parent == folder and self.has(path)]


@fact
def disk(host: Host, places: Places, layout: Layout) -> Disk:
    paths = [*layout, *MANAGED_SETTINGS, places.dev_dir, places.state_dir]
    paths += [path.with_name("managed-mcp.json") for path in MANAGED_SETTINGS]
    paths += [Path(path) for path, owned in owned_files(places).items() if owned["kind"] != "server"]
    paths += [folder / name for name in SEEDS for folder in (places.memory_dir, layout.archive)]
    patterns = [
        f"{glob.escape(str(layout.launch_agents))}/*memory-lint*.plist",
        f"{glob.escape(str(places.unit_dir))}/*.d/*.conf",
        *(f"{glob.escape(str(layout.own_rules))}{'/*' * depth}" for depth in (1, 2, 3)),
        *(f"{path.parent}/managed-settings.d/*.json" for path in MANAGED_SETTINGS),
    ]
    return look_at(host, places, paths, patterns)


def look_at(host: Host, places: Places, paths: list[Path], patterns: list[str]) -> Disk:
    with_parents = {str(each) for path in (*paths, places.home) for each in (path, *path.parents)}
    found = host.call(survey, sorted(with_parents), patterns)
    entries = {Path(path): entry for path, entry in found["entries"].items()}
    home = entries[places.home]["status"]
    is_account_home = home is not None and home["real_path"] == found["account_home"]
    return Disk(entries, found["uid"], is_account_home)
