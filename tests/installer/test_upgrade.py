import json
import os
import shutil
import signal
import sys
from itertools import count

import pytest

from tests.edit.driver import prose
from tests.edit.faults import kill, run_with_fault
from tests.edit.projects import failures, folder_of, native, project, text_of
from tests.installer.pooled import OldHome, unpack_release
from tests.installer.test_interruptions import KILL
from tests.support.components import old_python
from tests.support.folders import contents, memory, write
from tests.support.installs import OPTIONS, SCRIPT, after, install, record_of, settings_of, uninstall
from tests.support.processes import run

SEEDS = {"feedback_elixir_phoenix_conventions.md", "feedback_low_dependency_functional.md"}
EDIT = "Learnt since.\n"


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    return unpack_release(tmp_path_factory.mktemp("release"))


@pytest.fixture
def old(release, home):
    return OldHome(release, home)


def listed(**texts):
    index = "".join(f"- [{stem.title()}]({stem}.md) — hook\n" for stem in texts)
    return {f"{stem}.md": text for stem, text in texts.items()} | {"MEMORY.md": index}


def append(path, text=EDIT):
    path.write_text(path.read_text() + text)


def new(name, *options):
    return [
        "new",
        "--type=reference",
        f"--name={name}",
        f"--description=About {name}",
        f"--body={prose(name)}",
        *options,
    ]


def memories_in(folder):
    return {name for name in contents(folder) if name.endswith(".md") and "_templates" not in name} - SEEDS - {"log.md"}


def finish(old, *clean):
    """Upgrade, and see that a second run has nothing to do and that some folders have no error or warning."""
    told = old.upgrade()
    upgraded = contents(old.home)
    assert (old.upgrade(), contents(old.home)) == ("", upgraded)
    assert [failures(old.home, folder) for folder in clean] == [[]] * len(clean)
    return told


@pytest.mark.parametrize("ledger", ["whole", "damaged"])
def test_untouched_copies_are_dropped_and_no_project_gains_a_byte(old, home, ledger):
    linking = native("b", "[[Tests]], [t](./tests.md#x), `tests.md`, [p](p.png), [[nowhere]]", related="[tests.md]")
    files = {"bare.md": "# Bare\n\nNo frontmatter.\n", "p.png": b"\0", "unlisted.md": native("unlisted")}
    folders = [project(home, name, listed(tests=native("Tests", prose(name)))) for name in ("api", "my-web")]
    write(folders[1], listed(tests=native("Tests", prose(1)), b=linking) | files)
    folders.append(project(home, "no-index", {"a.md": native("a")}))
    before = [contents(folder) for folder in folders]
    old.pool()
    write(old.shared, {"memvet-adopted.json": "<<<<<<<"} if ledger == "damaged" else {})
    assert "my-web: 4 memories (4 already there)" in finish(old, old.shared)
    assert [contents(folder) for folder in folders] == before
    assert (memories_in(old.shared), "MEMORY-" in text_of(old.shared / "MEMORY.md")) == ({"MEMORY.md"}, False)
    assert not (old.shared / "memvet-adopted.json").exists()


def test_an_original_takes_the_edits_to_its_copy_with_its_own_name_and_links(old, home):
    project(home, "api", listed(a=native("theirs"), b=native("also theirs"), db=native("db")))
    colon = memory("colon", prose(3), description="Rule: unquoted", created=None)
    a = native("a", "[[b]], [b](./b.md#x), `b.md`, [p](p.png)\n\n[[db]]", related="[b.md]")
    web = project(home, "web", listed(a=a, b=native("b"), colon=colon) | {"p.png": b"\0"})
    index = text_of(web / "MEMORY.md")
    old.pool(["fix", "--all"])
    append(old.shared / "a_web.md")
    append(old.shared / "MEMORY-web.md", "\nWe ship on Fridays.\n")
    assert "web: 3 memories (2 updated, 1 already there)" in finish(old, old.shared)
    assert text_of(web / "a.md") == a + EDIT
    assert text_of(web / "colon.md") == colon.replace("Rule: unquoted", '"Rule: unquoted"')
    assert text_of(web / "MEMORY.md") == f"{index}\nWe ship on Fridays.\n"
    assert "updated colon.md — quoted its description (logged" in text_of(web / "log.md")


def test_when_both_have_changed_both_are_kept(old, home):
    shop = project(home, "shop", listed(a=native("a")))
    old.pool()
    append(old.shared / "a.md")
    append(old.shared / "MEMORY-shop.md", "- From the pool.\n")
    write(shop, {"a.md": native("a", "Now a zebra.")})
    append(shop / "MEMORY.md", "- From the project.\n")
    assert "Both a.md and its copy have changed, so both are kept. The copy is now a_2.md." in finish(old, shop)
    assert (text_of(shop / "a.md"), text_of(shop / "a_2.md")) == (native("a", "Now a zebra."), native("a") + EDIT)
    lines = ["- [A](a.md) — hook", "- From the project.", "- [A](a_2.md) — hook", "- From the pool."]
    assert text_of(shop / "MEMORY.md").splitlines() == lines


def test_a_copy_goes_back_when_its_original_has_been_deleted(old, home):
    shop, gone = (project(home, name, listed(a=native(name), b=native(name * 2))) for name in ("shop", "gone"))
    old.pool()
    (shop / "a.md").unlink()
    write(shop, {"MEMORY.md": "- [B](b.md) — hook\n"})
    shutil.rmtree(gone.parent)
    finish(old, old.shared, shop, gone)
    assert text_of(shop / "MEMORY.md") == "- [B](b.md) — hook\n- [A](a.md) — hook\n"
    assert memories_in(shop) == memories_in(gone) == {"MEMORY.md", "a.md", "b.md"}
    assert ("repository" in text_of(shop / "a.md"), prose("shop") in text_of(shop / "a.md")) == (False, True)


def test_a_superseded_copy_archives_its_original_and_brings_its_successor(old, home):
    shop = project(home, "shop", listed(a=native("a"), b=native("b", "See [a](a.md).")))
    old.pool(new("next", "--updates=a.md"), new("last", "--updates=reference_next.md"))
    finish(old, old.shared, shop)
    assert text_of(shop / "archive/a.md") == native("a", superseded_by="reference_next.md")
    assert text_of(shop / "b.md") == native("b", "See [a](archive/a.md).")
    assert text_of(shop / "MEMORY.md") == "- [last](reference_last.md) — About last\n- [B](b.md) — hook\n"
    assert "- superseded a.md → reference_next.md (logged" in text_of(shop / "log.md")
    assert ((shop / "a.md").exists(), memories_in(old.shared)) == (False, {"MEMORY.md"})


def test_a_copy_that_stood_for_two_projects_goes_back_to_each(old, home):
    api = project(home, "api", listed(a=native("a"), b=native("api")))
    web = project(home, "web", listed(twin=native("twin", prose("a")), b=native("web")))
    old.pool(["supersede", "b_web.md", "b.md"])
    append(old.shared / "a.md")
    finish(old, old.shared, api, web)
    assert text_of(api / "a.md") == native("a") + EDIT
    assert text_of(web / "twin.md") == native("twin", prose("a")) + EDIT
    assert (text_of(api / "b.md"), (api / "archive").exists()) == (native("api"), False)
    assert memories_in(web) == {"MEMORY.md", "twin.md", "b_2.md", "archive/b.md"}


def test_a_memory_leaves_only_when_its_project_is_known(old, home):
    shop = project(home, "shop", listed(a=native("a")) | {"../s1.jsonl": ""})
    fresh = project(home, "fresh", {})
    write(folder_of(home, home), listed(at_home=native("at_home")) | {"../s2.jsonl": ""})
    old.pool(new("listed"), new("general", "--related=reference_listed.md"))
    keys = {
        "keyed": {"repository": "~/Development/fresh", "body": "See [general](reference_general.md)."},
        "foreign": {"repository": "~/Elsewhere/unknown"},
        "session": {"originSessionId": "s1"},
        "person": {"originSessionId": "s1", "type": "user"},
        "homely": {"originSessionId": "s2"},
    }
    for name, values in keys.items():
        write(old.shared, {f"{name}.md": memory(name, **{"body": prose(name)} | values)})
        append(old.shared / "MEMORY.md", f"- [{name}]({name}.md) — own words\n")
    append(old.shared / "MEMORY-shop.md", "- [Listed](reference_listed.md)\n")
    finish(old, old.shared, shop, fresh)
    assert memories_in(shop) == {"MEMORY.md", "a.md", "reference_listed.md", "session.md"}
    assert text_of(fresh / "MEMORY.md").endswith("- [keyed](keyed.md) — own words\n")
    assert f"[general]({old.shared}/reference_general.md)" in text_of(fresh / "keyed.md")
    assert f"{shop}/reference_listed.md" in text_of(old.shared / "reference_general.md")
    staying = {"at_home.md", "foreign.md", "homely.md", "person.md", "reference_general.md"}
    assert memories_in(old.shared) == {"MEMORY.md", "MEMORY-home.md", *staying}


def test_edits_go_back_to_a_stranded_or_opted_out_folder_too(old, home):
    folders = {name: project(home, name, listed(**{name: native(name)})) for name in ("moved", "private")}
    old.pool()
    shutil.rmtree(home / "Development/moved")
    write(home, {"Development/private/.claude/settings.json": '{"autoMemoryEnabled": false}'})
    for name in folders:
        append(old.shared / f"{name}.md")
    finish(old)
    assert [text_of(each / f"{name}.md") for name, each in folders.items()] == [native(name) + EDIT for name in folders]


def test_acks_go_with_their_files(old, home):
    api, web = (project(home, name, listed(a=native(name, f"{prose(name)} [[nowhere]]"))) for name in ("api", "web"))
    old.pool(["ack", "--all", "--reason=Known"])
    finish(old, old.shared, api, web)
    acks = [json.loads(line) for line in text_of(web / "memvet-acks.jsonl").splitlines()]
    assert {(ack["path"], ack["reason"]) for ack in acks} == {("a.md", "Known")}
    assert "a_web.md" not in str(contents(old.shared).get("memvet-acks.jsonl"))


@pytest.fixture
def busy(old, home):
    """A home in which each kind of change has been made. Returns a project's folder."""
    project(home, "api", listed(a=native("api")))
    web = project(home, "web", listed(a=native("a"), b=native("b", "See [a](a.md), [[nowhere]]."), c=native("c")))
    old.pool(new("next", "--updates=a_web.md"), ["ack", "--all", "--reason=Known"])
    for path in (old.shared / "a.md", old.shared / "c.md"):
        append(path)
    write(web, {"c.md": native("c", "Now a zebra.")})
    return web


def test_every_file_is_backed_up_before_it_changes(old, home, busy):
    earlier = old.backups / busy.relative_to(home) / "a.md"
    write(earlier.parent, {"a.md": "An earlier backup."})
    before = contents(home)
    finish(old)
    after, saved = contents(home), contents(old.backups)
    changed = [name for name, (_, data) in before.items() if data is not None and after.get(name) != before[name]]
    assert len(changed) > 10
    assert [name for name in changed if before[name] not in (saved.get(name), saved.get(f"{name}.2"))] == []
    assert (text_of(earlier), old.backups.stat().st_mode & 0o777) == ("An earlier backup.", 0o700)


def test_a_kill_at_any_step_is_finished_by_the_next_run(old, home, busy, tmp_path):
    folders = home / ".claude/projects"
    start = shutil.copytree(folders, tmp_path / "start")
    old.upgrade()
    finished = contents(folders)
    for step in count():
        shutil.rmtree(folders)
        shutil.copytree(start, folders)
        status = run_with_fault(lambda: old.upgrade() and 0, kill, step)
        if status is None:
            break
        assert status == -signal.SIGKILL
        old.upgrade()
        assert contents(folders) == finished, step
    assert step > 50


def test_installing_over_the_release_upgrades_it(old, home, busy):
    before = contents(home)
    assert "updated: archive/a_web.md as archive/a.md" in install(home, "--dry-run")
    assert contents(home) == before
    assert "both are kept" in install(home)
    assert ("autoMemoryDirectory" in settings_of(home), record_of(home)["format"]) == (False, 2)
    assert ((busy / "reference_next.md").exists(), memories_in(old.shared)) == (True, {"MEMORY.md"})
    upgraded = contents(home)
    install(home)
    assert contents(home) == upgraded


@pytest.mark.integration
def test_the_moves_are_previewed_when_the_releases_python_cannot_run_this_code(home, busy):
    record = record_of(home) | {"python": str(old_python("3.9"))}
    write(home, {".claude/memvet/install.json": json.dumps(record)})
    before = contents(home / ".claude")
    done = run(old_python("3.9"), SCRIPT, "--dry-run", home=home, env={"PATH": f"{sys.base_prefix}/bin:{os.defpath}"})
    assert "updated: archive/a_web.md as archive/a.md" in done.stdout, done.stderr
    assert contents(home / ".claude") == before


def test_uninstalling_the_release_leaves_each_project_its_memory(home, busy):
    uninstall(home)
    assert memories_in(busy) == {"MEMORY.md", "archive/a.md", "b.md", "c.md", "c_2.md", "reference_next.md"}


def test_an_installer_that_is_killed_during_the_upgrade_is_finished_by_the_next(home, busy):
    """The steps before the record takes its new format are the ones that an upgrade adds."""
    start = shutil.copytree(home, home.with_name("start"), symlinks=True)
    install(home)
    expected = (contents(home / ".claude/projects"), settings_of(home))
    for step in count():
        shutil.rmtree(home)
        shutil.copytree(start, home, symlinks=True)
        killed = after(KILL.format(step=step), "install", *OPTIONS, home=home)
        assert killed.returncode == -signal.SIGKILL
        is_past = record_of(home)["format"] == 2
        install(home)
        assert (contents(home / ".claude/projects"), settings_of(home)) == expected
        if is_past:
            break


def test_the_two_changes_to_the_settings_are_shown_as_one_file_with_both_diffs(old, home):
    old.pool()
    shown = install(home, "--diff")
    [row] = [line for line in shown.splitlines() if line.startswith("update  ~/.claude/settings.json")]
    assert row.startswith("update  ~/.claude/settings.json (adds ")
    assert ('-  "autoMemoryDirectory"' in shown, '+    "UserPromptSubmit"' in shown) == (True, True)
