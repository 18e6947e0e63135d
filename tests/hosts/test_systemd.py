"""The weekly timer under a real systemd user manager, as a user who is not root."""

import re
import time

import pytest

from tests.support.accounts import AWKWARD_FOLDER, Account, failing, statuses
from tests.support.machine import MEMVET, wait_for

pytestmark = pytest.mark.integration

TIMER, SERVICE = "memory-lint.timer", "memory-lint.service"


class User(Account):
    def __init__(self, machine):
        super().__init__(machine)
        self.profile = f"export XDG_RUNTIME_DIR=/run/user/{self.sh('id -u')}"

    def log_in(self):
        """What logind does: a runtime folder, a cgroup, and a manager in it."""
        script = """
            runtime=/run/user/$(id -u "$1") cgroup=$(mktemp -d /sys/fs/cgroup/user-XXXXXX)
            mkdir -p /run/systemd/system "$runtime"
            chown -R "$1:" "$runtime" "$cgroup"
            echo $$ >"$cgroup/cgroup.procs"
            setpriv --reuid="$1" --regid="$1" --init-groups --reset-env env XDG_RUNTIME_DIR="$runtime" \
                /lib/systemd/systemd --user >/dev/null 2>&1 &
        """
        self.machine.sh(script, self.name)
        wait_for(lambda: self.state() == "running", "the user manager")

    def log_out(self):
        self.sh("systemctl --user exit")
        wait_for(lambda: self.run("pgrep --exact --uid $USER systemd").returncode, "the user manager to exit")

    def state(self):
        return self.run("systemctl --user is-system-running").stdout.strip()

    def show(self, unit, key):
        return self.sh(f"systemctl --user show --value --property={key} {unit}")

    def change_timer(self, *directives):
        self.write({f".config/systemd/user/{TIMER}.d/test.conf": "\n".join(["[Timer]", *directives, ""])})

    def wait_for_the_lint(self):
        wait_for(lambda: self.show(SERVICE, "InactiveEnterTimestampMonotonic") != "0", "the service to finish")


@pytest.fixture
def user(machine):
    user = User(machine)
    user.log_in()
    return user


def test_the_bare_installer_leaves_a_live_timer_that_systemd_accepts(user):
    user.sh("python3 /opt/src/installer/install.py")
    assert user.sh(f"systemctl --user is-enabled {TIMER}; systemctl --user is-active {TIMER}") == "enabled\nactive"
    assert re.fullmatch(r"Sun \S+ 03:(0\d|10):\d\d UTC", user.show(TIMER, "NextElapseUSecRealtime"))
    assert user.sh(f"systemd-analyze --user verify --recursive-errors=no {TIMER} {SERVICE} 2>&1") == ""
    assert statuses(user.report("verify")[1])["timer-live"] == "passed"

    user.sh(f"systemctl --user start {SERVICE}")
    assert user.lint_report().startswith("# Memory lint")

    user.sh(".local/bin/memvet uninstall")
    assert (user.show(TIMER, "LoadState"), user.show(TIMER, "ActiveState")) == ("not-found", "inactive")
    assert user.state() == "running"


def test_the_timer_fires_and_findings_do_not_degrade_the_manager(user):
    user.install().with_faults()
    user.change_timer("OnCalendar=", "OnCalendar=*:*:*", "RandomizedDelaySec=0", "AccuracySec=1")
    user.sh(f"systemctl --user daemon-reload; systemctl --user restart {TIMER}")
    user.wait_for_the_lint()
    user.sh(f"systemctl --user stop {TIMER}")
    wait_for(lambda: user.show(SERVICE, "ActiveState") != "activating", "the last run")

    assert "lib/billing.py" in user.lint_report()
    assert (user.show(SERVICE, "Result"), user.state()) == ("success", "running")


def test_a_missed_sunday_is_made_up_for_at_the_next_login(user):
    user.install()
    user.log_out()
    user.change_timer("RandomizedDelaySec=0")  # or the test would wait for up to ten minutes
    user.sh(f"touch --no-create --date='8 days ago' .local/share/systemd/timers/stamp-{TIMER}")
    assert user.sh('ls "$1/lint-reports"', user.memory_dir) == ""
    user.log_in()
    user.wait_for_the_lint()
    assert user.lint_report().startswith("# Memory lint")


@pytest.mark.parametrize(("lost", "cause"), [("bin/python", "interpreter is gone"), ("lib/*/*/yaml", "named 'yaml'")])
def test_a_broken_run_fails_the_unit_and_says_so(user, lost, cause):
    user.sh(f"cp -rs /opt/env env; {MEMVET} install --python=env/bin/python; rm -r env/{lost}")
    assert user.run(f"systemctl --user start {SERVICE}").returncode != 0
    assert (user.show(SERVICE, "ExecMainStatus"), user.state()) == ("2", "degraded")
    assert cause in user.lint_report()
    assert "failed on its last run" in failing(user.report("verify")[1])["timer-live"]


def test_the_unit_finds_a_folder_with_an_awkward_name(user):
    user.move_claude_dir(AWKWARD_FOLDER)
    user.install().sh(f"systemctl --user start {SERVICE}")
    assert user.lint_report().startswith("# Memory lint")
    assert failing(user.report("verify")[1]) == {}


def test_checks_tell_a_dead_timer_from_an_enabled_one(user):
    user.install().sh(f"systemctl --user stop {TIMER}")
    status, report = user.report("verify")
    assert (status, set(failing(report)), statuses(report)["timer-enabled"]) == (1, {"timer-live"}, "passed")

    user.install()
    assert user.report("verify")[0] == 0

    user.log_out()
    assert statuses(user.report("verify")[1])["timer-live"] == "not-verified"


def test_checks_report_an_overdue_lint(user):
    user.install().sh(f"systemctl --user start {SERVICE}")
    later = time.strftime("%Y-%m-%d", time.gmtime(time.time() + 20 * 86400))
    assert failing(user.report("verify")[1]) == {}
    assert set(failing(user.report("verify", f"--today={later}")[1])) == {"lint-overdue"}


def test_checks_report_missing_lingering(machine, user):
    def lingering():
        report = user.report("verify", "--select=timer-lingering")[1]
        return [finding["fix"] for finding in report["findings"]]

    user.install()
    assert lingering() == ["Run `loginctl enable-linger`."]
    machine.sh('mkdir -p /var/lib/systemd/linger; touch "/var/lib/systemd/linger/$1"', user.name)  # as loginctl does
    assert lingering() == []


def test_the_timer_is_seen_over_ssh_where_no_runtime_folder_is_named(machine, user):
    machine.start_sshd()
    script = f"{MEMVET} verify --select=timer-live --hosts=ssh://{user.name}@127.0.0.1"
    user.install()
    assert machine.run(script, user="admin").returncode == 0
    user.sh(f"systemctl --user stop {TIMER}")
    assert machine.run(script, user="admin").returncode == 1
