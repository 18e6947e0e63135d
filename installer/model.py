"""The installer's data: the parts that a harness consists of, and the plan that puts them in place."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypedDict

Medium = Literal["text", "script", "link", "crontab"]
Command = list[str]


class Refused(Exception):
    """The installer will not go on. The message names the file, the place and the remedy."""


@dataclass(frozen=True)
class File:
    """A whole file of ours. One that the spec names may have been installed by hand, and is then upgraded."""

    path: Path
    text: str
    medium: Medium = "text"
    in_spec: bool = False


@dataclass(frozen=True)
class Section:
    """Our marked section of the user's Markdown file."""

    path: Path
    text: str


@dataclass(frozen=True)
class Hook:
    event: str
    script: Path
    arguments: tuple[str, ...] = ()
    matcher: str = ""
    options: tuple[tuple[str, int], ...] = ()  # further keys of its handler


@dataclass(frozen=True)
class Settings:
    """Our entries in the user's JSON file."""

    path: Path
    hooks: tuple[Hook, ...] = ()
    allow: tuple[str, ...] = ()


Part = File | Section | Settings


class Ownership(TypedDict):
    """What the record remembers about a part, so that a later run can tell our work from the user's."""

    kind: Literal["text", "script", "link", "crontab", "section", "settings"]
    original: str | None  # the digest of the file that the first install found
    ours: list[str]  # the digests of every text that we wrote; for settings, the entries that we added


@dataclass(frozen=True)
class Change:
    """None stands for no file. The text of a link is its target."""

    path: Path
    before: str | None
    after: str | None
    medium: Medium = "text"


@dataclass(frozen=True)
class Environment:
    """memvet's own virtual environment, and the files of the wheel to put in it."""

    folder: Path
    wheel: dict[str, bytes]


@dataclass
class Plan:
    """The fields are applied in this order."""

    environment: Environment | None = None
    unpooling: Command | None = None  # puts the memories of a format 1 install back in their projects
    stop: list[Command] = field(default_factory=list)
    trees_to_delete: list[Path] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    folders_to_prune: list[Path] = field(default_factory=list)
    start: list[Command] = field(default_factory=list)
    registering: Command | None = None  # notes the repositories that have memory, to know them after a rename
    notes: list[str] = field(default_factory=list)
