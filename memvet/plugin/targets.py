"""Which folders on which hosts a run is about."""

from argparse import Namespace

from memvet.engine.target import Options, Target
from memvet.errors import CannotCheck, Refused
from memvet.host.local import LOCAL, Host
from memvet.host.places import find_places
from memvet.options import where_from
from memvet.probe.parallel import in_threads
from memvet.probe.projects import memory_folders


def find_targets(args: Namespace) -> list[Target]:
    if args.all_projects and args.memory_dir:
        raise Refused("--all-projects finds the folders by itself: leave out --memory-dir")
    options = Options(where_from(args), args.today, args.profile, args.since)
    if args.all_projects:
        hosts = _hosts(args)
        by_host = in_threads(lambda host: _every_folder(host, options), hosts, at_once=len(hosts))
        return [target for targets in by_host for target in targets]
    return [Target(options, host) for host in _hosts(args)]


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


def _every_folder(host: Host, options: Options) -> list[Target]:
    """With no folder to be found, the usual one stands in, and its rules say what is wrong."""
    try:
        places = find_places(options.where, host)
        folders = host.call(memory_folders, str(places.claude_dir))
    except CannotCheck:
        return [Target(options, host)]
    repositories = {folder["memory_dir"]: next(iter(folder["repositories"]), None) for folder in folders}
    if places.record or not folders:
        repositories[str(places.memory_dir)] = None
    wheres = (
        options.where._replace(memory_dir=folder, dev_dir=repository or options.where.dev_dir)
        for folder, repository in repositories.items()
    )
    return [Target(options._replace(where=where), host) for where in wheres]
