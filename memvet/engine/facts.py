"""The facts that most rules start from."""

import json
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memvet.engine.catalogue import is_known
from memvet.engine.results import finding_key
from memvet.engine.target import Options, fact
from memvet.errors import CannotCheck, NotApplicable, NotVerified
from memvet.host import Host
from memvet.host.places import Places, find_places
from memvet.memory.last_run import load_last_run
from memvet.memory.own_files import ACKS, INSTALL_ACKS, Config, load_config, read_acks
from memvet.memory.store import Store, load_store
from memvet.probe.files import read, status
from memvet.probe.memory import TEMPLATES
from memvet.probe.places import clock
from memvet.probe.projects import checkout_of

if TYPE_CHECKING:
    from memvet.probe.memory_in_git import Uncommitted


@fact
def places(host: Host, options: Options) -> Places:
    return find_places(options.where, host).of(options.project)


@fact
def today(host: Host, options: Options) -> date:
    return options.today or date.fromisoformat(host.call(clock)["today"])


@fact
def store(host: Host, places: Places, options: Options) -> Store:
    if not options.has_memory or (places.project and host.call(read, str(places.memory_dir)) is None):
        raise NotApplicable("the project has no memory yet")
    return load_store(places.memory_dir, host, options.only, without_conflicts=True)


@fact
def config(host: Host, places: Places) -> Config:
    """A misspelt `select` must not turn every rule off."""
    loaded = load_config(places.config_dirs, host)
    return loaded._replace(select=list(filter(is_known, loaded.select)))


@fact
def profile(store: Store, options: Options) -> str:
    """Either "v2", the harness, or "native", a folder that the client keeps."""
    is_harness = TEMPLATES in store.others if options.project else store.is_harness
    return options.profile or ("v2" if is_harness else "native")


@fact
def last_run(host: Host, places: Places) -> dict[str, Any]:
    return load_last_run(places.state_dir, places.shared_dir, host)


@fact
def silenced_ids(host: Host, places: Places, today: date) -> set[str]:
    return _acked_ids(places.memory_dir / ACKS, host, today)


@fact
def silenced_install_ids(host: Host, places: Places, today: date) -> set[str]:
    return _acked_ids(places.claude_dir / INSTALL_ACKS, host, today)


@fact
def earlier_keys(options: Options, last_run: dict[str, Any]) -> set[str] | None:
    """The findings of the run that this one is compared with, or None when there is no such run."""
    if not options.since:
        return set(last_run["findings"]) if "findings" in last_run else None
    try:
        findings = json.loads(Path(options.since).read_bytes())["findings"]
        return {finding_key(finding["id"], finding.get("project")) for finding in findings}
    except OSError, ValueError, KeyError, TypeError:
        raise CannotCheck(f"--since needs a report made with --format=json, and {options.since} is not one") from None


@fact
def in_git(host: Host, places: Places) -> Uncommitted:
    """What git has yet to save of the memory folder."""
    from memvet.probe.memory_in_git import uncommitted  # with subprocess, which the write hook has no time for

    state = host.call(uncommitted, str(places.memory_dir), str(places.state_dir))
    if state is None:
        raise NotApplicable("the memory folder is not kept in git")
    if state["problem"]:
        raise NotVerified(state["problem"])
    return state


@fact
def checkouts(host: Host, places: Places) -> list[tuple[str, str, str]]:
    """For the memory folder and the code, if in git: the folder, its repository's root, and its path from there."""
    found = []
    for folder in (str(places.memory_dir), str(places.dev_dir)):
        if (seen := host.call(status, folder)) and (root := host.call(checkout_of, folder)):
            found.append((folder, root, seen["real_path"].removeprefix(root).lstrip("/")))
    return found


def _acked_ids(path: Path, host: Host, today: date) -> set[str]:
    return {ack.id for ack in read_acks(path, host)[0].values() if not ack.until or today <= ack.until}
