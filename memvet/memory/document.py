"""A Markdown file, such as an index, a skill or a CLAUDE.md, and `Memory`, the kind of file that holds one memory."""

import datetime
import re
from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, NamedTuple, Self

from memvet.memory.dates import read_date
from memvet.memory.frontmatter import Frontmatter, Value, body_offset, read_frontmatter
from memvet.memory.markup import Markup, read_markup, starts_item
from memvet.probe.files import File
from memvet.probe.memory import ARCHIVE
from memvet.secrets import Secret, find_secrets, masking

_CODE_SPAN = re.compile(r"``[^\n]{1,500}?``|`[^`\n]+`")
_FIRST_WORD = re.compile(r"\s*\S+\s*")

RELATIONS = ("extends", "derives", "related")  # the keys that link to a memory without replacing it
DATE_KEYS = ("created", "event_date", "verified_at", "archived_at")
_BETWEEN_NAMES = re.compile(r"(?<=\.md) ?, *|(?<=\]\]),? *(?=\[\[)")
_BARE_LIST = re.compile(r"[^\s,]+(?:, [^\s,]+)+")  # not every comma separates: a `name` may be a phrase


class Spot(NamedTuple):
    """A place in a file: relative to the memory folder for memories, absolute for everything else."""

    path: str
    line: int | None = None


def reading[T](read: Callable[[Document], T]) -> Callable[[Document], T]:
    """Mark a slow function of a document's text alone. It runs once, and a lint may keep its result for the next."""

    @wraps(read)
    def once(document: Document) -> T:
        if read.__name__ not in document.readings:
            document.readings[read.__name__] = read(document)
        result: T = document.readings[read.__name__]
        return result

    return once


class Document:
    def __init__(self, path: str, file: File) -> None:
        self.path = path
        self.mtime = file["mtime"]
        self.readings: dict[str, Any] = {}
        self.raw = file["text"]  # exactly as stored; an edit starts from this
        self.problem = file["problem"]  # why it cannot be read, as the rest of a sentence that starts with its name
        self.text = self.raw.removeprefix("\ufeff").replace("\r\n", "\n")
        if not _is_utf8(self.text):
            self.problem = "is not valid UTF-8"
            self.text = self.text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
        elif "\0" in self.text:
            self.problem = "is not UTF-8 text: it holds NUL bytes"
        elif "\n" not in self.text and "\r" in self.text:
            self.problem = "ends its lines with a bare CR, not with LF or CRLF"
            self.text = self.text.replace("\r", "\n")
        if not _is_utf8(path):
            self.problem = "has a name that is not valid UTF-8"

    @classmethod
    def from_text(cls, path: str, text: str, mtime: float = 0.0) -> Self:
        return cls(path, {"text": text, "problem": "", "mtime": mtime})

    @cached_property
    @reading
    def front(self) -> Frontmatter:
        return read_frontmatter(self.text)

    @cached_property
    def body(self) -> str:
        return self.text[body_offset(self.text) :]

    @property
    def body_line(self) -> int:
        """The line of the file on which the body starts."""
        return self.front.closing_line + 1

    @cached_property
    @reading
    def markup(self) -> Markup:
        return read_markup(self.body, self.body_line)

    @cached_property
    def prose(self) -> str:
        """The body with its code blocks and comments blanked, line for line."""
        blocks = self.markup.code_blocks + self.markup.comments
        if not blocks:
            return self.body
        hidden = {number for block in blocks for number in block}
        lines = enumerate(self.body.split("\n"), self.body_line)
        return "\n".join("" if number in hidden else line for number, line in lines)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n") if self.text else []

    @cached_property
    @reading
    def secrets(self) -> list[Secret]:
        """The secrets that it holds, with offsets into `text`."""
        return find_secrets(self.text)

    @cached_property
    def secret_values(self) -> set[str]:
        return {self.text[secret.start : secret.end] for secret in self.secrets}

    @cached_property
    def masked(self) -> Callable[[str], str]:
        """A function that takes this file's secrets out of any text."""
        return masking(self.secret_values)

    def prose_lines(self) -> list[tuple[int, str]]:
        """The numbered lines of prose, with their code spans taken out too."""
        return list(enumerate(_CODE_SPAN.sub("``", self.prose).split("\n"), self.body_line))

    def marker(self, number: int) -> str:
        """The list marker that starts a line, with the spaces around it. Empty for any other line, or a quoted one."""
        match = _FIRST_WORD.match(self.lines[number - 1]) if number in self.markup.items else None
        return match[0] if match and starts_item(f"{match[0].strip()} text") else ""

    def item_end(self, number: int) -> int:
        """The last line of the text of the list item that starts on this line. Items nested in it do not count."""
        while number < len(self.lines) and re.match(r"\s+\S", self.lines[number]) and not self.marker(number + 1):
            number += 1
        return number

    def value(self, key: str) -> str:
        """A frontmatter key's text; empty when it is absent, null, or a list."""
        field = self.front.fields.get(key)
        if field is None or not isinstance(field.value, str) or (field.plain and field.value in ("~", "null")):
            return ""
        return field.value.strip()

    @property
    def repository(self) -> str:
        """The project that its frontmatter names. Most files name none, so their YAML is not parsed for this."""
        return self.value("repository") if "repository:" in self.text else ""

    def at(self, key: str) -> Spot:
        """Where a frontmatter key is, or the top of the file when it is missing."""
        field = self.front.fields.get(key)
        return Spot(self.path, field.line if field else 1)


class Memory(Document):
    @property
    def stem(self) -> str:
        return self.path.rpartition("/")[2].removesuffix(".md")

    @property
    def name(self) -> str:
        return self.value("name") or self.stem  # the client empties a name that has no ASCII letters

    @property
    def description(self) -> str:
        return self.value("description")

    @cached_property
    def type(self) -> str:
        return self.value("type").lower()

    @property
    def is_archived(self) -> bool:
        return self.path.startswith(f"{ARCHIVE}/")

    @property
    def is_readme(self) -> bool:
        """Written for people who browse the folder, so it needs neither frontmatter nor a line in the index."""
        return self.stem == "README" and not self.front.opening_line

    def date(self, key: str) -> datetime.date | None:
        """None when the key is missing or holds no date; the frontmatter rule reports the second."""
        return read_date(self.value(key))

    def names(self, key: str) -> list[str]:
        """The files or paths that a key lists, whether it is written as a list or as a single value."""
        field = self.front.fields.get(key)
        if field is None:
            return []
        if isinstance(field.value, str):
            text = self.value(key)
            names = text.split(", ") if _BARE_LIST.fullmatch(text) else _BETWEEN_NAMES.split(text)
            return [name for name in names if name.lower() not in ("", "none", "n/a")]
        return _strings_in(field.value)


def _is_utf8(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def _strings_in(value: Value) -> list[str]:
    """Flatten a list. YAML reads `related: [[sibling]]` as a nested list, where its author meant a wikilink."""
    if isinstance(value, list):
        return [name for item in value for name in _strings_in(item)]
    return [value.strip()] if isinstance(value, str) and value.strip() else []
