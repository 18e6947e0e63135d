"""One memory: a document whose frontmatter follows §2."""

import datetime
import re
from functools import cached_property

from memvet.memory.dates import read_date
from memvet.memory.document import Document
from memvet.memory.yaml_fields import Value
from memvet.probe.memory import ARCHIVE

DATE_KEYS = ("created", "event_date", "verified_at")
_BETWEEN_NAMES = re.compile(r"(?<=\.md) ?, *|(?<=\]\]),? *(?=\[\[)")
_BARE_LIST = re.compile(r"[^\s,]+(?:, [^\s,]+)+")  # not every comma separates: a `name` may be a phrase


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


def _strings_in(value: Value) -> list[str]:
    """`related: [[sibling]]` is a list within a list to YAML, and a wikilink to its author."""
    if isinstance(value, list):
        return [name for item in value for name in _strings_in(item)]
    return [value.strip()] if isinstance(value, str) and value.strip() else []
