"""Turn `--hosts` into hosts. testinfra reads the addresses and Ansible's inventory.

testinfra's own `run` has no standard input and no time limit, so memvet starts ssh or the container's shell itself.
"""

import math
import os
import re
import shlex
import shutil
from collections.abc import Callable, Iterator
from typing import Any

from testinfra.backend import get_backend, parse_hostspec  # type: ignore[import-untyped]

from memvet.errors import CannotCheck, Refused
from memvet.host import LOCAL, Host
from memvet.host.remote_host import START, RemoteHost

_SCHEMES = ("ssh", "podman", "docker", "local")
_SSH = ("ssh", "-T", "-o", "BatchMode=yes", "-o", "RemoteCommand=none", "-o", "ClearAllForwardings=yes")


class _Unsupported(Host):
    """One odd entry of an inventory does not keep the others from being checked."""

    def __init__(self, name: str, reason: str) -> None:
        self.name = name
        self._reason = reason

    def call[**P, T](self, question: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        raise CannotCheck(f"{self.name} {self._reason}")


def connect(
    hosts: list[str], *, ssh_config: str | None, ansible_inventory: str | None, timeout: float, **more: Any
) -> list[Host]:
    """The hosts, each once and in order. None of them is contacted before its first question.

    A bare name is a host or group of the inventory if there is one, and an ssh host if not. No name means all of it.
    `more` are settings of testinfra's own options, such as `sudo`.
    """
    if not hosts and not ansible_inventory:
        raise Refused("--hosts names no host")
    if not 0 < timeout < math.inf:
        raise Refused("--host-timeout must be a number of seconds above 0")
    defaults = {
        "connection": "ansible" if ansible_inventory else "ssh",
        "ssh_config": _existing(ssh_config, "--ssh-config"),
        "ansible_inventory": _existing(ansible_inventory, "--ansible-inventory"),
        **more,
    }
    found = (host for address in hosts or ["all"] for host in _hosts_at(address, defaults, timeout))
    return list({host.name: host for host in found}.values())


def _existing(path: str | None, option: str) -> str | None:
    if path and not os.path.exists(path := os.path.expanduser(path)):
        raise Refused(f"{option}: there is no {path}")
    return path


def _hosts_at(address: str, defaults: dict[str, Any], timeout: float) -> Iterator[Host]:
    if re.search(":.*@", address.split("://", 1)[-1]):
        raise Refused("--hosts: an address has a password, which would show in reports and process lists; use a key")
    try:
        name, given = parse_hostspec(address)
        settings = defaults | given
        scheme = settings["connection"]
        if scheme == "ansible":
            yield from _inventory(name or "all", settings, timeout)
        elif scheme not in _SCHEMES:
            raise Refused(
                f"--hosts: {address} does not start with ssh://, podman://, docker://, ansible:// or local://"
            )
        elif scheme == "local" and not settings.get("sudo"):
            yield LOCAL
        else:
            yield _host(address, get_backend(name, **settings), timeout)
    except ValueError as error:
        raise Refused(f"--hosts: {address} is not an address ({error}); one is ssh://user@host:port") from None


def _inventory(pattern: str, settings: dict[str, Any], timeout: float) -> Iterator[Host]:
    if not shutil.which("ansible-inventory"):
        raise Refused("reading an inventory needs ansible-inventory on the PATH; install ansible-core")
    backend: Any = get_backend(pattern, **settings)
    runner = backend.ansible_runner
    try:
        names = runner.get_hosts(pattern)
    except AssertionError, RuntimeError:  # their messages can quote the inventory, passwords and all
        raise Refused("the inventory has no hosts or cannot be read; `ansible-inventory --list` says why") from None
    if not names:
        raise Refused(f"--hosts: the inventory has no host or group called {pattern}")
    for name in names:
        entry = runner.get_host(name, ssh_config=backend.ssh_config, ssh_identity_file=backend.ssh_identity_file)
        if entry and entry.backend.NAME in _SCHEMES:
            host = _host(name, entry.backend, timeout)
            host.backend = get_backend(name, **settings)
            yield host
        else:
            yield _Unsupported(name, "has an ansible_connection other than ssh, docker or local")


def _host(name: str, backend: Any, timeout: float) -> Host:
    if not backend.hostname or backend.hostname.startswith("-"):
        raise ValueError("the host's name is empty or starts with a hyphen")
    host = RemoteHost(name, _command_for(backend, timeout), timeout)
    host.backend = backend
    return host


def _command_for(backend: Any, timeout: float) -> list[str]:
    """The words that start the server on a host. An inventory's password is never among them."""
    start = backend.get_command(START)  # through sudo, if that was asked for
    if backend.NAME == "local":
        return shlex.split(start)
    if backend.NAME != "ssh":
        user = ["-u", backend.user] if backend.user else []
        return [backend.NAME, "exec", "--interactive", *user, backend.name, "/bin/sh", "-c", start]
    address = backend.host
    options = [
        ("-F", backend.ssh_config),
        ("-o", address.user and f"User={address.user}"),
        ("-o", address.port and f"Port={address.port}"),
        ("-i", backend.ssh_identity_file),
        ("-o", f"ConnectTimeout={math.ceil(timeout) + 1}"),  # or ssh would give up before --host-timeout
    ]
    given = [word for option in options if option[1] for word in option]
    return [*_SSH, *shlex.split(backend.ssh_extra_args or ""), *given, address.name, start]
