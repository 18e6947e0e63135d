import json
import os
import re
import sys

import pytest

from memvet.cli import main
from memvet.host.places import Where, find_account, find_places
from memvet.memory.store import load_store
from tests.edit.driver import prose
from tests.edit.projects import failures, folder_of, native, project, text_of
from tests.edit.terminal import converse
from tests.support.folders import contents, memory, write
from tests.support.linting import TOKEN


@pytest.fixture
def own(home, folder):
    """The folder that the client loads in shop. It does not exist yet."""
    return project(home, "shop", {})


@pytest.fixture
def source(home):
    """That of a repository which is no longer there."""
    return folder_of(home, home / "Development/gone")


@pytest.fixture
def adopt(cli, own, source):
    return lambda *options: cli("adopt", source, "--project=shop", "--yes", *options)


def listing(*stems):
    return "".join(f"- [{stem}]({stem}.md) — hook\n" for stem in stems)


def listed(*stems):
    return {f"{stem}.md": native(stem) for stem in stems} | {"MEMORY.md": listing(*stems)}


def split_off(home, name, files):
    """A project whose own settings have made the client load another folder. Returns that folder."""
    project(home, name, files)
    settings = json.dumps({"autoMemoryDirectory": f"~/{name}-memory"})
    write(home, {f"Development/{name}/.claude/settings.local.json": settings})
    return home / f"{name}-memory"


def test_the_preview_changes_nothing(cli, home, own, source, adopt):
    write(source, listed("a") | {"p.png": b"\0\xff"})
    before = contents(home)
    assert "copy  a.md" in cli.ok("adopt", source, "--project=shop")
    assert re.search(r"(?s)\+name: a\n.*Binary file p.png", adopt("--dry-run", "--diff").out)
    assert contents(home) == before


def test_into_an_empty_folder_every_file_arrives_as_it_is(home, own, source, adopt):
    files = {
        "a.md": native("a", "See [the plan](topic/plan.pdf), [[deep]] and [topics](topic).", updates="[a.md]"),
        "archive/a.md": native("old", superseded_by="a.md"),
        "windows é.md": b"\xef\xbb\xbf" + native("windows").replace("\n", "\r\n").rstrip().encode(),
        "latin.md": native("latin", "caf\xe9").encode("latin-1"),
        "bare.md": "# Bare notes\n",
        "topic/deep.md": native("deep", "See [a](../a.md)."),
        "topic/plan.pdf": bytes(range(256)) * 5000,
        "MEMORY.md": "# Shop\r\n\r\nOwn notes.\r\n" + listing("a"),
        "memvet.toml": "stale_project_days = 9\n",
    }
    write(source, files | {".env": "private", "lint-reports/2027-01-01.md": "Old."})
    (source / "a.md").chmod(0o600)
    originals = contents(source)
    assert adopt().status == 0
    for path in files:
        assert contents(own)[path] == originals[path]
        assert (own / path).stat().st_mtime_ns == (source / path).stat().st_mtime_ns
    assert contents(own).keys() - files.keys() == {"archive", "topic", "log.md", "memvet-adopted.json"}
    assert (contents(source), adopt().out) == (originals, "Nothing to adopt.\n")


def test_the_notice_ends_even_when_everything_was_there(home, own, source, adopt):
    for each in (own, source):
        write(each, listed("a"))
    assert len(find_account(find_places(Where(str(home))))["left_behind"]) == 1
    assert "skip  a.md says the same as a.md" in adopt().out
    assert find_account(find_places(Where(str(home))))["left_behind"] == []
    assert contents(own).keys() == {"a.md", "MEMORY.md", "memvet-adopted.json"}


def test_indexes_are_joined_heading_by_heading(own, source, adopt):
    ours = "# Shop\n\n## API\n\n- Port 80\n{}\n## Web\n\n| File |\n|---|\n{}"
    write(own, {"a.md": native("a"), "MEMORY.md": ours.format(listing("a"), "")})
    more = "\n### Build\n\n```sh\nmake\n\n# all\n```\n\n## Habits\n\nWe ship\non Fridays.\n\n- Port 80\n"
    theirs = ours.format(f"{listing('b')}  goes on\n", f"| [c](c.md) |\n{more}")
    write(source, {"b.md": native("b"), "c.md": native("c"), "MEMORY.md": theirs})
    adopt()
    assert text_of(own / "MEMORY.md") == theirs.replace(listing("b"), listing("a", "b"))


@pytest.mark.parametrize(("ours", "theirs"), [(1, 150), (50, 150), (150, 150), (200, 3)])
def test_no_line_is_pushed_past_the_load_limit(home, own, source, adopt, ours, theirs):
    write(own, listed(*(f"o{number}" for number in range(ours))))
    write(source, listed(*(f"t{number}" for number in range(theirs))))
    assert f"Adopted {theirs} memories" in adopt().out
    loaded = text_of(own / "MEMORY.md")
    assert loaded.count("- [o") >= min(ours, 198)
    assert loaded.count("hook") >= min(ours + theirs, 196)
    assert ((own / "MEMORY-more.md").exists(), failures(home, own)) == (ours + theirs > 200, [])


def test_a_clash_gets_a_number_and_every_link_keeps_its_meaning(home, own, source, adopt):
    ours = {"tests.md": native("ours"), "feedback_style.md": native("Style"), "home.md": native("home", "[[style]]")}
    write(own, ours | {"p.png": b"\0ours", "MEMORY.md": listing("tests", "feedback_style", "home")})
    body = "[[{0}]], [t]({0}.md#x), ![p]({1}.png), `[t](tests.md)`, tests.md"
    files = {"tests.md": native("theirs"), "style.md": native("style", body.format("tests", "p"), related="[tests.md]")}
    write(source, files | {"p.png": b"\0theirs", "MEMORY.md": "* `tests.md`: hook\n- [S](style.md)\n"})
    adopt()
    assert text_of(own / "style.md") == native("style", body.format("tests_2", "p_2"), related="[tests_2.md]")
    assert text_of(own / "MEMORY.md").endswith("* `tests_2.md`: hook\n- [S](style.md)\n")
    assert text_of(own / "home.md") == native("home", "[[feedback_style]]")
    assert (text_of(own / "p.png"), text_of(own / "p_2.png"), failures(home, own)) == ("\0ours", "\0theirs", [])


def test_acks_and_the_log_come_along_and_settings_are_not_replaced(cli, home, own, source, adopt):
    write(own, listed("a") | {"memvet.toml": "archive_days = 9\n", "log.md": "# Project memory log\n"})
    write(source, {"a.md": native("theirs", "[[nowhere]]"), "MEMORY.md": listing("a"), "memvet.toml": "# Theirs\n"})
    cli.ok("ack", "--all", "--reason=Known", f"--memory-dir={source}")
    write(source, {"log.md": "# Memory log\n\n## 2026-05-04\n\n- added a.md\n"})
    assert "stay  memvet.toml" in adopt().out
    assert "- added a_2.md (logged 2026-05-04)\n" in text_of(own / "log.md")
    assert (text_of(own / "memvet.toml"), failures(home, own)) == ("archive_days = 9\n", [])
    assert adopt().out == "Nothing to adopt.\n"


def test_a_later_run_brings_only_what_is_new_or_edited(cli, home, own, source, adopt):
    write(source, listed("a", "b", "c") | {"p.png": b"\0one"})
    adopt()
    cli.ok("supersede", "a", "b", f"--memory-dir={own}")
    os.utime(source / "b.md", (0, 0))
    assert adopt().out == "Nothing to adopt.\n"
    index = listing("a", "b") + "- [c](c.md) — zebra\n"
    write(source, {"c.md": native("c", "Zebra."), "d.md": native("d", "See [a](a.md)."), "MEMORY.md": index})
    write(source, {"p.png": b"\0two"})
    assert "copy  c.md again" in adopt().out
    assert (text_of(own / "c.md"), text_of(own / "p.png")) == (native("c", "Zebra."), "\0two")
    assert "See [a](archive/a.md)." in text_of(own / "d.md")
    assert text_of(own / "MEMORY.md") == f"{listing('b')}- [c](c.md) — zebra\n- [d](d.md) — About d\n"
    assert failures(home, own) == []


@pytest.mark.parametrize("copy", ["a.md", "archive/a.md"])
def test_a_later_edit_never_overwrites_a_copy_with_a_life_of_its_own(cli, home, own, source, adopt, copy):
    write(source, listed("a", "b"))
    adopt()
    write(own, {"a.md": native("a") + "Learnt since.\n"})
    if copy != "a.md":
        cli.ok("supersede", "a", "b", f"--memory-dir={own}")
    before = text_of(own / copy)
    write(source, {"a.md": native("a", "Now a zebra.")})
    assert "copy  a.md as a_2.md, beside a.md" in adopt().out
    assert (text_of(own / copy), "zebra" in text_of(own / "a_2.md"), failures(home, own)) == (before, True, [])


@pytest.mark.parametrize(
    ("path", "content"),
    [("key.md", native("key", TOKEN)), ("key.txt", TOKEN), ("key.txt", TOKEN.encode("utf-16"))],
    ids=["memory", "attachment", "utf-16"],
)
def test_a_secret_stays_behind_until_forced(own, source, adopt, path, content):
    write(source, {"a.md": native("a"), path: content, "MEMORY.md": f"- [K]({path})\n"})
    done = adopt("--diff")
    assert (done.status, f"hold  {path}" in done.out, TOKEN in done.out) == (1, True, False)
    assert not (own / path).exists()
    assert adopt("--force").status == 0
    assert (text_of(own / path), text_of(own / "MEMORY.md")) == (text_of(source / path), f"- [K]({path})\n")


def test_no_symlink_is_followed_out_of_a_foreign_folder(cli, home, own):
    write(home, {"private/notes.md": "Private.", "teammate/MEMORY.md": "", "teammate/a.md": native("a")})
    for name, target in {"b.md": "private/notes.md", "c.txt": "private/notes.md", "archive": "private"}.items():
        (home / "teammate" / name).symlink_to(home / target)
    done = cli("adopt", home / "teammate", "--project=shop", "--yes")
    assert (done.status, (own / "a.md").exists()) == (1, True)
    assert b"Private." not in [content for _, content in contents(own).values()]


def test_a_repository_key_with_the_old_path_is_corrected(own, source, adopt):
    write(source, {name: memory(name, repository=f"~/Development/{name[:-3]}") for name in ("gone.md", "api.md")})
    adopt()
    assert [each.value("repository") for each in load_store(own).live] == ["~/Development/api", "~/Development/shop"]


def test_copies_in_one_folder_for_everything_say_whose_they_are(cli, home):
    write(home, {".claude/settings.json": '{"autoMemoryDirectory": "~/all"}'})
    cli.folder.rename(home / "all")
    api, _ = (project(home, name, listed("a")) for name in ("api", "web"))
    cli.ok("adopt", "--yes")
    first, second = load_store(home / "all").live
    assert [each.value("repository") for each in (first, second)] == ["~/Development/api", "~/Development/web"]
    assert first.value("adopted_from") == f"~/{api.relative_to(home)}/a.md"
    assert cli.ok("adopt") == "Nothing to adopt.\n"


def test_with_no_argument_it_is_the_project_here_or_every_one_with_an_owner(cli, home, source, monkeypatch):
    api, web, cms = (split_off(home, name, listed(name)) for name in ("api", "web", "cms"))
    write(source, listed("lost"))
    with monkeypatch.context() as patch:
        patch.chdir(home / "Development/api")
        cli.ok("adopt", "--yes")
    assert [each.exists() for each in (api, web, cms)] == [True, False, False]
    cli.ok("adopt", "--yes", home / "Development/web")
    assert [each.exists() for each in (web, cms)] == [True, False]
    assert f"run: memvet adopt ~/{source.relative_to(home)} --project=NAME" in cli.ok("adopt", "--yes")
    assert text_of(cms / "MEMORY.md") == listing("cms")
    assert (cli.ok("adopt", "cms"), cli("adopt", "unheard-of").status) == ("Nothing to adopt.\n", 2)


def test_a_folder_with_no_known_owner_needs_a_destination(cli, home, folder, own, source, monkeypatch):
    write(source, listed("a"))
    assert "has no known project" in cli("adopt", "--yes", source).err
    assert "shared memory" in cli("adopt", "--yes", folder, "--project=shop").err
    monkeypatch.chdir(home / "Development/shop")
    cli.ok("adopt", "--yes", "gone")
    cli.ok("adopt", "--yes", source, f"--memory-dir={folder}")
    assert text_of(own / "a.md") == cli.read("a.md") == native("a")


def test_nothing_goes_into_or_out_of_a_project_that_has_opted_out(cli, home, own, source):
    private = project(home, "private", listed("p"))
    write(home, {"Development/private/.claude/settings.json": '{"autoMemoryEnabled": false}'})
    write(source, listed("a"))
    before = contents(home)
    for arguments in ([source, "--project=private"], [private, "--project=shop"], ["private"]):
        assert "turns auto memory off" in cli("adopt", "--yes", *arguments).err
    assert contents(home) == before


def test_an_original_that_changed_after_the_preview_is_left_alone(own, source, adopt):
    write(source, listed("a"))
    code = re.search(r"--as-shown=\w+", adopt("--dry-run").out)[0]
    write(source, {"a.md": native("a", "Edited since.")})
    assert ("changed after the preview" in adopt(code).err, own.exists()) == (True, False)
    assert adopt(re.search(r"--as-shown=\w+", adopt("--dry-run").out)[0]).status == 0


@pytest.mark.parametrize(("answer", "edit", "status"), [("", False, 0), ("y", False, 0), ("y", True, 2)])
def test_on_a_terminal_it_asks(home, own, source, answer, edit, status):
    write(source, listed("a"))
    edits = {"a.md": native("a", "Edited since.")} if edit else {}
    talk = {"question": "[y/N]", "answers": [answer], "meanwhile": lambda: write(source, edits)}
    assert converse("adopt", str(source), "--project=shop", home=home, **talk) == status
    assert own.exists() == (answer == "y" and not edit)


def test_a_damaged_ledger_is_not_taken_for_an_empty_one(own, source, adopt):
    write(source, listed("a"))
    write(own, {"memvet-adopted.json": "<<<<<<< HEAD\n"})
    assert "is damaged" in adopt().err


def test_a_long_run_counts_its_files_on_a_terminal_only(home, source, adopt, capsys, monkeypatch):
    write(source, {f"m{number}.md": native("m", prose(number)) for number in range(200)} | {"MEMORY.md": ""})
    assert adopt("--dry-run").err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(["adopt", str(source), "--project=shop", "--yes", f"--home={home}"])
    shown = capsys.readouterr().err
    assert ("copying: 200 of 200" in shown, "writing: 200" in shown, shown.endswith("\r\x1b[K")) == (True,) * 3


def test_a_clash_renames_links_and_leaves_code_alone(cli, home):
    own = project(home, "shop", {"architecture.md": native("ours"), "MEMORY.md": "- [Ours](architecture.md)\n"})
    code = "Run `git add architecture.md`.\n\n```\ngit add architecture.md [x](architecture.md)\n```\n"
    files = {"architecture.md": native("theirs"), "b.md": native("b", f"[x](architecture.md) {code}")}
    write(home / "theirs", files | {"MEMORY.md": f"- [b](b.md)\n- `architecture.md`: {code}"})
    cli.ok("adopt", "--yes", home / "theirs", "--project=shop")
    assert f"[x](architecture_2.md) {code}" in text_of(own / "b.md")
    assert all(line in text_of(own / "MEMORY.md") for line in f"- `architecture_2.md`: {code}".splitlines())


def test_memories_that_differ_only_in_a_link_are_two_facts(cli, home):
    own = project(home, "shop", {"host.md": native("host", "We deploy to [[netlify]]."), "MEMORY.md": ""})
    write(home / "theirs", {"host.md": native("host", "We deploy to [[vercel]]."), "MEMORY.md": ""})
    cli.ok("adopt", "--yes", home / "theirs", "--project=shop")
    assert "vercel" in text_of(own / "host_2.md")
