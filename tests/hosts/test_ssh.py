"""Many hosts, through a real sshd. `admin` runs memvet, and each other user of the machine stands for a host."""

import time

import pytest

from tests.support.accounts import FAULTS, Account, failing, outcome, report_of
from tests.support.folders import contents, memory

pytestmark = pytest.mark.integration

CLOSED_PORT, SILENT_PORT = 2201, 2202


@pytest.fixture(scope="module")
def admin(machine):
    """Runs `memvet ARGUMENTS` as admin, and gives the exit status and the JSON report."""
    machine.start_sshd()
    machine.path("/etc/sudoers.d/admin").write_text("admin ALL=(root) ALL, (ALL, !root) NOPASSWD: ALL\n")
    script = 'PATH=$PATH:/opt/env/bin memvet "$@" --format=json'
    return lambda *arguments: report_of(machine.run(script, *arguments, user="admin"))


@pytest.fixture(scope="module")
def faulty(machine):
    return Account(machine).with_faults()


@pytest.fixture(scope="module")
def expected(faulty):
    """What memvet says when that user runs it at home."""
    local = outcome(faulty.report("lint")[1], "local")
    assert {finding["rule"] for finding in local["findings"]} >= FAULTS
    return local


def address(account):
    return f"ssh://{account.name}@127.0.0.1"


def reasons(report, host):
    results = outcome(report, host)["results"]
    assert {result["status"] for result in results} == {"could-not-check"}
    (reason,) = {result["reason"] for result in results}
    return reason


def test_findings_equal_a_local_run_with_no_memvet_there_and_nothing_written(machine, admin, faulty, expected):
    assert "No module named 'memvet'" in faulty.run("python3 -c 'import memvet'").stderr
    before = contents(machine.path(faulty.home)), contents(machine.path("/tmp"))
    status, report = admin("lint", f"--hosts={address(faulty)}")
    assert (status, outcome(report, address(faulty))) == (1, expected)
    assert (contents(machine.path(faulty.home)), contents(machine.path("/tmp"))) == before


def test_a_testinfra_test_runs_on_every_host(machine, admin, faulty):
    other = Account(machine).with_faults()
    source = (
        f"def test_user(host):\n    assert host.file('/etc').is_directory and host.user().name == '{faulty.name}'\n"
    )
    machine.path("/opt/own-rules").mkdir(exist_ok=True)
    machine.path("/opt/own-rules/test_user.py").write_text(source)
    _, report = admin(
        "lint", f"--hosts={address(faulty)},{address(other)}", "--rules=/opt/own-rules", "--select=test_user"
    )
    assert [result["status"] for result in report["results"]] == ["passed", "failed"]


def test_an_install_is_verified_as_it_is_there(machine, admin):
    target = Account(machine).install("--scheduler=none")
    status, report = admin("verify", f"--hosts={address(target)}")
    assert (status, failing(report)) == (0, {})

    target.sh("chmod -x .claude/hooks/memory-flush-prompt.sh")
    status, report = admin("verify", f"--hosts={address(target)}")
    assert status == 1
    assert outcome(report, address(target))["findings"] == outcome(target.report("verify")[1], "local")["findings"]


def test_the_targets_own_date_and_variables_count_whatever_its_login_prints(machine, admin):
    target = Account(machine).with_faults()
    hour = time.gmtime().tm_hour
    west = 12 + hour if hour < 12 else hour - 36  # noon there, on another day than here
    target.profile = f"export TZ=FAR{west:+} CLAUDE_CONFIG_DIR=$HOME/moved"
    target.sh("mv .claude moved")
    target.write({".bashrc": f"{target.profile}\nprintf 'Welcome'\necho 'You have mail' >&2\n"})

    remote = outcome(admin("lint", "--select=stale-project", f"--hosts={address(target)}")[1], address(target))
    assert remote == outcome(target.report("lint", "--select=stale-project")[1], "local")
    today_here = target.report("lint", "--select=stale-project", f"--today={machine.sh('date +%F')}")[1]
    assert remote["findings"][0]["message"] != today_here["findings"][0]["message"]


def test_file_names_never_become_shell_syntax(machine, admin):
    target = Account(machine).with_faults()
    odd = ["$(touch ran).md", "`touch ran`.md", "a';touch ran;'.md", "-rf.md", "100%s.md", "a\nb.md", "\udcff.md"]
    target.remember({name: memory(f"odd {n}", "In `lib/$(touch ran)/x.py`.") for n, name in enumerate(odd)})
    folder = target.home / "it's $(touch ran) 100%s"
    target.sh('mv "$1" "$2"', target.memory_dir, folder)

    remote = outcome(admin("lint", f"--memory-dir={folder}", f"--hosts={address(target)}")[1], address(target))
    assert remote == outcome(target.report("lint", f"--memory-dir={folder}")[1], "local")
    assert len([finding for finding in remote["findings"] if finding["rule"] == "orphan"]) >= len(odd)
    assert machine.sh("find /home /tmp -name ran") == ""


def test_round_trips_do_not_grow_with_the_memories(machine, admin):
    target = Account(machine).with_faults()
    spy = '#!/bin/sh\necho >>~/starts\ntee ~/requests | /usr/bin/python3 "$@"\n'
    target.write({".bashrc": "PATH=~/bin:$PATH\n", "bin/python3": spy})
    target.sh("chmod +x bin/python3")

    def starts_and_requests(memories):
        bodies = (f"`lib/part{n}/gone.py` has `charge_card_{n}()`, see [[other-{n}]]." for n in range(memories))
        target.remember({f"m{n}.md": memory(f"m{n}", body) for n, body in enumerate(bodies)})
        findings = admin("lint", f"--hosts={address(target)}")[1]["findings"]
        assert len(findings) > memories
        return target.sh("wc -l <starts; wc -l <requests; rm starts").split()

    few = starts_and_requests(3)
    assert starts_and_requests(300) == few
    assert few[0] == "1"


def test_hosts_that_fail_are_named_and_the_others_are_still_reported(machine, admin, faulty, expected):
    no_python, stuck = Account(machine), Account(machine)
    no_python.write({".bashrc": "PATH=/nowhere\n"})
    stuck.write({".bashrc": "cat >/dev/null\n"})
    listen = (
        f"import os, socket, time; s = socket.create_server(('127.0.0.1', {SILENT_PORT})); os.fork() or time.sleep(900)"
    )
    machine.sh('python3 -c "$1" >/dev/null 2>&1', listen)
    causes = {
        f"ssh://127.0.0.1:{CLOSED_PORT}": "Connection refused",
        f"ssh://127.0.0.1:{SILENT_PORT}": "did not answer within 15 seconds",
        address(stuck): "did not answer within 15 seconds",
        address(no_python): "has no python3",
        "ssh://nobody-here@127.0.0.1": "Permission denied",
    }

    status, report = admin("lint", "--host-timeout=15", f"--hosts={','.join([*causes, address(faulty)])}")
    assert status == 2
    for host, cause in causes.items():
        assert cause in reasons(report, host)
    assert outcome(report, address(faulty)) == expected
    assert machine.run("pgrep --uid admin").stdout == ""


def test_ssh_config_names_the_hosts_even_when_it_is_meant_for_a_terminal(machine, admin, faulty, expected):
    settings = f"HostName 127.0.0.1\nUser {faulty.name}\n"
    config = f"""
        Host desk
            {settings} RequestTTY force
            RemoteCommand tmux attach
        Host shared
            {settings} ControlMaster auto
            ControlPath ~/master
            ControlPersist 1
        Host behind
            {settings} ProxyJump admin@127.0.0.1
    """
    machine.write("admin", {"config": config})
    report = admin("lint", "--ssh-config=~/config", "--hosts=desk,ssh://shared,behind")[1]
    assert [outcome(report, host) for host in ("desk", "ssh://shared", "behind")] == [expected] * 3


def test_sudo_reaches_another_account_and_never_prompts(machine, admin, faulty, expected):
    allowed = [f"{host}?sudo=true&sudo_user={faulty.name}" for host in ("ssh://127.0.0.1", "local://")]
    report = admin("lint", f"--hosts={','.join(allowed)},ssh://127.0.0.1?sudo=true")[1]
    assert [outcome(report, host) for host in allowed] == [expected] * 2
    assert "a password is required" in reasons(report, "ssh://127.0.0.1?sudo=true")


def test_an_ansible_inventory_names_the_hosts(machine, admin, faulty, expected):
    inventory = f"""
        [laptops]
        one ansible_host=127.0.0.1 ansible_user={faulty.name}
        two ansible_host=127.0.0.2 ansible_user={faulty.name} ansible_ssh_pass=hunter@2
        [others]
        off ansible_host=127.0.0.1 ansible_port={CLOSED_PORT} ansible_user=me ansible_ssh_pass=hunter@2
        here ansible_connection=local ansible_become=true ansible_become_user={faulty.name}
        windows ansible_host=127.0.0.1 ansible_connection=winrm
    """
    machine.write("admin", {"inventory.ini": inventory})

    status, report = admin("lint", "--ansible-inventory=inventory.ini", "--hosts=laptops")
    assert (status, {result["host"] for result in report["results"]}) == (1, {"one", "two"})

    status, report = admin("lint", "--ansible-inventory=inventory.ini")
    assert (status, [outcome(report, host) for host in ("one", "two", "here")]) == (2, [expected] * 3)
    assert "Connection refused" in reasons(report, "off")
    assert "ansible_connection" in reasons(report, "windows")
    assert "hunter" not in str(report)

    script = "PATH=$PATH:/opt/env/bin memvet lint --ansible-inventory=inventory.ini --hosts=laptop"
    done = machine.run(script, user="admin")
    assert done.returncode == 2
    assert "no host or group called laptop" in done.stderr


def test_xdist_gives_the_same_report_with_a_table_of_hosts(machine, admin, faulty):
    hosts = [address(faulty), address(Account(machine).with_faults()), f"ssh://127.0.0.1:{CLOSED_PORT}"]

    def markdown(*options):
        script = '/opt/env/bin/pytest /opt/src/checks -p no:cacheprovider -m lint --report-md=report.md "$@"'
        done = machine.run(script, f"--hosts={','.join(hosts)}", *options, user="admin")
        assert done.returncode == 2, done.stdout + done.stderr
        return machine.sh("cat report.md; rm report.md", user="admin")

    report = markdown("-n", "2")
    assert report == markdown()
    table = [line for line in report.splitlines() if line.startswith("|")]
    assert all(any(name in line for line in table) for name in [*hosts, *FAULTS])
