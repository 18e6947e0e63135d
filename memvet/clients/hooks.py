"""The harness's own entries among the hooks in settings.json, and the programs that their commands start."""

import re
import shlex
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from memvet.clients.layout import Disk, Layout
from memvet.clients.settings import Keys, Settings
from memvet.engine import Spot, fact
from memvet.host import Host
from memvet.host.places import Places
from memvet.probe.files import status_many, without_tilde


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
    return list(map(Path, without_shell(words)[:1])) == [program]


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
    async_key: str  # the key, if any, that makes the client go on without waiting for what it prints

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
    ours = [
        (keys, matcher, handler, without_shell(words_of(handler["command"], places)))
        for keys, matcher, handler in settings.handlers()
        if handler["type"] == "command" and script.name in handler["command"]
    ]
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
            async_key=next((key for key in ("async", "asyncRewake") if handler.get(key) is True), ""),
        )
        for keys, matcher, handler, words in ours
    ]


def why_not_fired(hooks: list[Hook], event: str, *triggers: str, part: int = 0) -> str:
    """Why the hook script does not run on every one of an event's `triggers`, worded to follow "settings.json"."""
    registered = [hook for hook in hooks if (hook.event, hook.part) == (event, part)]
    if not registered:
        return f"does not register the hook for {event}" + (f" with the argument `index-{part}`" if part else "")
    missed = [trigger for trigger in triggers if not any(hook.fires_on(trigger) for hook in registered)]
    return f"has a {event} matcher that leaves out {', '.join(missed)}" if missed else ""
