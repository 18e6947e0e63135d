import os

import pytest

from tests.edit.driver import prose
from tests.support.folders import contents, memory, write

HEAD = "name: x\ndescription: y\ntype: reference\ncreated: 2027-03-01\n"
NESTED = "name: x\ndescription: y\nmetadata:\n  node_type: memory\n  type: reference\n  created: 2027-03-01\n"


@pytest.fixture
def cli(cli):
    """With index lines that say nothing of their own."""
    cli.hook = "md"
    return cli


def test_does_all_of_section_2(cli, folder):
    cli.seed("old", "new")
    cli.ok("supersede", "old.md", "new.md")
    assert not (folder / "old.md").exists()
    assert cli.read("archive/old.md") == memory("old", prose("old"), superseded_by="new.md")
    assert cli.read("new.md") == memory("new", prose("new"), updates="[old.md]")
    assert "old.md" not in cli.read("MEMORY.md")
    assert cli.read("log.md").endswith("## 2027-03-01\n\n- superseded old.md → new.md\n")
    assert cli.findings(notes=True) == []

    before = contents(folder)
    assert "already" in cli.ok("supersede", "old", folder / "new.md")
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"---\n# top\n{HEAD}odd: 1  # kept\n---\nB", f"---\n# top\n{HEAD}odd: 1  # kept\n@\n---\nB"),
        (f"---\n{NESTED}last: z\n---\nB\n", f"---\n{NESTED}  @\nlast: z\n---\nB\n"),
        (f"\n--- \n{HEAD}note: |\n  text\n\n---", f"\n--- \n{HEAD}note: |\n  text\n\n@\n---"),
        (f"---\n{HEAD}superseded_by:   # later\n---\n", f"---\n{HEAD}@   # later\n---\n"),
        ("---\ndescription: A: b\n---\ncaf\udce9\n", "---\ndescription: A: b\n@\n---\ncaf\udce9\n"),
        ("---\nmetadata: {type: user}\n---\n", "---\nmetadata: {type: user}\n@\n---\n"),
        ("Only text.\n", "---\n@\n---\nOnly text.\n"),
    ],
)
@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")], ids=["unix", "windows"])
def test_the_old_file_gains_one_line_and_keeps_every_byte(cli, folder, before, after, bom, newline):
    cli.seed("new", old=(bom + before.replace("\n", newline)).encode("utf-8", "surrogateescape"))
    cli.ok("supersede", "old.md", "new.md")
    assert cli.read("archive/old.md") == bom + after.replace("@", "superseded_by: new.md").replace("\n", newline)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("updates: [a.md]  # [why]", "updates: [a.md, old.md]  # [why]"),
        ("updates: ['a.md',]", "updates: ['a.md', old.md]"),
        ("updates: []", "updates: [old.md]"),
        ("updates: a.md # one", "updates: [a.md, old.md] # one"),
        ("updates:\n  - a.md  # one", "updates:\n  - a.md  # one\n  - old.md"),
        ("updates: [\n  a.md,\n]", "updates: [\n  a.md,\nold.md]"),
        ("updates: old", "updates: old"),
    ],
)
def test_updates_is_extended_in_its_own_style(cli, before, after):
    cli.seed("old", new=f"---\n{HEAD}{before}\nlast: z\n---\n")
    cli.ok("supersede", "old.md", "new.md")
    assert cli.read("new.md") == f"---\n{HEAD}{after}\nlast: z\n---\n"


def test_modes_and_symlinks_survive(cli, folder, home):
    cli.seed("old", "new")
    for name in ("MEMORY.md", "log.md", "new.md", "archive"):
        (folder / name).rename(home / name)
        (folder / name).symlink_to(home / name)
    modes = {"old.md": 0o400, "new.md": 0o640, "MEMORY.md": 0o664, "log.md": 0o600}
    for name, mode in modes.items():
        (folder / name).chmod(mode)
    cli.ok("supersede", "old.md", "new.md")
    assert all((folder / name).is_symlink() for name in ("MEMORY.md", "log.md", "new.md", "archive"))
    assert {name: (home / name.replace("old", "archive/old")).stat().st_mode & 0o777 for name in modes} == modes
    assert cli.findings() == []


def test_links_to_the_old_file_keep_resolving(cli):
    links = (
        "[a](@old.md#why), [b](<@old.md> 'T'), [[old]], `[c](old.md)`, [d][ref] and [e\ne](@old.md).\n\n[ref]: @old.md"
    )
    cli.seed("old", "new", other=memory("other", links.replace("@", ""), related="[old.md]"))
    cli.ok("supersede", "old.md", "new.md")
    assert cli.read("other.md") == memory("other", links.replace("@", "archive/"), related="[old.md]")
    assert cli.findings() == []


def test_a_namesake_in_the_archive_is_kept_and_told_apart(cli, folder):
    cli.seed("old", "new", other=memory("other", "See [[old|this]].", extends="old.md  # why"))
    write(folder, {"archive/old.md": memory("earlier")})
    cli.ok("supersede", "old.md", "new.md")
    assert cli.read("archive/old.md") == memory("earlier")
    assert "updates: [old_2.md]" in cli.read("new.md")
    assert cli.read("other.md") == memory("other", "See [[old_2|this]].", extends="old_2.md  # why")
    assert cli.findings() == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- a\n* [O](./old.md#x) — hook\n  goes on\n- b\n", "- a\n* [new](new.md) — About new\n- b\n"),
        ("- [O](old.md), unlike [K](keep.md)\n- [K](keep.md)\n", "- [new](new.md) — About new\n- [K](keep.md)\n"),
        ("- [O](old.md), [K](keep.md)\n", "- [new](new.md), [K](keep.md)\n"),
        ("- [K](keep.md), [[old]]\n", "- [K](keep.md), [new](new.md)\n"),
        ("Read [O](old.md) first.\n", "Read [new](new.md) first.\n"),
        ("| [O](old.md) | x |\n| [N](new.md) | y |", "| [N](new.md) | y |"),
        ("- `old.md`: hook\r\n- new.md\r\n", "- new.md\r\n"),
    ],
)
def test_the_index_loses_the_old_file_and_no_other(cli, folder, before, after):
    cli.seed("old", "new", "keep")
    write(folder, {"MEMORY.md": "[More](MEMORY-sub.md)\n", "MEMORY-sub.md": before})
    cli.ok("supersede", "old.md", "new.md")
    assert (cli.read("MEMORY.md"), cli.read("MEMORY-sub.md")) == ("[More](MEMORY-sub.md)\n", after)


def test_in_a_full_index_the_successor_takes_the_line(cli, folder):
    cli.seed("old", "new")
    write(folder, {"MEMORY.md": "- [O](old.md)\n" + "More.\n" * 199})
    cli.ok("supersede", "old.md", "new.md")
    assert cli.read("MEMORY.md") == "- [new](new.md) — About new\n" + "More.\n" * 199


def test_spaced_and_accented_names(cli, folder):
    write(folder, {"a b, é.md": memory("a"), "c: d.md": memory("c"), "MEMORY.md": "- [A](a%20b,%20é.md)\n"})
    cli.ok("supersede", "a b, é.md", "c: d.md")
    assert "a b, é.md" in os.listdir(folder / "archive")
    assert cli.findings() == []


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("b", "b", "itself"),
        ("b", "a", "superseded or archived"),
        ("c", "a", "superseded or archived"),
        ("a", "c", "already superseded by b.md"),
        ("feedback_c", "b", "Did you mean c.md?"),
        ("MEMORY.md", "b", "not a memory"),
        ("../c.md", "b", "outside"),
        ("/c.md", "b", "outside"),
        ("flow", "b", "Repair its frontmatter"),
        ("open", "b", "never closed"),
        ("c", "open", "never closed"),
        ("headless", "b", "does not start with a --- line"),
        ("late", "b", "does not start with a --- line"),
        ("tabs", "b", "invalid YAML"),
        ("mac", "b", "bare CR"),
    ],
)
def test_refusals_name_the_cause_and_change_nothing(cli, folder, old, new, cause):
    damaged = {"open": f"---\n{HEAD}\nB\n", "headless": f"{HEAD}---\nB\n", "late": f"# Title\n\n---\n{HEAD}---\n"}
    damaged |= {"tabs": f"---\n{HEAD}\t- [\n---\n", "mac": memory("mac").replace("\n", "\r")}
    cli.seed("a", "b", "c", flow="---\n{name: x, type: user}\n---\n", **damaged)
    cli.ok("supersede", "a", "b")
    before = contents(folder)
    done = cli("supersede", old, new)
    assert done.status == 2
    assert cause in done.err
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("index", "kept"),
    [
        (
            "- [O](old.md) — port 5432\n  on staging\n  - ask Kim\n",
            "- [O](old.md) — port 5432\n  on staging\n  - ask Kim",
        ),
        ("| [old](old.md) | `port` 5432 |\n", "| [old](old.md) | `port` 5432 |"),
        ("Read [why port 5432](old.md) first.\n", "[why port 5432](old.md)"),
    ],
)
def test_what_only_the_index_said_is_kept_with_the_archived_file(cli, folder, index, kept):
    cli.seed("old", "new")
    write(folder, {"MEMORY.md": index})
    cli.ok("supersede", "old.md", "new.md")
    assert cli.read("archive/old.md").endswith(f"{prose('old')}\n\nThe index said:\n\n```\n{kept}\n```\n")
    assert "5432" not in cli.read("MEMORY.md")
    assert cli.findings() == []


@pytest.mark.parametrize("way", ["supersede", "fix", "by hand"])
def test_the_time_in_the_archive_never_starts_before_the_archiving(cli, folder, way):
    said = {} if way == "supersede" else {"updates": "[old.md]"}
    cli.seed(new=memory("new", created="2020-01-01", **said))
    if way == "by hand":
        log = cli.read("log.md") + f"\n## {cli.today}\n\n- superseded old.md → new.md\n"
        write(folder, {"archive/old.md": memory("old", "Old.", superseded_by="new.md"), "log.md": log})
    else:
        write(folder, {"archive/old.md" if way == "fix" else "old.md": memory("old", "Old.")})
        cli(*(("fix", "--all", "--delete-expired") if way == "fix" else ("supersede", "old.md", "new.md")))
    for cli.today, is_kept in (("2027-03-01", True), ("2027-08-28", True), ("2027-08-29", False)):
        cli.ok("fix", "--all", "--delete-expired")
        assert (folder / "archive/old.md").exists() == is_kept


@pytest.mark.parametrize("name", ["MEMORY.md", "log.md"])
@pytest.mark.parametrize("end", ["\r", "\n"])
def test_a_file_with_bare_crs_is_named_and_not_written_to(cli, folder, name, end):
    cli.seed("old", "new")
    write(folder, {name: cli.read(name).strip().replace("\n", "\r") + end})
    before = contents(folder)
    assert f"{name} ends its lines with a bare CR" in cli.new("more").err
    assert f"{name} ends its lines with a bare CR" in cli("supersede", "old", "new").err
    assert f"{name} ends its lines with a bare CR" in cli("retire", "old", "--reason=Over").err
    assert contents(folder) == before
