"""Losses by writers other than memvet are told, found by lint and restored, from versions that hold no secret."""

import shutil
import time

import pytest

from memvet.edit import versions
from memvet.edit.versions import record, record_all
from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate
from memvet.engine.target import Options, Target
from memvet.hooks import losses
from memvet.hooks.client import project_of
from memvet.hooks.event import Event, Harness
from memvet.host.places import Where
from memvet.probe.projects import project_at
from memvet.probe.versions import has_versions, list_versions
from tests.edit.driver import prose
from tests.edit.projects import native, project, text_of
from tests.support.folders import contents, memory, write
from tests.support.linting import TOKEN
from tests.support.processes import git, memvet

NAMES = ("a", "b", "c", "d")
INDEX = "# Shop\n\nKim wrote most of these.\n\n## Rules\n\n" + "".join(f"- [{n}]({n}.md) — on {n}\n" for n in NAMES)


@pytest.fixture
def state(home):
    return home / ".local/state/memvet"


@pytest.fixture
def own(home, folder, state):
    """A project's folder, with its versions recorded."""
    own = project(home, "shop", {"MEMORY.md": INDEX} | {f"{name}.md": native(name) for name in NAMES})
    record(str(state), str(own))
    return own


@pytest.fixture
def hook(home, folder, state, own):
    harness = Harness(str(home), str(home / ".claude"), str(folder), str(state), "test")
    event = Event(cwd=str(home / "Development/shop"))

    def hook(name):
        project = [] if name == "after_turn" else [project_of(harness, event.cwd)]
        return "\n".join(getattr(losses, name)(harness, event, *project))

    return hook


def result(cli):
    [rule] = [rule for rule in load_rules("memory") if rule.id == "lost-memory"]
    shop = project_at(str(cli.home / "Development/shop"), str(cli.home), str(cli.home / ".claude"))
    return evaluate(rule, Target(Options(Where(str(cli.home)), project=shop)))


def lost(cli):
    found = result(cli)
    assert found.status in ("passed", "failed"), found.reason
    return {finding.path: finding.id for finding in found.findings}


def without_line(own, name):
    write(own, {"MEMORY.md": text_of(own / "MEMORY.md").replace(f"- [{name}]({name}.md) — on {name}\n", "")})


LOSSES = {
    "deleted": (lambda own: ((own / "d.md").unlink(), without_line(own, "d")), {"d.md"}),
    "emptied": (lambda own: write(own, {"a.md": ""}), {"a.md"}),
    "hollowed": (lambda own: write(own, {"a.md": native("a", "# Title")}), {"a.md"}),
    "index overwritten": (lambda own: write(own, {"MEMORY.md": "- [a](a.md) — on a\n"}), {"MEMORY.md"}),
    "index deleted": (lambda own: (own / "MEMORY.md").unlink(), {"MEMORY.md"}),
    "all deleted": (lambda own: [path.unlink() for path in own.iterdir()], {"MEMORY.md", *(f"{n}.md" for n in NAMES)}),
}


@pytest.mark.parametrize(("damage", "paths"), LOSSES.values(), ids=LOSSES)
def test_a_loss_is_told_once_found_and_restored(cli, own, hook, damage, paths):
    before = contents(own)
    assert hook("after_turn") == ""
    damage(own)
    assert set(lost(cli)) == paths
    told = hook("after_turn")
    assert all(path in told for path in paths)
    assert (hook("after_turn"), hook("after_write"), hook("at_start")) == ("", "", "")
    assert set(lost(cli)) == paths
    cli.ok("fix", "--all", "--project=shop")
    assert {path: file for path, file in contents(own).items() if path != "log.md"} == before
    assert lost(cli) == {}


def test_a_restored_index_keeps_the_lines_that_came_since(cli, own):
    write(own, {"e.md": native("e"), "MEMORY.md": "- [e](e.md) — new\n- [a](a.md) — reworded\n"})
    cli.ok("fix", "--all", "--project=shop")
    lines = {*INDEX.splitlines(), "- [e](e.md) — new", "- [a](a.md) — reworded"} - {"- [a](a.md) — on a"}
    assert set(text_of(own / "MEMORY.md").splitlines()) == lines


def test_an_ack_accepts_one_loss_and_not_the_next(cli, own, hook):
    (own / "a.md").unlink()
    assert memvet("ack", lost(cli)["a.md"], "--reason=It was wrong", home=cli.home).returncode == 0
    assert (lost(cli), hook("at_start")) == ({}, "")
    write(own, {"a.md": native("a", "Another fact.")})
    hook("after_write")
    (own / "a.md").unlink()
    assert "a.md has vanished" in hook("after_turn")


HARMLESS = {
    "edited": lambda own, cli: write(own, {"a.md": native("a", "Shorter.")}),
    "renamed": lambda own, cli: (own / "a.md").rename(own / "z.md"),
    "archived": lambda own, cli: (write(own, {"archive/a.md": native("a", "Was wrong.")}), (own / "a.md").unlink()),
    "merged": lambda own, cli: (
        write(own, {"b.md": native("b", f"{prose('b')}\n{prose('a')}")}),
        (own / "a.md").unlink(),
    ),
    "reworded": lambda own, cli: write(own, {"MEMORY.md": "".join(f"* [[{name}]]\n" for name in NAMES)}),
    "split": lambda own, cli: write(own, {"MEMORY.md": "[All](MEMORY-all.md)\n", "MEMORY-all.md": INDEX}),
    "retired": lambda own, cli: cli.ok("retire", *NAMES, "--reason=Over", "--project=shop"),
    "moved": lambda own, cli: cli.ok("move", "a", "--scope=shared", "--project=shop"),
}


@pytest.mark.parametrize("change", HARMLESS.values(), ids=HARMLESS)
def test_what_loses_nothing_is_no_loss(cli, own, hook, change):
    change(own, cli)
    assert (hook("after_turn"), lost(cli)) == ("", {})


def test_an_earlier_move_does_not_excuse_a_later_deletion(cli, own):
    for scope in ("shared", "project"):
        cli.ok("move", "a", f"--scope={scope}", "--project=shop")
    (own / "a.md").unlink()
    assert set(lost(cli)) == {"a.md"}


def test_a_person_is_still_told_what_only_a_script_has_seen(own, hook, monkeypatch):
    (own / "a.md").unlink()
    with monkeypatch.context() as scripted:
        scripted.setenv("CLAUDE_CODE_ENTRYPOINT", "sdk-cli")
        assert ["a.md" in hook("after_turn") for _ in range(2)] == [True, False]
    assert "a.md" in hook("after_turn")


def test_no_secret_is_stored_and_only_the_user_can_read_the_rest(cli, own, state):
    texts = {"a.md": native("a", f"Use {TOKEN}."), "b.md": native("b", "password: Zq8rT2mmLx\n\nType Zq8rT2mmLx.")}
    write(own, texts | {"c.md": TOKEN.encode("utf-16"), "d.md": native("d", "The door opens to swordfish.")})
    record(str(state), str(own))
    write(own, {"d.md": native("d", "Ask Kim about the door.")})
    cli.ok("history", "d", "--forget", "--project=shop")
    stored = b"".join(path.read_bytes() for path in state.rglob("*") if path.is_file()).replace(b"\0", b"")
    assert b"Type [redacted]." in stored
    assert not [secret for secret in (TOKEN, "Zq8rT2mmLx", "swordfish") if secret.encode() in stored]
    assert {path.stat().st_mode & 0o077 for path in (state / "versions", *state.glob("versions/*.sqlite"))} == {0}


@pytest.mark.parametrize("noticed_by", ["a session", "the weekly run"])
def test_a_project_that_opts_out_is_erased_and_not_recorded(cli, home, folder, own, state, hook, noticed_by):
    write(home / "Development/shop", {".claude/settings.json": '{"autoMemoryEnabled": false}'})
    if noticed_by == "a session":
        hook("at_start")
    else:
        harness = Harness(str(home), str(home / ".claude"), str(folder), str(state), "test")
        record_all(str(state), [project_of(harness, str(home / "Development/shop"))], str(folder))
    (own / "a.md").unlink()
    assert cli.new("e", f"--memory-dir={own}").status == 0
    assert (hook("after_turn"), hook("after_write"), has_versions(str(state), str(own))) == ("", "", False)


def test_versions_are_bounded_in_number_size_and_age(folder, own, state, monkeypatch):
    def earlier():
        return [each.path for each in list_versions(str(state), str(own)) if not each.is_current]

    (own / "b.md").unlink()
    for number in range(25):
        write(own, {"a.md": native("a", "x" * number + ".")})
        record(str(state), str(own))
    assert earlier() == ["a.md"] * versions.KEPT_VERSIONS + ["b.md"]
    monkeypatch.setattr(versions, "KEPT_BYTES", len(native("b")))
    record(str(state), str(own))
    assert earlier() == ["b.md"]
    shutil.rmtree(own)
    monkeypatch.undo()
    for later in (time.time(), time.time() + (versions.KEPT_DAYS + 1) * 86400):
        assert has_versions(str(state), str(own))
        monkeypatch.setattr(time, "time", lambda now=later: now)
        record_all(str(state), [], str(folder))
    assert not has_versions(str(state), str(own))


def test_history_shows_and_restores_an_edit(cli, own):
    write(own, {"a.md": native("a", "Summed up.")})
    assert "a.md: 1 earlier version" in cli.ok("history", "--project=shop")
    version = cli.ok("history", "a", "--project=shop").splitlines()[-1].split()[1]
    assert cli.ok("history", "a", f"--show={version}", "--project=shop") == native("a")
    assert "has no version 99" in cli("history", "a", "--restore=99", "--project=shop").err
    cli.ok("history", "a", f"--restore={version}", "--project=shop")
    assert text_of(own / "a.md") == native("a")
    assert "a.md: 2 earlier versions" in cli.ok("history", "--project=shop")


def test_a_damaged_record_is_not_verified_and_then_begun_again(cli, own, state):
    for path in state.glob("versions/*.sqlite"):
        path.write_text("damaged " * 100)
    assert result(cli).status == "not-verified"
    record(str(state), str(own))
    write(own, {"a.md": "", "e.md": memory("e")})
    assert set(lost(cli)) == {"a.md"}


def test_switching_branches_is_no_loss_but_a_deletion_on_one_is(cli, own, hook):
    git("init", "-q", cwd=own)
    for branch, path in (("first", "a.md"), ("second", ".")):
        git("checkout", "-qb", branch, cwd=own)
        git("add", path, cwd=own)
        git("commit", "-qm", "Add", cwd=own)
    git("checkout", "-q", "first", cwd=own)
    assert (lost(cli), hook("after_turn")) == ({}, "")
    (own / "a.md").unlink()
    assert "a.md has vanished" in hook("after_turn")
