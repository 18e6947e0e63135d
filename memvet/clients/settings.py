"""Read the user's and the projects' settings files as Claude Code does, with the faults that it minds."""

import json
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from memvet.clients.layout import Disk, Layout
from memvet.engine import NotVerified, Spot, fact
from memvet.host import Host
from memvet.host.places import Places, find_account
from memvet.memory.document import Document
from memvet.memory.schemas import validator
from memvet.probe.adoption import Account
from memvet.probe.files import read_many
from memvet.probe.settings import Layer

if TYPE_CHECKING:
    from jsonschema import ValidationError

Keys = tuple[str | int, ...]

# These hooks can forbid a tool call, so the client would rather drop the file than run without one of them.
_GUARD_EVENTS = (("hooks", "PreToolUse"), ("hooks", "PermissionRequest"))
# The variables that make the client leave out some of the harness, each with what is lost.
SWITCHES = {
    "CLAUDE_CODE_SIMPLE": "the rules, the hooks, the skills and the tools",
    "CLAUDE_CODE_SAFE_MODE": "the rules, the hooks, the skills and the tools",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "the rules",
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "the list of skills",
    "CLAUDE_CODE_SKIP_PROMPT_HISTORY": "the transcripts from which unsaved turns are handed over",
}
_TYPES = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
    "object": "an object",
    "string": "a string",
}


class SettingsFault(NamedTuple):
    keys: Keys
    line: int | None
    cause: str  # never quotes a value: settings hold API keys

    @property
    def drops_file(self) -> bool:
        return self.keys[:1] != ("hooks",) or self.keys[:2] in _GUARD_EVENTS


@dataclass(frozen=True, repr=False)  # pytest shows the arguments of a failed test, and settings hold API keys
class Settings:
    path: str
    text: str
    values: dict[str, Any]  # empty when the client ignores the file
    faults: list[SettingsFault]

    @property
    def is_dropped(self) -> bool:
        return any(fault.drops_file for fault in self.faults)

    @property
    def layer(self) -> Layer:
        return Layer(self.path, self.values)

    @property
    def variables(self) -> dict[str, str]:
        given = {
            name: each if isinstance(each, str) else json.dumps(each)
            for name, each in self.values.get("env", {}).items()
        }
        return {name: value for name, value in given.items() if name and "=" not in name and "\0" not in name + value}

    def at(self, *keys: str | int) -> Spot:
        return Spot(self.path, _line_of(self.text, keys))

    def permissions(self, kind: str) -> list[str]:
        return [rule for rule in self.values.get("permissions", {}).get(kind, []) if isinstance(rule, str)]

    def handlers(self) -> list[tuple[Keys, str, dict[str, Any]]]:
        """The keys, matcher and body of each hook that the client keeps."""
        faulty = {fault.keys[:5] if len(fault.keys) > 4 else fault.keys[:3] for fault in self.faults}

        def sound(keys: Keys, items: Any) -> list[tuple[Keys, Any]]:
            numbered = () if keys in faulty else enumerate(items)
            return [((*keys, number), item) for number, item in numbered if (*keys, number) not in faulty]

        events = {} if ("hooks",) in faulty else self.values.get("hooks", {})
        return [
            (keys, group.get("matcher", ""), handler)
            for event, groups in events.items()
            for group_keys, group in sound(("hooks", event), groups)
            for keys, handler in sound((*group_keys, "hooks"), group["hooks"])
        ]


def read_settings(document: Document) -> Settings:
    path, text = document.path, document.text
    try:
        values = json.loads(text, parse_constant=_refuse)
    except json.JSONDecodeError as error:
        return Settings(path, text, {}, [SettingsFault((), error.lineno, _syntax_cause(error))])
    except ValueError as error:
        return Settings(path, text, {}, [SettingsFault((), None, str(error))])
    except RecursionError:
        return Settings(path, text, {}, [SettingsFault((), None, "it is nested too deeply")])
    faults = [_schema_fault(error, text) for error in validator("settings").iter_errors(values)]
    return Settings(path, text, {} if any(fault.drops_file for fault in faults) else values, faults)


@fact
def saved_settings(disk: Disk, layout: Layout) -> Settings:
    """The user's settings, which are empty when there is no file to read."""
    path = layout.settings
    return read_settings(Document.from_text(str(path), "{}") if disk.problem(path) else disk.document(path))


@fact
def settings(disk: Disk, layout: Layout, saved_settings: Settings) -> Settings:
    """The user's settings. A rule that asks for them is not verified if the file is missing or ignored."""
    disk.readable(layout.settings)
    if saved_settings.is_dropped:
        raise NotVerified(f"the client ignores {saved_settings.path}")
    return saved_settings


def dotted(keys: Keys) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"it has the value {constant}")


def _syntax_cause(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos :]
    if not error.doc.strip():
        return "it is empty"
    if "\0" in error.doc:
        return "it is not saved as UTF-8"
    if rest.startswith(("//", "/*", "#")):
        return "it has a comment"
    if re.match(r",\s*[]}]", rest):
        return "it has a trailing comma"
    return f"{error.msg.removesuffix(' at').lower()} at column {error.colno}"


def _schema_fault(error: ValidationError, text: str) -> SettingsFault:
    keys = tuple(error.path)
    wanted: Any = error.validator_value
    match str(error.validator):
        case "type":
            demand = f"be {_TYPES[wanted]}"
        case "required":
            demand = f"have {' and '.join(f'`{key}`' for key in wanted)}"
        case "enum":
            demand = f"be one of {', '.join(wanted)}"
        case _:
            demand = "be more than 0"
    return SettingsFault(keys, _line_of(text, keys), f"`{dotted(keys)}` must {demand}" if keys else f"it must {demand}")


def _line_of(text: str, keys: Keys) -> int | None:
    """The line on which the value at `keys` starts. `text` is valid JSON."""
    decoder, gap = json.JSONDecoder(), re.compile(r"[\s,:]*")

    def next_token(position: int) -> int:
        return match.end() if (match := gap.match(text, position)) else position

    start = next_token(0)
    for wanted in keys:
        members: dict[str | int, int] = {}
        position = next_token(start + 1)
        while text[position : position + 1] not in "]}":
            key: str | int = len(members)
            if text[start] == "{":
                key, position = decoder.raw_decode(text, position)
            members[key] = next_token(position)
            position = next_token(decoder.raw_decode(text, members[key])[1])
        if wanted not in members:
            return None
        start = members[wanted]
    return text.count("\n", 0, start) + 1


ProjectSettings = list[list[Settings]]


@fact
def account(host: Host, places: Places) -> Account:
    return find_account(places, host)


@fact
def project_settings(host: Host, places: Places, account: Account) -> ProjectSettings:
    """For each project that has any, the files that outrank the user's own, the stronger one last."""
    roots = dict.fromkeys([*(project.root for project in account["projects"]), str(places.dev_dir)])
    paths = [[f"{root}/.claude/{name}" for name in ("settings.json", "settings.local.json")] for root in roots]
    files = host.call(read_many, [path for pair in paths for path in pair])
    files.pop(str(places.claude_dir / "settings.json"), None)
    found = ([read_settings(Document(path, file)) for path in pair if (file := files.get(path))] for pair in paths)
    return [settings for settings in found if settings]
