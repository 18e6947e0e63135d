"""What a report says about a target besides its findings."""

from collections import Counter
from datetime import date
from typing import Any

from memvet.engine import facts
from memvet.engine.evaluate import shown
from memvet.engine.target import Target
from memvet.memory.load_limit import MAX_LINES, MAX_UNITS
from memvet.memory.memory import Memory
from memvet.memory.store import Store
from memvet.probe.memory import TYPES

_AGES = {"up to a week": 7, "up to a month": 30, "up to 6 months": 180, "older": date.max.toordinal()}


def overview(target: Target, *, with_census: bool) -> dict[str, Any] | None:
    """None for a host that could not be reached. The census parses every memory, so it is made only on request."""
    if not (target.knows(facts.places) and target.knows(facts.today)):
        return None
    places, today = target.get(facts.places), target.get(facts.today)
    home = str(places.home)

    def recorded(key: str) -> list[dict[str, str]]:
        rows = [] if places.project else places.record.get(key, [])
        return [{name: shown(text, home) for name, text in row.items()} for row in rows]

    store = target.get(facts.store) if target.knows(facts.store) else None
    return {
        "host": target.host.name,
        "today": today.isoformat(),
        "project": places.project and shown(places.project.name, home),
        "folder": shown(str(places.memory_dir), home),
        "dev_dir": shown(str(places.dev_dir), home),
        "installed_version": shown(str(places.record.get("version", "")), home),
        "departures": recorded("departures"),
        "prerequisites": recorded("prerequisites"),
        "memories": len(store.live) if store else None,
        "census": _census(store, today) if store and with_census else None,
    }


def _census(store: Store, today: date) -> dict[str, Any]:
    types = Counter(memory.type if memory.type in TYPES else "other" for memory in store.live)
    ages = Counter(_age_band(memory, today) for memory in store.live)
    load = store.index.load
    return {
        "index": {"lines": [load.lines, MAX_LINES], "characters": [load.units, MAX_UNITS]},
        "types": {type: types[type] for type in (*TYPES, "other") if type in TYPES or types[type]},
        "ages": {band: ages[band] for band in _AGES},
        "archived": len(store.archived),
    }


def _age_band(memory: Memory, today: date) -> str:
    born = memory.date("created") or memory.date("modified") or date.fromtimestamp(memory.mtime)
    return next(band for band, days in _AGES.items() if (today - born).days <= days)
