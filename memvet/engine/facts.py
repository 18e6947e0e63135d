"""The facts that most rules start from."""

import json
from datetime import date
from pathlib import Path
from typing import Any

from memvet.engine.catalogue import require_known
from memvet.engine.results import finding_key
from memvet.engine.target import Options, fact
from memvet.errors import CannotCheck, NotApplicable, NotVerified
from memvet.host import Host
from memvet.host.places import Places, find_places
from memvet.memory.own_files import CONFIG, Config, load_acks, load_config, load_last_run
from memvet.memory.store import Store, load_store
from memvet.probe.files import status
from memvet.probe.memory import TEMPLATES
from memvet.probe.memory_in_git import Uncommitted, uncommitted
from memvet.probe.places import clock


@fact
def places(host: Host, options: Options) -> Places:
    return find_places(options.where, host).of(options.project)


@fact
def today(host: Host, options: Options) -> date:
    return options.today or date.fromisoformat(host.call(clock)["today"])


@fact
def store(host: Host, places: Places, options: Options) -> Store:
    if places.project and not host.call(status, str(places.memory_dir)):
        raise NotApplicable("the project has no memory yet")
    return load_store(places.memory_dir, host, options.only)


@fact
def config(host: Host, places: Places, options: Options) -> Config:
    loaded = load_config(places.config_dirs, host)
    if options.only is None:  # a check of single files loads too few rules to tell
        require_known(loaded.select + loaded.ignore, CONFIG)
    return loaded


@fact
def profile(store: Store, options: Options) -> str:
    """Either "v2", the harness, or "native", a folder that the client keeps."""
    is_harness = TEMPLATES in store.others if options.project else store.is_harness
    return options.profile or ("v2" if is_harness else "native")


@fact
def last_run(host: Host, places: Places) -> dict[str, Any]:
    return load_last_run(places.shared_dir, host)


@fact
def silenced_ids(host: Host, places: Places, today: date) -> set[str]:
    return {ack.id for ack in load_acks(places.memory_dir, host).values() if not ack.until or today <= ack.until}


@fact
def earlier_keys(options: Options, last_run: dict[str, Any]) -> set[str] | None:
    """The findings of the run that this one is compared with, or None when there is no such run."""
    if not options.since:
        return set(last_run["findings"]) if "findings" in last_run else None
    try:
        findings = json.loads(Path(options.since).read_bytes())["findings"]
        return {finding_key(finding["id"], finding.get("project")) for finding in findings}
    except (OSError, ValueError, KeyError, TypeError):
        raise CannotCheck(f"--since needs a report made with --format=json, and {options.since} is not one") from None


@fact
def in_git(host: Host, places: Places) -> Uncommitted:
    """What git has yet to save of the memory folder."""
    state = host.call(uncommitted, str(places.memory_dir), str(places.state_dir))
    if state is None:
        raise NotApplicable("the memory folder is not kept in git")
    if state["problem"]:
        raise NotVerified(state["problem"])
    return state
