import argparse
import json

import pytest

from memvet.commands.move import rehome
from memvet.commands.scopes import Scopes
from memvet.errors import Refused
from memvet.host.places import Where, find_places, named_project
from tests.edit.driver import prose
from tests.edit.projects import failures, native, project, text_of
from tests.support.folders import TODAY, contents, index, memory, write
from tests.support.linting import TOKEN


@pytest.fixture
def own(home, folder):
    return project(home, "shop", {"own.md": native("own"), "MEMORY.md": "- [Own](own.md) — hook\n"})


def move(cli, file, scope):
    return cli("move", file, f"--scope={scope}", "--project=shop")


def test_the_file_and_its_line_go_word_for_word(cli, home, folder, own):
    cli.seed("a", "b")
    entry = "- [My title](a.md) — my hook\n  that goes on\n  - and has a detail\n"
    write(folder, {"MEMORY.md": cli.read("MEMORY.md").replace("- [a.md](a.md) — hook\n", entry)})
    text, time = cli.read("a.md"), (folder / "a.md").stat().st_mtime_ns
    assert move(cli, "a", "project") == (0, "moved a.md to shop\n", "")
    assert (text_of(own / "a.md"), (own / "a.md").stat().st_mtime_ns) == (text, time)
    assert text_of(own / "MEMORY.md") == f"- [Own](own.md) — hook\n{entry}"
    assert (cli.read("MEMORY.md"), (folder / "a.md").exists()) == (index(reference=["b.md"]), False)
    assert failures(home, folder) == failures(home, own) == []

    before = contents(home)
    assert move(cli, "a", "project") == (0, "a.md is already in shop\n", "")
    assert contents(home) == before


def test_references_cross_as_full_paths_and_come_back(cli, home, folder, own):
    code = "`[b](b.md)`, b.md\n\n```\n[b]: b.md\n```"
    a = memory("a", f"[b](b.md#top), [[b]], [again][b], ![p](p.png), {code}\n\n[b]: b.md", related="[b.md]")
    cli.seed(a=a, b=memory("b", "[a](a.md), [[a|alias]]", extends="a.md"))
    write(folder, {"p.png": b"\0"})
    texts = cli.read("a.md"), cli.read("b.md")
    move(cli, "a.md", "project")
    moved = text_of(own / "a.md")
    assert f"[b]({folder}/b.md#top), [[{folder}/b]], [again][b], ![p]({folder}/p.png), {code}" in moved
    assert (moved.endswith(f"[b]: {folder}/b.md\n"), f'related: ["{folder}/b.md"]' in moved) == (True, True)
    assert cli.read("b.md") == memory("b", f"[a]({own}/a.md), [[{own}/a|alias]]", extends=f'"{own}/a.md"')
    assert failures(home, folder) == failures(home, own) == []
    move(cli, "a.md", "shared")
    assert (cli.read("a.md"), cli.read("b.md")) == texts


def test_a_clash_gets_a_number_and_nothing_is_overwritten(cli, home, folder, own):
    cli.seed("own", b=memory("b", "See [it](own.md)."))
    assert move(cli, "own.md", "project").out == "moved own.md to shop, as own_2.md\n"
    assert (text_of(own / "own.md"), prose("own") in text_of(own / "own_2.md")) == (native("own"), True)
    assert text_of(own / "MEMORY.md").endswith("- [own_2.md](own_2.md) — hook\n")
    assert f"[it]({own}/own_2.md)" in cli.read("b.md")


def test_a_namesake_that_links_elsewhere_is_another_memory(cli, own):
    cli.seed(a=memory("a", "See [the guide](docs/new.md)."))
    write(own, {"a.md": memory("a", "See [the guide](docs/old.md).")})
    move(cli, "a", "project")
    assert "docs/new.md" in text_of(own / "a_2.md")


def test_a_project_may_name_a_shared_memory_but_not_the_other_way_round(cli, home, folder, own):
    cli.seed(style=memory("style", "See [[own]]."))
    write(own, {"own.md": native("own", "See [[style]].")})
    assert failures(home, folder) == [("broken-link", "style.md")]
    assert failures(home, own) == []


def test_predecessors_acks_and_log_entries_go_along(cli, home, folder, own):
    cli.seed("old", "other", own=memory("fresh", f"{prose(1)} [[nowhere]]"))
    cli.today = "2027-02-01"
    cli.ok("supersede", "old", "own")
    cli.ok("ack", "--all", "--select=broken-link", "--reason=Known", f"--memory-dir={folder}")
    cli.today, log = TODAY, cli.read("log.md")
    assert "Move that one" in move(cli, "old", "project").err
    move(cli, "own", "project")

    assert "superseded_by: own_2.md" in text_of(own / "archive/old.md")
    assert failures(home, folder) == failures(home, own) == []
    assert json.loads(text_of(own / "memvet-acks.jsonl"))["path"] == "own_2.md"
    assert not (folder / "memvet-acks.jsonl").exists()
    assert "- superseded old.md → own_2.md (logged 2027-02-01)\n" in text_of(own / "log.md")
    assert cli.read("log.md").startswith(f"{log}\n## {TODAY}\n\n- moved own.md — to shop, as own_2.md\n")


def test_a_log_entry_does_not_come_back_to_the_log_that_has_it(cli, folder, own):
    cli.new("a")
    for scope in ("project", "shared", "project"):
        assert move(cli, "reference_a", scope).status == 0
    assert [text_of(each / "log.md").count("added reference_a.md") for each in (folder, own)] == [1, 1]


def test_a_line_that_lists_another_memory_too_stays(cli, home, folder, own):
    cli.seed("a", "b")
    write(folder, {"MEMORY.md": "- [[a]] and [B](b.md)\n"})
    move(cli, "a", "project")
    assert cli.read("MEMORY.md") == f"- [a]({own}/a.md) and [B](b.md)\n"
    assert failures(home, folder) == failures(home, own) == []


def test_a_first_memory_makes_the_folder_and_a_refusal_does_not(cli, home):
    cli.seed("a", theirs=memory("theirs", repository="~/Development/api"))
    own, _ = project(home, "shop", {}), project(home, "api", {})
    assert ("not shop" in move(cli, "theirs", "project").err, move(cli, "lost", "project").status) == (True, 2)
    assert not own.exists()
    assert (move(cli, "a", "project").status, failures(home, own)) == (0, [])


def test_the_repository_key_goes_when_a_memory_becomes_shared(cli, own):
    write(own, {"a.md": memory("a", repository="~/Development/shop")})
    move(cli, "a", "shared")
    assert (cli.read("a.md"), cli.findings()) == (memory("a"), [])


def test_in_one_folder_for_everything_only_the_key_moves(cli, home, folder, own):
    write(home, {".claude/settings.json": json.dumps({"autoMemoryDirectory": str(folder)})})
    cli.seed("a", theirs=memory("theirs", repository="api"))
    text = cli.read("a.md")
    assert [move(cli, "a", "project").out for _ in "12"] == ["moved a.md to shop\n", "a.md is already in shop\n"]
    assert 'repository: "~/Development/shop"\n' in cli.read("a.md")
    assert (move(cli, "a", "shared").status, cli.read("a.md")) == (0, text)
    assert move(cli, "theirs", "shared").status == 2


def test_an_opted_out_project_is_refused(cli, home, own):
    write(home, {"Development/shop/.claude/settings.json": '{"autoMemoryEnabled": false}'})
    before = contents(home)
    assert "turns auto memory off" in move(cli, "own", "shared").err
    assert contents(home) == before


def test_the_agent_follows_no_symlink_out_of_the_folder(cli, home, folder, own):
    write(home, {"private.md": memory("private")})
    (folder / "a.md").symlink_to(home / "private.md")
    places, before = find_places(Where(str(home))), contents(home)
    with pytest.raises(Refused, match="leads out"):
        rehome(argparse.Namespace(file="a.md", scope="project"), Scopes(places, named_project("shop", places)))
    assert contents(home) == before


def test_a_secret_is_not_taken_to_the_other_scope(cli, home, own):
    write(own, {"own.md": native("own", f"Use {TOKEN}")})
    before = contents(home)
    assert "GitHub token" in cli("move", "own.md", "--scope=shared", "--project=shop").err
    assert contents(home) == before
