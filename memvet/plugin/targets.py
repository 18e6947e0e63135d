"""Which folders on which hosts a run is about."""

import os
from argparse import Namespace
from contextlib import suppress
from typing import NamedTuple

from memvet.engine.target import Options, Target
from memvet.errors import CannotCheck, Refused
from memvet.host import LOCAL, Host
from memvet.host.places import find_account, find_places, named_project
from memvet.options import where_from
from memvet.probe.files import status
from memvet.probe.parallel import in_threads
from memvet.probe.projects import checkout_of

SHARED = "shared"  # as --project, it means the shared memory alone


class Targets(NamedTuple):
    install: list[Target]  # one for each host
    lint: list[Target]  # one for each memory folder on each host


def find_targets(args: Namespace, *, with_projects: bool = True) -> Targets:
    if args.memory_dir and (args.all_projects or args.project):
        raise Refused("--memory-dir names one folder alone: leave out --all-projects and --project")
    if args.all_projects and args.project:
        raise Refused("give --project or --all-projects, but not both")
    options = Options(where_from(args), args.today, args.profile, args.since)
    shared = [Target(options, host) for host in _hosts(args)]
    if args.memory_dir or not with_projects:
        return Targets(shared, shared)
    by_host = in_threads(lambda target: _with_projects(target, args.project), shared, at_once=len(shared))
    return Targets(shared, [target for targets in by_host for target in targets])


def local_targets(args: Namespace) -> list[Target]:
    """The folders on this machine that `lint` would cover with the same options."""
    unset = dict.fromkeys(("hosts", "ansible_inventory", "since", "profile", "project", "all_projects"))
    return find_targets(Namespace(**unset | vars(args))).lint


def has_hosts(args: Namespace) -> bool:
    """An empty --hosts= counts, and is refused: an unset shell variable must not mean this machine."""
    return args.hosts is not None or args.ansible_inventory is not None


def _hosts(args: Namespace) -> list[Host]:
    if not has_hosts(args):
        return [LOCAL]
    from memvet.host.remote import connect  # testinfra is slow to import

    names = list(dict.fromkeys(name.strip() for name in (args.hosts or "").split(",") if name.strip()))
    return connect(
        names, ssh_config=args.ssh_config, ansible_inventory=args.ansible_inventory, timeout=args.host_timeout
    )


def _with_projects(shared: Target, name: str | None) -> list[Target]:
    """With no folder to be found, the shared one stands in, and its rules say what is wrong."""
    host, options = shared.host, shared.options
    try:
        places = find_places(options.where, host)
        if name == SHARED:
            return [shared]
        projects = [named_project(name, places, host)] if name else find_account(places, host, *_here(host))["folders"]
        has_shared = not name and (places.record or not projects or host.call(status, str(places.memory_dir)))
    except CannotCheck:
        return [shared]
    if projects and (switch := projects[0].opted_out_by):
        raise Refused(f"{switch} turns auto memory off, so memvet leaves {name} alone")
    targets = [shared] if has_shared else []
    for project in projects:
        targets.append(Target(options._replace(project=project, has_user_instructions=not (targets or name)), host))
    return targets


def _here(host: Host) -> list[str]:
    """The repository in which the command runs. It may have a folder of its own that no session has used yet."""
    with suppress(FileNotFoundError):
        if host is LOCAL and (checkout := checkout_of(os.getcwd())):
            return [checkout]
    return []
