"""Read one memory into what the index keeps of it. Only a search that meets a changed file imports this."""

from datetime import date
from typing import NamedTuple

from memvet.probe.files import read
from memvet.store.memory import Memory
from memvet.text.secrets import MASK

_DATE_KEYS = ("verified_at", "event_date", "created", "modified")  # the first that a memory has gives its age
_UNTELLING_KEYS = {*_DATE_KEYS, "name", "description", "type", "node_type", "originSessionId"}


class Entry(NamedTuple):
    """Free of secrets, so that none is cached, shown, or confirmed by searching for it."""

    path: str
    type: str
    day: str
    archived: bool
    problem: str
    name: str
    description: str
    other_values: str
    body: str
    body_line: int


def read_entry(folder: str, path: str) -> Entry | None:
    file = read(f"{folder}/{path}")
    if file is None:
        return None
    memory = Memory(path, file)
    day = next(filter(None, map(memory.date, _DATE_KEYS)), None) or date.fromtimestamp(memory.mtime)
    others = [value for key in memory.front.fields if key not in _UNTELLING_KEYS for value in memory.names(key)]

    def clean(text: str) -> str:
        for secret in sorted(memory.secret_values, key=len, reverse=True):
            text = text.replace(secret, MASK + "\n" * secret.count("\n"))
        return text.encode("utf-8", "replace").decode()

    name, description, other_values, body = map(clean, (memory.name, memory.description, " ".join(others), memory.body))
    return Entry(
        path=clean(path),
        type=clean(memory.type),
        day=day.isoformat(),
        archived=memory.is_archived,
        problem=memory.problem,
        name=name,
        description=" ".join(description.split()),
        other_values=other_values,
        body=body,
        body_line=memory.body_line,
    )
