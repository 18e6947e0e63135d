"""What `--hosts` makes of an address. Nothing here is contacted."""

import subprocess

import pytest

from memvet.errors import Refused
from memvet.host import LOCAL
from memvet.host.remote import connect
from memvet.host.remote_host import START


def hosts(*addresses, ssh_config=None, ansible_inventory=None, timeout=30):
    return connect(list(addresses), ssh_config=ssh_config, ansible_inventory=ansible_inventory, timeout=timeout)


def test_hosts_keep_their_names_and_order_and_nothing_is_started(monkeypatch):
    monkeypatch.delattr(subprocess, "Popen")
    found = hosts("ssh://b", "podman://a", "local://", "c", "ssh://b", "local://")
    assert [host.name for host in found] == ["ssh://b", "podman://a", "local", "c"]
    assert found[2] is LOCAL


def test_ssh_gets_the_address_and_the_config_and_never_prompts(tmp_path):
    (config := tmp_path / "it's 100% a config").touch()
    (host,) = hosts("ssh://me@[::1]:2222", ssh_config=str(config))
    assert host.command[0] == "ssh"
    assert host.command[-2:] == ["::1", START]
    assert {"BatchMode=yes", "User=me", "Port=2222", str(config)} <= set(host.command)
    assert not any("Control" in word for word in host.command)


@pytest.mark.parametrize("engine", ["podman", "docker"])
def test_a_container_gets_standard_input(engine):
    (host,) = hosts(f"{engine}://me@box")
    assert host.command == [engine, "exec", "--interactive", "-u", "me", "box", "/bin/sh", "-c", START]


def test_sudo_is_not_dropped_on_the_local_host():
    (host,) = hosts("local://?sudo=true&sudo_user=agent")
    assert host.command == ["sudo", "-u", "agent", "/bin/sh", "-c", START]


@pytest.mark.parametrize(
    ("address", "options", "cause"),
    [
        ("winrm://a", {}, "does not start with ssh://"),
        ("ssh://", {}, "is not an address"),
        ("", {}, "is not an address"),
        ("ssh://[::1", {}, "is not an address"),
        ("ssh://-V", {}, "starts with a hyphen"),
        ("podman://--latest", {}, "starts with a hyphen"),
        ("a", {"ssh_config": "/no/such/file"}, "--ssh-config: there is no /no/such/file"),
        ("a", {"ansible_inventory": "/no/such/file"}, "--ansible-inventory: there is no /no/such/file"),
        ("a", {"timeout": 0}, "--host-timeout"),
        ("a", {"timeout": float("nan")}, "--host-timeout"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(address, options, cause):
    with pytest.raises(Refused, match=cause):
        hosts(address, **options)


@pytest.mark.parametrize("address", ["ssh://me:hunter2@a", "me:hunter2@a", "winrm://me:hunter2/@@a"])
def test_a_password_is_refused_without_being_repeated(address):
    with pytest.raises(Refused, match="use a key") as refusal:
        hosts(address)
    assert "hunter2" not in str(refusal.value)


def test_no_host_is_not_taken_for_this_one():
    with pytest.raises(Refused, match="names no host"):
        hosts()


def test_an_inventory_needs_ansible(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Refused, match="install ansible-core"):
        hosts(ansible_inventory=str(tmp_path))
