"""`confirm` and `retire`, and how a full index makes room."""

from datetime import date, timedelta

import pytest

from memvet.edit.plan import Folder, Plan
from memvet.edit.room import relieve_index
from memvet.edit.transaction import commit
from memvet.errors import Refused
from memvet.memory.index import loaded_text
from memvet.memory.store import load_store
from tests.edit.driver import prose
from tests.edit.projects import failures, native, project
from tests.support.folders import TODAY, contents, memory, write
from tests.support.linting import TOKEN


def test_confirm_restarts_the_clock_of_many_memories(cli, folder):
    old = {"type": "project", "event_date": "2026-01-01"}
    cli.seed(a=memory("a", **old), b=memory("b", "B.", **old, verified_at="2026-02-01  # by Kim"))
    assert len(cli.findings()) == 2
    assert cli.ok("confirm", "a", "b.md", "a.md") == "confirmed a.md\nconfirmed b.md\n"
    assert cli.read("b.md") == memory("b", "B.", **old, verified_at=f"{TODAY}  # by Kim")
    assert cli.read("log.md").count("— confirmed") == 2
    assert cli.findings() == []
    before = contents(folder)
    cli.ok("confirm", "a")
    assert contents(folder) == before


def test_retire_archives_for_good_and_keeps_every_word_and_link(cli, folder):
    cli.seed("a", "b", c=memory("c", "See [a](a.md)."))
    write(folder, {"MEMORY.md": "- [A](a.md) — was on port 81\n- [c](c.md)\n\nBegin with [b](b.md).\n"})
    cli.ok("retire", "a", "b", "--reason=Shut down: no users")
    keys = {"archived_at": TODAY, "retired_because": '"Shut down: no users"'}
    assert cli.read("archive/b.md") == memory("b", prose("b"), **keys)
    assert "was on port 81" in cli.read("archive/a.md")
    assert cli.read("MEMORY.md") == "- [c](c.md)\n\nBegin with [b](archive/b.md).\n"
    assert "See [a](archive/a.md)." in cli.read("c.md")
    assert "- archived a.md — Shut down: no users\n" in cli.read("log.md")
    assert "already archived" in cli.ok("retire", "a", "--reason=Again")
    cli.today = "2030-01-01"
    assert cli.findings() == []


@pytest.mark.parametrize("command", [["confirm"], ["retire", "--reason=Over"]])
def test_one_command_serves_both_scopes_or_neither(cli, home, command):
    cli.seed("everywhere")
    own = project(home, "shop", {"here.md": native("here"), "MEMORY.md": "- [here](here.md)\n"})
    before = contents(home)
    assert cli(*command, "everywhere", "here", "nowhere", "--project=shop").status == 2
    assert contents(home) == before
    lines = cli.ok(*command, "here", "everywhere", "--project=shop").splitlines()
    assert [line.split()[-1] for line in lines] == ["(shop)", "(shared)"]
    assert (failures(home, own), cli.findings()) == ([], [])


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["confirm", "b", "a"], "superseded or archived"),
        (["retire", "b", "--reason= "], "empty"),
        (["retire", "b", f"--reason=Leaked {TOKEN}"], "GitHub token"),
    ],
)
def test_refusals_change_nothing(cli, folder, command, cause):
    cli.seed("a", "b")
    cli.ok("supersede", "a", "b")
    before = contents(folder)
    assert cause in cli(*command).err
    assert contents(folder) == before


def fill(folder, types, hook="hook"):
    """One listed memory for each type, the last being the oldest."""
    days = (date.fromisoformat(TODAY) - timedelta(age) for age in range(1, len(types) + 1))
    files = {f"m{n}.md": memory(f"m{n}", prose(n), type, created=next(days)) for n, type in enumerate(types)}
    write(folder, files | {"MEMORY.md": "".join(f"- [{path}]({path}) — {hook}\n" for path in files)})


def unloaded(folder):
    store = load_store(folder)
    text, is_cut = loaded_text(store.index.root)
    assert not is_cut
    assert {each.path for each in store.live} <= store.index.listed
    return {each.stem for each in store.live if f"({each.path})" not in text}


@pytest.mark.parametrize(("count", "hook"), [(200, "hook"), (90, "long " * 50)], ids=["lines", "characters"])
def test_the_oldest_references_make_room_for_a_correction(cli, folder, count, hook):
    fill(folder, ["reference"] * (count - 2) + ["feedback", "user"], hook)
    cli.ok("confirm", f"m{count - 3}")
    assert "oldest entries have moved" in cli.new("no mocks", type="feedback").out
    moved = unloaded(folder)
    assert 0 < len(moved) < 12
    assert moved == {f"m{count - 4 - back}" for back in range(len(moved))}
    assert cli.read("MEMORY-more.md").count(hook) == len(moved)


def test_among_equals_an_entry_that_others_link_to_stays(cli, folder):
    fill(folder, ["reference"] * 200)
    write(folder, {f"m{n}.md": memory(f"m{n}", f"{prose(n)} [[m0]]", created="2027-01-01") for n in range(200)})
    cli.new("newest")
    assert "m1" in unloaded(folder)
    assert not {"m0", "reference_newest"} & unloaded(folder)


def test_corrections_never_give_way_and_the_writer_is_told(cli, folder):
    fill(folder, ["feedback"] * 200)
    assert "which no session loads by itself" in cli.new("one more", type="feedback").out
    assert unloaded(folder) == {"feedback_one_more"}


def test_an_index_past_the_limit_is_relieved_only_if_that_helps(folder):
    fill(folder, ["project", "feedback"] * 150)
    plan = Plan(Folder(folder), date.fromisoformat(TODAY))
    relieve_index(plan)
    commit(plan)
    assert unloaded(folder) == {f"m{n}" for n in range(88, 300, 2)}
    write(folder, {"MEMORY.md": "- [a](m0.md)\n- [b](m2.md)\n- [More](MEMORY-more.md)\n" + "Prose.\n" * 300})
    with pytest.raises(Refused, match="by hand"):
        relieve_index(Plan(Folder(folder), date.fromisoformat(TODAY)))
