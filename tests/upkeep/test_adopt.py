import json
import os
import re
import sys
from datetime import datetime

import pytest

from memvet.cli import main
from memvet.store.memory import Memory
from memvet.store.store import load_store
from tests.support.folders import contents, index, memory, write
from tests.support.processes import git
from tests.upkeep.driver import prose
from tests.upkeep.projects import native, project
from tests.upkeep.terminal import converse


def touch(path, day):
    os.utime(path, (moment := datetime.fromisoformat(f"{day}T12:00").timestamp(), moment))


def test_the_preview_changes_nothing(cli, home):
    project(home, "shop", {"a.md": native("a")})
    before = contents(home)
    assert "copy  a.md" in cli.ok("adopt")
    assert "+  repository:" in cli.ok("adopt", "--yes", "--dry-run", "--diff")
    assert contents(home) == before


def test_copies_with_their_origin_and_leaves_the_originals(cli, home, folder):
    source = project(home, "shop", {"a.md": native("a"), "MEMORY.md": "# Shop\n\nOwn notes.\n\n- [A](a.md) — hook\n"})
    touch(source / "a.md", "2026-05-04")
    (source / "a.md").chmod(0o600)
    originals = contents(source)
    cli.ok("adopt", "--yes")

    origin = {"repository": '"~/Development/shop"', "adopted_from": f'"~/{source.relative_to(home)}/a.md"'}
    assert cli.read("a.md") == native("a", created="2026-05-04", **origin)
    copy, original = (folder / "a.md").stat(), (source / "a.md").stat()
    assert (copy.st_mode, copy.st_mtime) == (original.st_mode, original.st_mtime)
    assert cli.read("MEMORY-shop.md") == (source / "MEMORY.md").read_text()
    assert "(project)\n\n- [shop](MEMORY-shop.md) — " in cli.read("MEMORY.md")
    assert cli.read("log.md").endswith("- adopted a.md — from shop\n")
    assert contents(source) == originals
    assert cli.findings() == []


def test_a_later_run_brings_only_what_is_new(cli, home, folder):
    source = project(home, "shop", {"a.md": native("a"), "b.md": native("b"), "MEMORY.md": "- [A](a.md)\n"})
    cli.ok("adopt", "--yes")
    cli.ok("supersede", "a", "b")
    assert cli.ok("adopt", "--yes") == "Nothing to adopt.\n"
    write(source, {"c.md": native("c", "See [a](a.md).")})
    cli.ok("adopt", "--yes")
    assert "See [a](archive/a.md)." in cli.read("c.md")
    assert cli.read("MEMORY-shop.md") == "- [b](b.md) — About b\n- [c](c.md) — About c\n"
    assert cli.findings() == []


def test_created_is_the_earliest_real_evidence(cli, home):
    files = {
        "own.md": native("own", created="2026-12-01"),
        "modified.md": native("modified", modified="2026-02-02T14:51:48.976Z"),
        "session.md": native("session", originSessionId="abc-1", modified="2026-09-09T10:00:00Z"),
        "committed.md": native("committed"),
    }
    source = project(home, "shop", files | {"../abc-1.jsonl": ""})
    touch(source.parent / "abc-1.jsonl", "2026-03-03")
    for step in (["init"], ["add", "committed.md"], ["commit", "-m", "Add"]):
        git(*step, cwd=source, date="2026-04-04")
    cli.ok("adopt", "--yes")
    copies = [Memory.from_text(path, cli.read(path)) for path in files]
    assert [copy.value("created") for copy in copies] == ["2026-12-01", "2026-02-02", "2026-03-03", "2026-04-04"]
    assert not any("verified_at" in copy.text for copy in copies)


def test_clashes_are_settled_and_every_link_keeps_its_meaning(cli, home, folder):
    cli.seed(feedback_style=memory("Style"), home=memory("home", "See [[style]]."))
    links = "[[feedback_tests]], [[Test rules]], [[tests]], [t](./feedback_tests.md#x), `feedback_tests.md`"
    for name in ("api", "web"):
        files = {
            "feedback_tests.md": native("test-rules", prose(name)),
            "style.md": native("style", f"{prose(name, 3)} {prose(name * 2)} {links}", related="[feedback_tests]"),
            "MEMORY.md": "- [feedback_tests.md](feedback_tests.md) — hook\n* `style.md`: hook\n",
        }
        project(home, name, files)
    cli.ok("adopt", "--yes")

    store = load_store(folder)
    for source, meant in [("style.md", "feedback_tests.md"), ("style_web.md", "feedback_tests_web.md")]:
        copy = store.by_path[source]
        names = [link.target for link in copy.markup.links] + copy.names("related") + [copy.markup.code[0].text]
        assert [store.resolve(name, source).path for name in names] == [meant] * 6
    assert (
        cli.read("MEMORY-web.md") == "- [feedback_tests_web.md](feedback_tests_web.md) — hook\n* `style_web.md`: hook\n"
    )
    assert cli.read("home.md") == memory("home", "See [[feedback_style]].")
    assert cli.findings() == []


def test_the_same_preference_in_two_projects_is_kept_once(cli, home, folder):
    project(home, "api", {"a.md": native("a")})
    project(home, "web", {"twin.md": native("a"), "a.md": native("b", "See [it](twin.md), not a.md.")})
    assert "skip  twin.md says the same as a.md" in cli.ok("adopt", "--yes")
    assert "See [it](a.md), not a_web.md." in cli.read("a_web.md")
    assert cli.findings() == []
    assert cli.ok("adopt") == "Nothing to adopt.\n"


def test_every_form_of_file_is_adopted_with_all_its_lines(cli, home, folder):
    files = {
        "flat.md": memory("flat", created=None).encode(),
        "colon.md": memory("colon", description="Decision: X over Y", created=None).encode(),
        "windows é.md": b"\xef\xbb\xbf" + native("windows").replace("\n", "\r\n").rstrip().encode(),
        "latin.md": native("latin", "caf\xe9").encode("latin-1"),
        "project_bare.md": b"# Bare notes\n\nNo frontmatter.\n",
        "topic/deep.md": native("deep", "See [flat](../flat.md) and [the plan](plan.pdf).").encode(),
    }
    source = project(home, "shop", files | {"topic/plan.pdf": b"%PDF", "MEMORY.md": "- [B](project_bare.md) — hook\n"})
    cli.ok("adopt", "--yes")

    assert f"[flat](../flat.md) and [the plan]({source}/topic/plan.pdf)" in cli.read("topic/deep.md")
    for path, original in list(files.items())[:-1]:
        lines = iter((folder / path).read_bytes().splitlines(keepends=True))
        assert all(line in lines for line in original.splitlines(keepends=True)), path
        assert "adopted_from" in cli.read(path)
    assert "\n" not in cli.read("windows é.md").replace("\r\n", "")
    assert cli.read("project_bare.md").startswith("---\nname: Bare notes\ndescription: hook\ntype: project\n")
    found = {(finding.rule, finding.path) for finding in cli.findings() if finding.rule != "stale-project"}
    assert found == {("frontmatter", "colon.md"), ("unreadable-file", "latin.md")}


def test_a_secret_stays_behind_until_forced(cli, home, folder):
    token = "ghp_" + "a1B2" * 9
    project(home, "shop", {"a.md": native("a"), "key.md": native("key", token), "MEMORY.md": "- [K](key.md)\n"})
    done = cli("adopt", "--yes", "--diff")
    assert (done.status, token in done.out) == (1, False)
    assert "hold  key.md holds what looks like a GitHub token" in done.out
    assert not (folder / "key.md").exists()
    cli.ok("adopt", "--yes", "--force")
    assert (token in cli.read("key.md"), cli.read("MEMORY-shop.md").count("key.md")) == (True, 1)


@pytest.mark.parametrize("room", [0, 6])
def test_the_index_stays_within_the_load_limit(cli, home, folder, room):
    cli.seed(*(f"m{number}" for number in range(200 - index().count("\n") - room)))
    for name in ("one", "two", "three", "four"):
        project(home, name, {f"{name}{number}.md": native(f"{name}{number}") for number in range(60)})
    assert "Adopted 240 memories" in cli.ok("adopt", "--yes")
    assert cli.findings() == []


def test_projects_are_chosen_by_name_or_folder(cli, home, folder):
    for name in ("api", "web", "moved"):
        project(home, name, {f"{name}.md": native(name)})
    (home / "Development/moved").rmdir()
    assert "api, moved, web" in cli("adopt", "shop").err
    cli.ok("adopt", "--yes", "moved", home / "Development/web")
    assert "repository: moved\n" in cli.read("moved.md")
    assert [(folder / name).exists() for name in ("api.md", "web.md")] == [False, True]


def test_an_original_that_changed_after_the_preview_is_left_alone(cli, home, folder):
    source = project(home, "shop", {"a.md": native("a")})
    options = re.search("add: (.*)", cli.ok("adopt"))[1].split()
    write(source, {"a.md": native("a", "Edited since.")})
    assert "changed after the preview" in cli("adopt", *options).err
    assert not (folder / "a.md").exists()
    cli.ok("adopt", *re.search("add: (.*)", cli.ok("adopt"))[1].split())


@pytest.mark.parametrize(("answer", "edit", "status"), [("", False, 0), ("y", False, 0), ("y", True, 2)])
def test_on_a_terminal_it_asks(home, folder, answer, edit, status):
    source = project(home, "shop", {"a.md": native("a")})
    edits = {"a.md": native("a", "Edited since.")} if edit else {}
    assert (
        converse("adopt", home=home, question="[y/N]", answers=[answer], meanwhile=lambda: write(source, edits))
        == status
    )
    assert (folder / "a.md").exists() == (answer == "y" and not edit)


def test_projects_that_share_a_folder_are_adopted_once(cli, home):
    shared = project(home, "api", {"a.md": native("a", type="project", created=cli.today)})
    (link := project(home, "web", {})).parent.mkdir()
    link.symlink_to(shared)
    assert "Adopted 1 memory" in cli.ok("adopt", "--yes")
    assert cli.findings() == []


def test_a_damaged_ledger_is_not_taken_for_an_empty_one(cli, home, folder):
    project(home, "shop", {"a.md": native("a")})
    write(folder, {"memvet-adopted.json": "<<<<<<< HEAD\n"})
    assert "is damaged" in cli("adopt", "--yes").err


def found(cli, query):
    return [result["path"] for result in json.loads(cli.ok("search", "--format=json", query))["results"]]


def test_a_later_edit_is_searched_and_then_updates_the_copy(cli, home):
    source = project(home, "shop", {"a.md": native("a"), "b.md": native("b"), "MEMORY.md": "- [A](a.md)\n"})
    touch(source / "a.md", "2026-05-04")
    cli.ok("adopt", "--yes")
    touch(source / "b.md", "2026-06-06")
    assert cli.ok("adopt") == "Nothing to adopt.\n"
    for word in ("zebra", "walrus"):
        write(source, {"a.md": native("a", f"Now a {word}."), "MEMORY.md": f"- [A](a.md) — {word}\n"})
        assert found(cli, word) == [f"{source}/a.md"]
        assert "copy  a.md again" in cli.ok("adopt", "--yes")
        assert found(cli, word) == ["a.md"]
        assert cli.read("MEMORY-shop.md") == f"- [A](a.md) — {word}\n- [b](b.md) — About b\n"
    assert "created: 2026-05-04" in cli.read("a.md")
    assert (cli.ok("adopt"), cli.findings()) == ("Nothing to adopt.\n", [])


@pytest.mark.parametrize("fate", ["edited", "superseded", "shared"])
def test_a_later_edit_never_overwrites_a_copy_with_a_life_of_its_own(cli, home, folder, fate):
    source = project(home, "shop", {"a.md": native("a"), "b.md": native("b")})
    project(home, "web", {"twin.md": native("a")} if fate == "shared" else {})
    cli.ok("adopt", "--yes")
    if fate == "edited":
        write(folder, {"a.md": cli.read("a.md") + "Learnt since.\n"})
    if fate == "superseded":
        cli.ok("supersede", "a", "b")
    copy = "archive/a.md" if fate == "superseded" else "a.md"
    before = cli.read(copy)
    write(source, {"a.md": native("a", "Now a zebra.")})
    assert "copy  a.md as a_shop.md, beside a.md" in cli.ok("adopt", "--yes")
    assert (cli.read(copy), found(cli, "zebra")) == (before, ["a_shop.md"])
    assert (cli.ok("adopt"), cli.findings()) == ("Nothing to adopt.\n", [])


def test_what_stays_behind_is_named_and_links_lead_to_it(cli, home):
    cli.seed("key")
    left = {"log.md": "Deploys.", "notes.txt": "More.", "key.md": native("key", "ghp_" + "a1B2" * 9)}
    source = project(home, "shop", left | {"a.md": native("a", "[deploys](log.md), [key](key.md)")})
    assert re.findall(r"stay  (\S+)", cli("adopt", "--yes").out) == ["log.md", "notes.txt"]
    assert f"[deploys]({source}/log.md), [key]({source}/key.md)" in cli.read("a.md")


def test_a_project_folder_that_now_leads_to_the_harness_has_nothing_to_adopt(cli, home, folder):
    source = project(home, "shop", {"a.md": native("a")})
    cli.ok("adopt", "--yes")
    source.rename(home / "old")
    source.symlink_to(folder)
    touch(folder / "a.md", "2026-05-04")
    assert cli.ok("adopt") == "Nothing to adopt.\n"


def test_nothing_is_merged_into_a_copy_that_is_about_to_change(cli, home):
    source = project(home, "shop", {"a.md": native("a")})
    cli.ok("adopt", "--yes")
    write(source, {"a.md": native("a", "Now a zebra.")})
    project(home, "api", {"twin.md": native("a")})
    cli.ok("adopt", "--yes")
    assert (prose("a") in cli.read("twin.md"), "zebra" in cli.read("a.md")) == (True, True)


def test_a_long_run_counts_its_files_on_a_terminal_only(cli, home, capsys, monkeypatch):
    project(home, "shop", {f"m{number}.md": native(f"m{number}") for number in range(200)})
    assert cli("adopt").err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(["adopt", "--yes", f"--home={home}"])
    shown = capsys.readouterr().err
    assert ("copying shop: 200 of 200" in shown, "writing: 200" in shown, shown.endswith("\r\x1b[K")) == (True,) * 3
