"""The Containerfile, built and run by real podman, and containers as hosts."""

import json

import pytest

from tests.support.accounts import failing, outcome, report_of
from tests.support.machine import MEMVET

pytestmark = pytest.mark.integration

# No systemd manages cgroups here, and there is no network to bridge to.
PODMAN_CONFIG = """
[containers]
cgroups = "disabled"
default_ulimits = []
netns = "host"
[engine]
cgroup_manager = "cgroupfs"
events_logger = "none"
runtime = "crun"
"""


@pytest.fixture(scope="module", autouse=True)
def _images(machine):
    """With no registry at hand, the machine's own root is the base image."""
    machine.path("/etc/containers/containers.conf").write_text(PODMAN_CONFIG)
    machine.sh("""
        mkdir /tmp/root && mount --bind / /tmp/root
        printf 'FROM scratch\nCOPY . /\n' | podman build --tag=base --file=- /tmp/root
        podman build --pull=never --isolation=chroot --volume=/opt/wheels:/opt/wheels:ro --build-arg=BASE=base \
            --tag=good /opt/src
    """)


def verify(machine, image):
    """The exit status of an image's default command, and the reports that it left in a mounted folder."""
    done = machine.run('install -d -m 777 "/srv/$1"; podman run --rm --volume="/srv/$1:/reports" "$1"', image)
    reports = {path.name: path.read_text() for path in machine.path(f"/srv/{image}").iterdir()}
    assert set(reports) == {"verify.html", "verify.json", "verify.md"}, done.stdout + done.stderr
    return done.returncode, reports


def test_a_good_image_exits_0_as_an_ordinary_user(machine):
    status, reports = verify(machine, "good")
    report = json.loads(reports["verify.json"])
    assert (status, failing(report)) == (0, {})
    assert sum(result["examined"] for result in report["results"]) > 0
    assert "[memory flush" in reports["verify.md"]
    assert machine.sh("podman run --rm good id -un") == "agent"


def test_a_damaged_image_exits_1_and_every_report_names_the_damage(machine):
    damage = "FROM good\nRUN rm .claude/skills/memory-search/SKILL.md\n"
    machine.sh('echo "$1" | podman build --isolation=chroot --tag=damaged --file=- /mnt', damage)
    status, reports = verify(machine, "damaged")
    assert status == 1
    findings = json.loads(reports["verify.json"])["findings"]
    (found,) = [finding for finding in findings if finding["severity"] == "error"]
    assert found["path"] == "~/.claude/skills/memory-search/SKILL.md"
    assert all(found["message"] in text for text in reports.values())


def test_containers_are_hosts(machine):
    machine.sh("""
        podman run --detach --name=box good sleep infinity
        podman exec box sh -c 'cd .claude/projects/*/memory && echo "No frontmatter." >stray.md'
        ln -s /usr/bin/podman /usr/local/bin/docker
    """)
    inside = outcome(report_of(machine.run("podman exec box memvet lint --format=json"))[1], "local")
    assert {"frontmatter", "orphan"} <= set(failing(inside))

    hosts = "podman://box,podman://agent@box,docker://box,podman://absent"
    status, report = report_of(machine.run(f"{MEMVET} lint --format=json --hosts={hosts}"))
    assert status == 2
    assert [outcome(report, host) for host in hosts.split(",")[:3]] == [inside] * 3
    assert all("no such container" in result["reason"] for result in outcome(report, "podman://absent")["results"])
