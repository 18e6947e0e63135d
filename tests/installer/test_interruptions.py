import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from tests.support import by_hand
from tests.support.folders import contents, write
from tests.support.installs import OPTIONS, after, attempt, files_of, install, settings_of, uninstall

# Files change only by a rename or a removal, so dying just before each of those reaches every state there is.
KILL = """
import itertools, os, sys
steps = itertools.count()
def watch(event, args):
    is_step = event == "os.rename" or event == "os.remove" and os.path.lexists(args[0])
    if is_step and str(args[0]).startswith(os.environ["HOME"]) and next(steps) == {step}:
        os.kill(os.getpid(), 9)
sys.addaudithook(watch)
"""
MEDDLE = """
import os, sys
path = os.path.expanduser("~/.claude/settings.json")
def watch(event, args):
    if event == "os.rename" and str(args[1]).endswith("run.sh"):
        with open(path, "w") as file:
            file.write('{"model": "new"}')
sys.addaudithook(watch)
"""


def killed_at_every_step(home, *arguments):
    """Yield after each killed run, every one of which starts from the home as it is now."""
    start = shutil.copytree(home, home.with_name("start"), symlinks=True)
    for step in count():
        done = after(KILL.format(step=step), *arguments, home=home)
        if done.returncode != -signal.SIGKILL:
            assert (done.returncode, step > 15) == (0, True), done.stderr
            return
        yield
        shutil.rmtree(home)
        shutil.copytree(start, home, symlinks=True)


def harness_in(state):
    """Without the bookkeeping, which rightly differs: the second run found folders that the first had made."""
    return {name: entry for name, entry in state.items() if "install.json" not in name}


def test_a_killed_install_leaves_whole_files_and_the_next_run_finishes(home):
    folder = by_hand.build(home)
    (folder / "feedback_low_dependency_functional.md").unlink()
    write(folder, {"MEMORY.md": "# Index\n"})
    before, killed, finished = contents(home), [], []
    for _ in killed_at_every_step(home, "install", *OPTIONS, "--scheduler=systemd"):
        killed.append(contents(home))
        for lock in home.glob("*.lock"):  # or the next run would wait until it is stale
            os.utime(lock, (0, 0))
        install(home, "--scheduler=systemd")
        finished.append(contents(home))
    expected = contents(home)
    for state in killed:
        torn = [name for name, entry in state.items() if entry not in (before.get(name), expected.get(name))]
        assert [name for name in torn if not name.endswith((".memvet-draft", ".lock"))] == []
        assert before.keys() <= state.keys()
    assert all(harness_in(state) == harness_in(expected) for state in finished)


def test_a_killed_uninstall_is_finished_by_the_next(home):
    by_hand.build(home)
    before = files_of(home)
    install(home, "--scheduler=systemd")
    for _ in killed_at_every_step(home, "uninstall"):
        uninstall(home)
        assert files_of(home) == before


def test_a_file_that_changes_meanwhile_is_left_alone(home):
    done = after(MEDDLE, "install", *OPTIONS, home=home)
    assert (done.returncode, settings_of(home)) == (2, {"model": "new"})
    assert "changed while the installer was running" in done.stderr
    install(home)
    assert settings_of(home).keys() > {"model", "hooks"}


def test_installers_that_start_together_take_turns(home):
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(attempt, [home] * 4))
    assert [done.returncode for done in runs] == [0] * 4
    assert sum("Nothing to change" in done.stdout for done in runs) == 3
