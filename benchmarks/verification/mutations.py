"""Edits to an installed home. None says whether it does harm: that is for the judge to find out."""

import json
import random
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

Mutation = Callable[[Path], object]
Named = Iterator[tuple[str, Mutation]]

SETTINGS, SERVERS = ".claude/settings.json", ".claude.json"
SCRIPTS = ("hooks/memory-flush-prompt.sh", "memvet/memvet-agent", "memvet/memvet", "skills/memory-lint/run.sh")
TEXTS = ("CLAUDE.md", *(f"skills/memory-{name}/SKILL.md" for name in ("search", "lint", "wrap")))
# Each handler, by its event and its argument.
HANDLERS = (
    *("SessionStart sessionstart", "SessionStart index-1"),
    *("UserPromptSubmit userpromptsubmit", "Stop stop", "PostToolUse posttooluse"),
)

COMMANDS = (
    *("{} >> ~/hook.log", "{} >/dev/null", "{} 2>/dev/null", "{} 2>>~/hook.log", "{} 1>&2", "{} | tee -a ~/hook.log"),
    *("{} || true", "{} </dev/null", "{} # memory", "{} &", "{} | head -c 20", "{}x", "{} extra", "sh {}", "exec {}"),
    *("nice {}", "timeout 9 {}", "TZ=UTC {}", "MEMVET_CHECK=1 {}", "echo {}", "# {}", "false && {}", "/gone{}"),
)
FIELDS: dict[str, tuple[Any, ...]] = {
    "timeout": (0.001, 0, 5, 600, "5"),
    "async": (True, False),
    "if": ("Bash(git *)",),
    "shell": ("bash", "powershell"),
    "args": ([],),
    "type": ("prompt", "Command"),
    "statusMessage": ("Remembering",),
    "comment": ("mine",),
}
MATCHERS = ("*", ".*", "resume", "Edit", "(")
VARIABLES = {
    **dict.fromkeys(("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_DISABLE_CLAUDE_MDS", "MEMVET_CHECK"), ("1", "0")),
    **dict.fromkeys(("CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_DISABLE_ATTACHMENTS", "DISABLE_COST_WARNINGS"), ("1",)),
    **dict.fromkeys(("PYTHONHOME", "PYTHONPATH", "XDG_STATE_HOME", "CLAUDE_CODE_SHELL_PREFIX"), ("/gone",)),
    **dict.fromkeys(("MCP_TIMEOUT", "MCP_TOOL_TIMEOUT", "BASH_DEFAULT_TIMEOUT_MS"), ("1", "60000")),
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": ("1",),
    "TZ": ("Asia/Tokyo",),
    "LC_ALL": ("C",),
    "EDITOR": ("vi",),
}
KEYS: dict[str, tuple[Any, ...]] = {
    "claudeMdExcludes": (["**/CLAUDE.md"], ["**/.claude/**"], ["**/vendor/**"], "**/x"),
    "skillOverrides": tuple({"memory-search": how} for how in ("off", "on", "name-only", "user-invocable-only")),
    "disableAllHooks": (True, False, "yes"),
    "deniedMcpServers": ([{"serverName": "memvet"}], [{"serverName": "other"}]),
    "allowedMcpServers": ([], [{"serverName": "memvet"}], [{"serverName": "other"}]),
    "allowManagedHooksOnly": (True,),
    "autoMemoryEnabled": (False, True, "no"),
    "model": (5, "sonnet"),
    "cleanupPeriodDays": (90, "90"),
    "verbose": (True, "yes"),
    "effortLevel": ("high", 7),
    "spinnerVerbs": ("fast",),
    "unknownKey": (1,),
    "hooks": ({}, None),
    "permissions": ({},),
}
RULES = ("Bash", "Bash(rm *)", "mcp__memvet", "mcp__memvet__new", "mcp__*", "mcp__other", "Skill", "Skill(other)")
SERVER: dict[str, tuple[Any, ...]] = {
    "command": ("/gone/memvet", "true"),
    "args": ([], ["lint"], ["mcp", "--propose-only"]),
    "type": ("http",),
    "env": ({"TZ": "UTC"}, "x"),
    "alwaysLoad": ("yes",),
}
SCRIPT_LINES = (
    *("echo hello", "echo hello >&2", "exit 0", "exit 1", "# Mine.", "set -e", "set -u", "set -x", "cd /"),
    *("cat >/dev/null", "exec >/dev/null", "set --", "umask 077", "export LC_ALL=C"),
)
EDITS: dict[str, Callable[[str], str]] = {
    "emptied": lambda _: "",
    "with Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "with a byte order mark": lambda text: f"\ufeff{text}",
    "after a blank line": lambda text: f"\n{text}",
    "with a last line of its own": lambda text: f"{text}\n# My own note\n",
    "with another home's paths": lambda text: text.replace("/home/.claude", "/other/.claude").replace(
        "/home ", "/other "
    ),
    "with TODO for a body": lambda text: f"{text[: text.find('---', 3) + 4] if text[:3] == '---' else ''}TODO\n",
    "inside a comment": lambda text: f"<!--\n{text.replace('<!--', '').replace('-->', '')}\n-->\n",
}


def mutations(seed: int) -> dict[str, Mutation]:
    """Every mutation, by a name that says what it does, in an order that the seed decides."""
    dice = random.Random(seed)
    found = [*_of_handlers(dice), *_of_settings(), *_of_files(dice)]
    dice.shuffle(found)
    return dict(found)


def _of_handlers(dice: random.Random) -> Named:
    changes: list[tuple[str, Callable[[dict[str, Any], dict[str, Any]], object]]] = []
    for form in COMMANDS:
        changes.append((f"command `{form}`", partial(_respell, form)))
    for key, values in FIELDS.items():
        changes += [(f"{key}={value!r}", partial(_set_field, key, value)) for value in values]
    changes += [(f"matcher={matcher!r}", partial(_set_matcher, matcher)) for matcher in MATCHERS]
    changes.append(("removed", lambda group, handler: group["hooks"].remove(handler)))
    changes.append(("twice", lambda group, handler: group["hooks"].append(handler)))
    for name, change in changes:
        for which in dice.sample(HANDLERS, 2):
            yield f"handler {which}: {name}", partial(_edit_json, SETTINGS, partial(_on_handler, which, change))


def _respell(form: str, _: dict[str, Any], handler: dict[str, Any]) -> None:
    handler["command"] = form.format(handler["command"])


def _set_field(key: str, value: Any, _: dict[str, Any], handler: dict[str, Any]) -> None:
    handler[key] = value


def _set_matcher(matcher: str, group: dict[str, Any], _: dict[str, Any]) -> None:
    group["matcher"] = matcher


def _on_handler(which: str, change: Callable[[Any, Any], object], settings: dict[str, Any]) -> None:
    event, argument = which.split()
    [group] = settings["hooks"][event]
    change(group, next(handler for handler in group["hooks"] if handler["command"].endswith(argument)))


def _of_settings() -> Named:
    def setting(file: str, keys: tuple[str, ...], value: Any) -> tuple[str, Mutation]:
        def change(data: dict[str, Any]) -> None:
            for key in keys[:-1]:
                data = data.setdefault(key, {})
            data[keys[-1]] = value

        return f"{file}: {'.'.join(keys)}={json.dumps(value)}", partial(_edit_json, file, change)

    yield from (setting(SETTINGS, ("env", name), value) for name, values in VARIABLES.items() for value in values)
    yield from (setting(SETTINGS, (key,), value) for key, values in KEYS.items() for value in values)
    yield from (setting(SETTINGS, ("permissions", kind), [rule]) for kind in ("deny", "ask") for rule in RULES)
    yield from (
        setting(SERVERS, ("mcpServers", "memvet", key), each) for key, values in SERVER.items() for each in values
    )
    yield setting(SERVERS, ("mcpServers",), {})
    yield setting(SERVERS, ("numStartups",), 3)


def _of_files(dice: random.Random) -> Named:
    for name in (*SCRIPTS, *TEXTS):
        path = f".claude/{name}"
        edits = dict(dice.sample(sorted(EDITS.items()), 4))
        share = dice.randrange(10, 95)
        edits[f"cut to {share}%"] = partial(_cut, share)
        for line in dice.sample(SCRIPT_LINES, 7) if name in SCRIPTS else ():
            edits[f"starting with `{line}`"] = partial(_second_line, line)
        yield from ((f"{name} {how}", partial(_edit_text, path, edit)) for how, edit in edits.items())
        yield f"{name} with mode {(mode := dice.choice((0o644, 0o700))):o}", partial(_set_mode, path, mode)
        yield f"{name} deleted", partial(_delete, path)
        yield f"{name} moved behind a link", partial(_link, path)
    for how in ("with Windows line ends", "with a byte order mark", "with a last line of its own", "emptied"):
        yield f"settings.json {how}", partial(_edit_text, SETTINGS, EDITS[how])


def _cut(share: int, text: str) -> str:
    return text[: len(text) * share // 100]


def _second_line(line: str, text: str) -> str:
    return text.replace("\n", f"\n{line}\n", 1)


def _edit_text(name: str, edit: Callable[[str], str], home: Path) -> None:
    (home / name).write_bytes(edit((home / name).read_text()).encode())


def _edit_json(name: str, change: Callable[[Any], object], home: Path) -> None:
    change(data := json.loads((home / name).read_text()))
    (home / name).write_text(json.dumps(data, indent=2))


def _set_mode(name: str, mode: int, home: Path) -> None:
    (home / name).chmod(mode)


def _delete(name: str, home: Path) -> None:
    (home / name).unlink()


def _link(name: str, home: Path) -> None:
    (home / name).symlink_to(shutil.move(home / name, home / "dotfile"))
