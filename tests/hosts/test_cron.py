"""The weekly lint under real cron. Only the daemon's clock is moved, so the entry is tried just as it was written."""

from contextlib import contextmanager

import pytest

from tests.support.accounts import AWKWARD_FOLDER, Account, failing, statuses
from tests.support.machine import MEMVET, wait_for

pytestmark = pytest.mark.integration

THEIRS = '# backups\nMAILTO=""\n0 3 * * 0 date +\\%s >"$HOME/backed-up"\n'


@contextmanager
def cron(machine, at):
    machine.sh('faketime -f "@$1" cron -f >/dev/null 2>&1 &', at)
    wait_for(lambda: machine.sh("cat /run/crond.pid 2>/dev/null || true"), "cron to start")
    try:
        yield
    finally:
        machine.sh("kill $(cat /run/crond.pid); rm /run/crond.pid")
        wait_for(lambda: machine.run("pgrep --exact cron").returncode, "cron to end")


def test_the_entry_fires_on_sunday_beside_the_users_own(machine):
    plain, awkward = Account(machine), Account(machine)
    awkward.move_claude_dir(AWKWARD_FOLDER)
    for user in (plain, awkward):
        user.sh('printf %s "$1" | crontab -', THEIRS)
        user.install("--scheduler=cron").with_faults()

    with cron(machine, at="2027-01-03 02:59:45"):
        for user in (plain, awkward):
            wait_for(lambda user=user: list(machine.path(user.memory_dir).glob("lint-reports/2*.md")), "the lint")
            wait_for(machine.path(user.home / "backed-up").exists, "the user's own job")
    for user in (plain, awkward):
        assert "lib/billing.py" in user.lint_report()
        assert statuses(user.report("verify")[1])["cron-entry"] == "passed"


def test_a_running_cron_is_chosen_checked_and_left_as_it_was(machine):
    user = Account(machine)
    user.sh('printf %s "$1" | crontab -', THEIRS)
    with cron(machine, at="2027-01-04 12:00:00"):
        user.install().install()
        crontab = user.sh("crontab -l")
        assert crontab.startswith(THEIRS)
        assert crontab.count("memory-lint/run.sh") == 1
        status, report = user.report("verify")
        assert (status, statuses(report)["cron-live"]) == (0, "passed")

    assert set(failing(user.report("verify")[1])) == {"cron-live"}
    user.sh(f"{MEMVET} uninstall")
    assert user.run("crontab -l").stdout == THEIRS


def test_a_first_crontab_is_made_and_its_loss_is_noticed(machine):
    user = Account(machine).install("--scheduler=cron")
    assert user.sh("crontab -l").startswith("0 3 * * 0 ")
    user.sh("crontab -r")
    assert "weekly-job" in failing(user.report("verify")[1])
