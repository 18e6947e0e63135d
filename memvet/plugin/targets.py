"""Which folders on which hosts a run is about."""

import gc
import os
import re
from argparse import Namespace
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import pytest

from memvet.engine.target import Options, Target
from memvet.errors import CannotCheck, Refused
from memvet.host import LOCAL, Host
from memvet.host.places import Places, find_account, find_places, named_project
from memvet.options import where_from
from memvet.probe.files import read
from memvet.probe.instructions import with_instructions
from memvet.probe.parallel import in_threads
from memvet.probe.projects import Project, checkout_of, project_root

TARGET = "memvet_target"  # the fixture on which every fact depends
_TESTINFRAS_SETTINGS = ("connection", "sudo", "sudo_user", "ssh_identity_file", "ssh_extra_args")
SHARED = "shared"  # as --project, it means the shared memory alone


class Targets(NamedTuple):
    install: list[Target]  # one for each host
    lint: list[Target]  # one for each memory folder on each host


_TARGETS = pytest.StashKey[Targets]()


def targets_of(config: pytest.Config) -> Targets:
    """Found when the first test needs them, so that a session with no such test looks at no home."""
    if _TARGETS not in config.stash:
        try:
            config.stash[_TARGETS] = find_targets(config.option, with_projects=config.option.markexpr != "install")
        except (Refused, CannotCheck) as error:
            pytest.exit(str(error), returncode=2)
        for target in config.stash[_TARGETS].install:
            config.add_cleanup(target.host.close)
        gc.set_threshold(200_000)  # a run builds many small objects and no garbage; collecting takes a third of it
    return config.stash[_TARGETS]


def target_of(item: pytest.Item) -> Target | None:
    target: Target | None = item.callspec.params.get(TARGET) if hasattr(item, "callspec") else None
    return target


def labelled(targets: list[Target]) -> dict[str, Target]:
    """By as much of the host's name and the project's as it takes to tell them apart."""
    is_local = all(target.host is LOCAL for target in targets)
    folders = Counter(target.host for target in targets)
    labels = []
    for target in targets:
        project = target.options.project.name if target.options.project else SHARED
        labels.append(
            safe_label(" ".join([target.host.name] * (not is_local) + [project] * (folders[target.host] > 1)))
        )
    if len(set(labels)) < len(labels):
        labels = [f"{label}-{number}" for number, label in enumerate(labels, 1)]
    return dict(zip(labels, targets, strict=True))


def safe_label(text: str) -> str:
    """pytest-html puts a test's id in its page as it is."""
    return re.sub(r"[^\w.-]+", "-", text, flags=re.ASCII).strip("-")


def find_targets(args: Namespace, *, with_projects: bool = True) -> Targets:
    if args.memory_dir and (args.all_projects or args.project):
        raise Refused("--memory-dir names one folder alone: leave out --all-projects and --project")
    if args.all_projects and args.project:
        raise Refused("give --project or --all-projects, but not both")
    if args.changed == "":
        raise Refused("--changed needs a git revision, such as origin/main")
    options = Options(where_from(args), args.today, args.profile, args.since, changed_since=args.changed)
    shared = [Target(options, host) for host in _hosts(args)]
    if args.memory_dir or not with_projects:
        return Targets(shared, shared)
    by_host = in_threads(lambda target: _with_projects(target, args.project), shared, at_once=len(shared))
    return Targets(shared, [target for targets in by_host for target in targets])


def local_targets(args: Namespace) -> list[Target]:
    """The folders on this machine that `lint` would cover with the same options."""
    unset = dict.fromkeys(("hosts", "ansible_inventory", "since", "changed", "profile", "project", "all_projects"))
    return find_targets(Namespace(**unset | vars(args))).lint


def has_hosts(args: Namespace) -> bool:
    """An empty --hosts= counts, and is refused: an unset shell variable must not mean this machine."""
    return args.hosts is not None or args.ansible_inventory is not None


def _hosts(args: Namespace) -> list[Host]:
    if not has_hosts(args):
        return [LOCAL]
    from memvet.host.remote import connect  # testinfra is slow to import

    names = list(dict.fromkeys(name.strip() for name in (args.hosts or "").split(",") if name.strip()))
    more = {name: value for name in _TESTINFRAS_SETTINGS if (value := getattr(args, name, None))}
    return connect(
        names, ssh_config=args.ssh_config, ansible_inventory=args.ansible_inventory, timeout=args.host_timeout, **more
    )


def _with_projects(shared: Target, name: str | None) -> list[Target]:
    """With no folder to be found, the shared one stands in, and its rules say what is wrong."""
    host, options = shared.host, shared.options
    try:
        places = find_places(options.where, host)
        if name == SHARED:
            return [shared]
        projects, others = ([named_project(name, places, host)], []) if name else _all_projects(places, host)
        has_shared = not name and (places.record or not (projects or others) or host.call(read, str(places.memory_dir)))
    except CannotCheck:
        return [shared]
    if options.changed_since and not name and (here := _here(host)):  # a revision belongs to one repository
        projects, others = [one for one in projects if one.root in ("", project_root(here[0]))], []
        options = options._replace(changed_in=here[0])
        shared, has_shared = Target(options, host), has_shared or not projects
    if projects and (switch := projects[0].opted_out_by):
        raise Refused(f"{switch} turns auto memory off, so memvet leaves {name} alone")
    targets = [shared] if has_shared else []
    for project in (*projects, *others):
        own = options._replace(
            project=project, has_memory=project in projects, has_user_instructions=not (targets or name)
        )
        targets.append(Target(own._replace(is_beside_shared=bool(has_shared)), host))
    return targets


def _all_projects(places: Places, host: Host) -> tuple[list[Project], list[Project]]:
    """Those that have a memory folder of their own, and the others that have instructions."""
    account = find_account(places, host, *_here(host))
    covered = {str(places.dev_dir), *(one.root for one in account["folders"] if not (one.agent or one.is_left_behind))}
    rest = {one.root: one for one in account["projects"] if one.root not in covered and not one.opted_out_by}
    roots = [root for root in rest if not places.home.is_relative_to(root)]
    return account["folders"], [rest[root] for root in host.call(with_instructions, roots)]


def _here(host: Host) -> list[str]:
    """The repository in which the command runs. It may have a folder of its own that no session has used yet."""
    with suppress(FileNotFoundError):
        if host is LOCAL and (checkout := checkout_of(os.getcwd())):
            return [checkout]
    return []
