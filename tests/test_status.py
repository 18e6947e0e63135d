"""`memvet status`, in a home with six repositories."""

import shutil

import pytest

from tests.support.folders import contents, memory, write
from tests.support.installed import Installed
from tests.support.processes import memvet


@pytest.fixture
def six(home):
    harness = Installed(home)
    repositories = [harness.project, *map(harness.repository, ("blog", "api", "web", "cli", "private"))]
    for count, repository in enumerate(repositories, 1):
        names = [f"{repository.name}{number}" for number in range(count)]
        index = "".join(f"- [{name}]({name}.md) — a fact\n" for name in names)
        write(harness.folder_of(repository), {f"{name}.md": memory(name) for name in names} | {"MEMORY.md": index})
    write(repositories[-1], {".claude/settings.json": '{"autoMemoryEnabled": false}'})
    return harness


def status(harness, *options, cwd=None):
    done = memvet("status", *options, home=harness.home, cwd=cwd or harness.project)
    assert len(done.stdout.splitlines()) <= 15
    assert done.returncode == done.stdout.startswith("Next: "), done.stdout + done.stderr
    return done.stdout


def test_it_tells_of_this_project_alone_and_changes_nothing(six):
    six.turn(), six.turn()
    kept = (six.home / ".claude", six.state)  # those turns are still warming the caches
    before = list(map(contents, kept))
    here, api, private = status(six), status(six, "--project=api"), status(six, "--project=private")
    assert list(map(contents, kept)) == before
    assert here.startswith("Memory is working here.\n  Project     shop, in ~/Development/shop\n")
    for words in ("1 memory, last saved today; index 1/200 lines", "2 turns in running sessions", "Linted      today"):
        assert words in here
    assert ("3 memories" in api, "index 3/200" in api, "turns" in api) == (True, True, False)
    assert ("opted out" in private, "index" in private) == (True, False)


def test_a_full_index_comes_before_a_waiting_note(six):
    write(six.folder_of(six.project), {"MEMORY.md": "- A line.\n" * 230})
    write(six.memory, {"memory-contributions/a.md": "A note."})
    shown = status(six)
    assert shown.startswith("Next: Run `memvet fix`")
    assert ("230/200 lines" in shown, "cut at line 201" in shown, "1 note from other" in shown) == (True, True, True)


DAMAGE = {
    "hooks off here": lambda harness: write(harness.project, {".claude/settings.json": '{"disableAllHooks": true}'}),
    "chatty script": lambda harness: harness.script.write_text(
        harness.script.read_text().replace("\n", "\necho hi\n", 1)
    ),
    "no tools": lambda harness: (harness.home / ".claude.json").unlink(),
    "invalid settings": lambda harness: write(harness.home, {".claude/settings.json": "{,"}),
    "no shared folder": lambda harness: shutil.rmtree(harness.memory),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_broken_install_is_never_called_well(home, damage):
    DAMAGE[damage](harness := Installed(home))
    shown = status(harness)
    assert (shown.startswith("Next: "), "`memvet verify` finds" in shown) == (True, True)


def test_with_no_install_it_shows_the_clients_own_memory(six):
    assert memvet("uninstall", home=six.home).returncode == 0
    shown = status(six)
    assert shown.startswith("Next: Run `memvet install`")
    assert ("index 1/200 lines" in shown, "Shared" in shown) == (True, False)
    assert "none here\n  Elsewhere   api, blog, cli, shop, web;" in status(six, cwd=six.home)
