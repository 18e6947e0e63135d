"""The harness's own entries among the hooks in settings.json, and the programs that their commands start."""

import re
import shlex
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from memvet.clients.layout import Disk, Layout
from memvet.clients.settings import Keys, Settings
from memvet.engine import Spot, fact
from memvet.host import Host
from memvet.host.places import Places
from memvet.probe.files import status_many, without_tilde

_FILE = r"""(?:"[^"`]*"|'[^']*'|[^\s"'`;&|<>()])+"""
# What may stand around the script in a command that is still safe to run: the shell's own ways of starting it, and of
# sending its output somewhere.
_BEFORE = re.compile(r"\s*(?:(?:exec|command|env|nice|(?:nice -n|timeout) ?\d+s?|\w+=[\w.,:/-]*|/usr/bin/env)[ \t]+)*")
_WRITING = re.compile(rf"([12&]?>>?|\|[ \t]*tee(?: -a)? )[ \t]*(?!&){_FILE}")
_REDIRECTION = r"(?:[12&]?>>?|\|[ \t]*tee(?: -a)? )/dev/null|[12]?>&[12]|\|[ \t]*cat"
_AFTER = re.compile(rf"(?:[ \t]*(?:{_REDIRECTION}|(?:\|\||;)[ \t]*(?:true|:|exit 0)))*(?:[ \t]+#[^\n]*)?\s*\Z")


def words_of(command: str, places: Places) -> list[str]:
    """A command's words and operators, with the home spelt out, up to a quote that is never closed."""
    lexer = shlex.shlex(command.strip(), posix=True, punctuation_chars="();<>|&\n")  # a new line starts a new command
    lexer.whitespace, lexer.commenters, lexer.whitespace_split = " \t", "", True
    words = []
    with suppress(ValueError):
        for word in lexer:
            words.append(without_tilde(re.sub(r"^(\$HOME|\$\{HOME\})/", "~/", word), str(places.home)))
    return words


def without_shell(words: list[str]) -> list[str]:
    """`sh script` starts the same program as `script`."""
    return words[1:] if words and PurePosixPath(words[0]).name in ("sh", "bash") else words


def starts(words: list[str], program: Path) -> bool:
    """Whether the words start the program, and give it no argument that could change what it does."""
    return list(map(Path, without_shell(words))) == [program]


def script_fault(raw: str) -> str:
    """Why the kernel would not start a script with this text."""
    if raw.startswith("\ufeff"):
        return "starts with a byte order mark, which hides its #! line"
    if not raw.startswith("#!"):
        return "has no #! line"
    return "has Windows line ends" if "\r\n" in raw else ""


class Hook(NamedTuple):
    keys: Keys  # such as ("hooks", "Stop", 0, "hooks", 1)
    matcher: str
    command: str
    at: Spot
    names_script: bool  # one of its words leads to this home's own script
    argument: str | None  # None when the command does more than start that script, and so is not ours to run
    rehearsed: str  # the command, with any file that it writes to replaced by /dev/null
    fields: dict[str, Any]  # all of its entry

    @property
    def event(self) -> str:
        return str(self.keys[1])

    @property
    def name(self) -> str:
        return self.command if self.part else f"{self.event}: {self.command}"

    @property
    def part(self) -> int:
        """Which part of the indexes it delivers; 0 for the hook that answers the event itself."""
        match = re.search(r"\s[\"']?index-([1-6])\b", self.command)
        return int(match[1]) if match else 0

    @property
    def async_key(self) -> str:
        """The key, if any, that makes the client go on without waiting for what it prints."""
        return next((key for key in ("async", "asyncRewake") if self.fields.get(key) is True), "")

    def fires_on(self, trigger: str) -> bool:
        """A matcher is empty, a `*`, a list of names, or else a regular expression."""
        if self.matcher in ("", "*"):
            return True
        if re.fullmatch(r"[\w|, ]+", self.matcher):
            return trigger in re.findall(r"\w+", self.matcher)
        try:
            return re.search(self.matcher, trigger) is not None
        except re.error:
            return False


@fact
def hooks(host: Host, places: Places, layout: Layout, disk: Disk, saved_settings: Settings) -> list[Hook]:
    return hooks_for(layout.hook, saved_settings, host, places, disk)


def hooks_for(script: Path, settings: Settings, host: Host, places: Places, disk: Disk) -> list[Hook]:
    """The handlers that mention a script by name."""
    ours = []
    for keys, matcher, handler in settings.handlers():
        if handler["type"] == "command" and script.name in handler["command"]:
            rehearsed = _WRITING.sub(r"\1/dev/null", handler["command"])
            core = _AFTER.sub("", _BEFORE.sub("", rehearsed, count=1), count=1)
            ours.append((keys, matcher, handler, rehearsed, without_shell(words_of(core, places))))
    # A home that is reached through a symlink has more than one name for the script.
    statuses = host.call(status_many, [word for *_, words in ours for word in words if word.startswith("/")])
    real_path = disk.status(script)["real_path"] if disk.has(script) else None

    def is_script(word: str) -> bool:
        status = statuses.get(word)
        return status["real_path"] == real_path if status else Path(word) == script

    def argument(words: list[str]) -> str | None:
        rest = " ".join(words[1:])
        return rest if words and is_script(words[0]) and re.fullmatch(r"[\w-]*", rest) else None

    return [
        Hook(
            keys=keys,
            matcher=matcher,
            command=handler["command"],
            at=settings.at(*keys, "command"),
            names_script=any(map(is_script, words)),
            argument=argument(words),
            rehearsed=rehearsed,
            fields=handler,
        )
        for keys, matcher, handler, rehearsed, words in ours
    ]


def why_not_fired(hooks: list[Hook], event: str, *triggers: str, part: int = 0) -> str:
    """Why the hook script does not run on every one of an event's `triggers`, worded to follow "settings.json"."""
    registered = [hook for hook in hooks if (hook.event, hook.part) == (event, part)]
    if not registered:
        return f"does not register the hook for {event}" + (f" with the argument `index-{part}`" if part else "")
    missed = [trigger for trigger in triggers if not any(hook.fires_on(trigger) for hook in registered)]
    return f"has a {event} matcher that leaves out {', '.join(missed)}" if missed else ""


def why_not_heard(hook: Hook) -> str:
    """Which of a handler's other fields keeps its answer from the model, worded to follow "settings.json"."""
    if hook.async_key:
        return f"sets `{hook.async_key}` on the {hook.event} hook, so the client does not wait for its answer"
    if hook.fields.get("timeout", 1) < 1:
        return f"gives the {hook.event} hook less than a second, and the client then drops its answer"
    if "if" in hook.fields or "args" in hook.fields or hook.fields.get("shell", "bash") != "bash":
        key = next(key for key in ("if", "args", "shell") if key in hook.fields)
        return f"sets `{key}` on the {hook.event} hook, which changes whether or how it is started"
    return ""
