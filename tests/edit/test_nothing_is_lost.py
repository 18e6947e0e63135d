"""Real processes that race, are killed, or run out of disk."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import threading
import time
from datetime import date
from itertools import count

import pytest

from memvet.edit.plan import Folder, Plan
from memvet.edit.transaction import JOURNAL, commit, locked
from memvet.errors import Refused
from tests.edit.driver import prose
from tests.edit.faults import fill_disk, kill, run_with_fault
from tests.edit.projects import native, project
from tests.support.components import missing
from tests.support.folders import TODAY, contents, memory, write
from tests.support.processes import clean_env, run

LABELS = ("--type=reference", "--name=fresh", "--description=About fresh")
COMMANDS = {
    "new": ("new", *LABELS, "--body=A fresh fact."),
    "new-updates": ("new", *LABELS, "--body=A fresh fact.", "--updates=a.md", "--updates=b.md"),
    "supersede": ("supersede", "a.md", "b.md"),
    "fix": ("fix", "--all", "--delete-expired"),
}
CROSSINGS = {
    "adopt": ("adopt", "--yes", "~/teammate", "--project=shop"),
    "move-to-project": ("move", "c.md", "--scope=project", "--project=shop"),
    "move-to-shared": ("move", "a.md", "--scope=shared", "--project=shop"),
}


@pytest.fixture
def reset(cli, home, folder, tmp_path):
    """Gives every command work to do, and returns a function that puts the folder back as it was."""
    cli.hook = "md"  # which adds nothing to an archived text
    cli.seed("a", "b", c=memory("c", "See [a](a.md).", created="2026-01-01", updates="[gone.md]"))
    write(folder, {"lost.md": memory("lost", prose(1)), "archive/gone.md": memory("gone", superseded_by="c.md")})
    shutil.copytree(folder, tmp_path / "saved")
    return lambda: (shutil.rmtree(folder), shutil.copytree(tmp_path / "saved", folder))


def bodies(folder):
    texts = (path.read_text() for path in folder.rglob("*.md"))
    return {
        text.split("---\n")[2].replace("archive/", "") for text in texts if "name: gone" not in text and "---" in text
    }


def interruptions(cli, reset, command, fault):
    """Interrupt the command at its first step, then at its second, and so on."""
    for step in count():
        reset()
        status = run_with_fault(lambda: cli(*command).status, fault, step)
        if status is None:
            assert step > 10
            return
        assert status == (-signal.SIGKILL if fault is kill else 2) or (fault, status) == (fill_disk, 0)
        yield


def settle(folder):
    with locked(Folder(folder)):
        return 0


@pytest.mark.parametrize("fault", [kill, fill_disk])
@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_a_fault_at_any_step_is_finished_or_undone(cli, folder, reset, command, fault):
    undone, memories = contents(folder), bodies(folder)
    cli.ok(*command)
    finished, outcomes = contents(folder), set()
    for _ in interruptions(cli, reset, command, fault):
        assert bodies(folder) >= memories
        settle(folder)
        assert contents(folder) in (undone, finished)
        outcomes.add(contents(folder) == finished)
    assert outcomes == {False, True}


@pytest.mark.parametrize("command", CROSSINGS.values(), ids=CROSSINGS)
def test_a_change_to_two_folders_is_finished_by_running_it_again(cli, home, folder, reset, tmp_path, command):
    own = project(home, "shop", {"a.md": native("other"), "MEMORY.md": "- [A](a.md)\n  goes on\n"})
    write(home / "teammate", {"a.md": native("theirs"), "plan.png": b"\0\xff", "MEMORY.md": "- [T](a.md)\n"})
    write(folder, {"log.md": cli.read("log.md") + "- added c.md\n"})
    cli.ok("ack", "--all", "--reason=Known", f"--memory-dir={folder}")
    command = [part.replace("~", str(home)) for part in command]
    folders = folder.parents[1]
    saved, memories = shutil.copytree(folders, tmp_path / "all"), len(bodies(folders))
    cli.ok(*command)
    finished = contents(folders)
    for _ in interruptions(cli, lambda: (shutil.rmtree(folders), shutil.copytree(saved, folders)), command, kill):
        assert len(bodies(folders)) >= memories
        cli.ok(*command)
        settle(own)
        assert contents(folders) == finished


def test_hand_edits_after_a_kill_survive_a_recovery_that_is_killed_too(cli, folder, reset):
    for _ in interruptions(cli, reset, COMMANDS["supersede"], kill):
        is_committed = (folder / JOURNAL).exists() or not (folder / "a.md").exists()
        write(folder, {"MEMORY.md": cli.read("MEMORY.md").replace("- [c.md]", "- [Lost](lost.md)\n- [c.md]")})
        write(folder, {"log.md": cli.read("log.md") + "- added lost.md\n"})
        log = cli.read("log.md")
        for step in count():
            if run_with_fault(lambda: settle(folder), kill, step) is None:
                break
        assert cli.read("log.md").startswith(log)
        assert cli.read("log.md").count("superseded a.md → b.md") == is_committed
        assert [finding.rule for finding in cli.findings()] == ["archive-expired"]
        assert not list(folder.rglob(".*"))


@pytest.mark.parametrize("edited", ["a.md", "b.md"])
def test_a_memory_edited_after_a_kill_is_left_alone(cli, folder, reset, edited):
    for _ in interruptions(cli, reset, COMMANDS["supersede"], kill):
        if (folder / edited).exists():
            write(folder, {edited: (text := cli.read(edited) + "Edited since.\n")})
            settle(folder)
            assert cli.read(edited) == text
            assert any(prose("a") in body for body in bodies(folder))


def test_a_file_that_changed_since_it_was_read_stops_the_commit(cli, folder):
    cli.seed("a", "b")
    plan = Plan(Folder(folder), date.today())
    assert len(plan.store.live) == 2
    write(folder, {"b.md": "Edited since."})
    before = contents(folder)
    plan.move("a.md", "archive/a.md")
    plan.write("b.md", "Planned.")
    with locked(plan.folder), pytest.raises(Refused, match=r"b\.md changed"):
        commit(plan)
    assert contents(folder) == before


@pytest.mark.parametrize("limit", [0, 100, 1000])
def test_a_write_that_is_cut_short_changes_nothing(home, folder, reset, limit):
    before = contents(folder)
    done = subprocess.run(
        [sys.executable, "-B", "-m", "memvet", *COMMANDS["supersede"]],
        env=clean_env(home),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "Nothing was changed" in done.stderr) == (2, True)
    assert contents(folder) == before


@pytest.mark.integration
def test_a_disk_that_is_really_full(cli, home, folder, reset, tmp_path):
    """The command gets one more free page each time, until it succeeds."""
    if not shutil.which("unshare") or run("unshare", "-rm", "true", home=home).returncode:
        missing("mount namespaces")
    script = """
        mount -t tmpfs -o size=256k none "$1" && cp -a "$2/." "$1"
        cat /dev/zero > "$1/.ballast" 2> /dev/null || true
        until "$3" -m memvet supersede a.md b.md --today="$4"; do
            diff -r -x .ballast "$2" "$1"
            test -s "$1/.ballast"
            truncate -s -4096 "$1/.ballast"
        done
        ls -A "$1/archive"
    """
    done = run(
        "unshare", "-rm", "sh", "-ec", script, "sh", folder, tmp_path / "saved", sys.executable, TODAY, home=home
    )
    assert done.returncode == 0, done
    assert done.stderr.count("(No space left on device). Nothing was changed.") >= 5
    assert done.stdout.endswith("a.md\ngone.md\n")


def test_twenty_writers_at_once_lose_nothing(cli, home, folder):
    cli.seed(*(f"old{number}" for number in range(6)))
    writers = []
    for number in range(20):
        name = "twin" if number >= 16 else f"m{number}"
        options = [f"--name={name}", f"--description=About {name}", *[f"--updates=old{number}.md"] * (number < 6)]
        command = [sys.executable, "-m", "memvet", "new", "--type=user", f"--today={TODAY}", *options]
        writers.append((subprocess.Popen(command, env=clean_env(home), stdin=subprocess.PIPE, text=True), name))
    for writer, name in writers:
        writer.stdin.write(prose(name))
    with locked(Folder(folder)):  # the starting gate
        for writer, _ in writers:
            writer.stdin.close()
    assert [writer.wait(120) for writer, _ in writers] == [0] * 20

    names = {name for _, name in writers}
    assert {path.name for path in folder.glob("user_*")} == {f"user_{name}.md" for name in names}
    for name in names:
        assert (
            cli.read("MEMORY.md").count(f"(user_{name}.md)") == cli.read("log.md").count(f"added user_{name}.md") == 1
        )
    assert (cli.read("log.md").count("- superseded"), cli.read("log.md").count(f"## {TODAY}")) == (6, 1)
    assert cli.findings(notes=True) == []


@pytest.mark.parametrize("command", ["supersede", "move"])
def test_recovery_never_deletes_the_last_copy(cli, home, folder, reset, tmp_path, command):
    own = project(home, "shop", {"MEMORY.md": ""})
    copy = folder / "archive/a.md" if command == "supersede" else own / "a.md"
    arguments = COMMANDS.get(command, ("move", "a.md", "--scope=project", "--project=shop"))
    met = 0
    for _ in interruptions(cli, lambda: (reset(), shutil.rmtree(own), own.mkdir()), arguments, kill):
        if copy.exists() and (folder / "a.md").exists():
            met += (folder / JOURNAL).exists()
            copy.unlink()
            settle(folder)
            assert prose("a") in cli.read("a.md")
    assert met


@pytest.mark.parametrize("name", ["log.md", "MEMORY.md", "heir.md"])
def test_lines_that_are_appended_by_hand_during_writes_are_all_kept(cli, folder, name):
    cli.seed("heir", *(f"old{number}" for number in range(12)))
    appended, is_over = [], threading.Event()

    def append():
        while not is_over.wait(0.0005):
            with (folder / name).open("a") as file:
                time.sleep(0.0005)  # so that the file is often replaced while it is open
                appended.append(f"- updated by hand, number {len(appended)}\n")
                file.write(appended[-1])

    hand = threading.Thread(target=append)
    hand.start()
    try:
        statuses = [cli("supersede", f"old{number}", "heir").status for number in range(12)]
    finally:
        is_over.set()
        hand.join()
    assert statuses == [0] * 12
    assert sorted(line for line in cli.read(name).splitlines(True) if "by hand" in line) == sorted(appended)
    assert (cli.read("log.md").count("superseded"), "old" in cli.read("MEMORY.md")) == (12, False)
    assert cli.read("heir.md").count("old") >= 12


def test_a_writer_that_loses_a_race_starts_again(cli, folder, monkeypatch):
    cli.seed("a", "b")
    edits, fsync = [memory("a", "Rewritten meanwhile.")], os.fsync
    monkeypatch.setattr(os, "fsync", lambda file: write(folder, {"a.md": edits.pop()}) if edits else fsync(file))
    cli.ok("supersede", "a", "b")
    assert "Rewritten meanwhile." in cli.read("archive/a.md")


def test_a_text_that_is_saved_as_the_file_is_archived_stays(cli, folder, monkeypatch):
    cli.seed("a", "b")
    unlink = os.unlink

    def late(path):
        if str(path) == str(folder / "a.md"):
            with open(path, "a") as file:
                file.write("At the last moment.\n")
        unlink(path)

    monkeypatch.setattr(os, "unlink", late)
    assert "a.md stays where it is" in cli("supersede", "a", "b").err
    assert cli.read("a.md").endswith(f"{prose('a')}\nAt the last moment.\n")
