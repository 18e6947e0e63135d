import os
import sys

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from memvet.edit.adding import composed
from memvet.memory.document import Memory
from memvet.memory.store import load_store
from tests.edit.driver import prose
from tests.support.folders import TODAY, contents, index, memory, write
from tests.support.processes import git, memvet, run

TOKEN = "ghp_" + "a1B2" * 9


def test_writes_the_file_the_index_line_and_the_log_entry(cli, home):
    labels = ("--type=project", "--name=Chose Postgres", "--description=Decision: Postgres, see PR #7")
    done = memvet("new", *labels, f"--today={TODAY}", home=home, stdin="It has row locks.\r\n")

    assert (done.returncode, done.stdout) == (0, "added project_chose_postgres.md\n")
    assert cli.read("project_chose_postgres.md") == (
        '---\nname: Chose Postgres\ndescription: "Decision: Postgres, see PR #7"\ntype: project\n'
        "created: 2027-03-01\nevent_date: 2027-03-01\n---\n\nIt has row locks.\n"
    )
    line = "- [Chose Postgres](project_chose_postgres.md) — Decision: Postgres, see PR #7"
    assert f"## Active projects (project)\n\n{line}\n" in cli.read("MEMORY.md")
    assert cli.read("log.md").endswith(
        "harness\n\n## 2027-03-01\n\n- added project_chose_postgres.md — Decision: Postgres, see PR #7\n"
    )
    assert cli.findings(notes=True) == []


@given(st.text(st.characters(exclude_categories=["C", "Zl", "Zp"]), min_size=1) | st.sampled_from(["no", "1e3", "~"]))
def test_any_label_reads_back_as_written(text):
    written = composed({"name": text, "related": [text]}, "Body.")
    assert yaml.safe_load(written.split("---\n")[1]) == {"name": text, "related": [text]}
    assert Memory.from_text("a.md", written).front.faults == []


def test_the_same_fact_again_changes_nothing(cli, folder):
    cli.new("first")
    before = contents(folder)
    rewrapped = prose("first").replace(" ", "\n", 3)
    assert cli.new("First", body=rewrapped)[:2] == (0, "already in reference_first.md\n")
    assert contents(folder) == before


@pytest.mark.parametrize("force", [[], ["--force"]])
def test_one_body_about_two_subjects_is_two_facts(cli, force):
    outputs = [cli.new(f"{name} deploys", *force, body=prose("deploys")).out for name in ("shop", "blog")]
    assert outputs[1].startswith("added reference_blog_deploys.md\nreference_shop_deploys.md says nearly the same")


@pytest.mark.parametrize("option", ["--name=other", "--description=More", "--event-date=2026-01-01", "--extends=a.md"])
def test_a_repeated_body_with_something_new_is_never_dropped_in_silence(cli, option):
    cli.seed("a")
    cli.new("first", type="project")
    assert cli.new("first", option, type="project").status == 2
    assert cli.new("first", option, "--force", type="project").out.startswith("added")


@pytest.mark.parametrize("names", [("🚀", "🐛"), ("C++", "C#"), ("x" * 70 + " one", "x" * 70 + " two")])
def test_titles_that_give_one_file_name_are_both_kept(cli, names):
    assert [cli.new(name).status for name in names] == [0, 0]
    assert sorted(memory.name for memory in load_store(cli.folder).live) == sorted(names)
    assert cli.new(names[0], body="Another text.").status == 2


def test_a_title_that_another_file_has_is_pointed_out(cli):
    cli.seed(hosting=memory("where-we-host"))
    assert "added reference_where_we_host.md\nhosting.md has the same title" in cli.new("Where we host").out


def test_short_bodies_under_other_labels_are_other_facts(cli):
    assert [cli.new(name, body="Port 443.").out[:5] for name in ("api", "web", "api")] == ["added", "added", "alrea"]


def test_a_short_sentence_under_another_name_is_refused(cli):
    cli.new("pnpm", body="Always install with pnpm.")
    assert "100% alike" in cli.new("installs", body="Always install with pnpm.").err


def test_a_near_duplicate_is_refused_until_forced(cli, folder):
    cli.new("first")
    before = contents(folder)
    done = cli.new("second", body=prose("first") + " And one more thing.")
    assert done.status == 2
    assert "--updates=reference_first.md" in done.err
    assert contents(folder) == before
    assert cli.new("second", "--force", body=prose("first") + " And one more thing.").status == 0


def test_a_name_in_use_overwrites_nothing(cli):
    cli.new("db")
    original = cli.read("reference_db.md")
    assert cli.new("DB", body="Something else.").status == 2
    assert cli.new("DB", "--force", body="Something else.").out.startswith("added reference_db_2.md\n")
    assert cli.read("reference_db.md") == original


def test_a_name_that_a_successor_still_lists_is_not_used_again(cli):
    cli.seed(heir=memory("heir", created="2026-01-01", updates="[reference_db.md]"))
    assert cli.new("db").out == "added reference_db_2.md\n"
    assert cli.findings() == []


def test_updates_supersedes_and_can_be_run_twice(cli, folder):
    cli.new("db")
    arguments = ("db", "--updates=reference_db.md")
    assert "superseded reference_db.md → reference_db_2.md" in cli.new(*arguments, body="Now SQLite.").out
    assert "superseded_by: reference_db_2.md\n" in cli.read("archive/reference_db.md")
    assert "updates: [reference_db.md]\n" in cli.read("reference_db_2.md")
    assert cli.findings(notes=True) == []
    before = contents(folder)
    assert cli.new(*arguments, body="Now SQLite.")[:2] == (0, "already in reference_db_2.md\n")
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([f"--body=Use {TOKEN}"], "GitHub token"),
        ([f"--description=Use {TOKEN}", "--force"], "GitHub token"),
        (['--description=password: "hunter2hunter2"'], "password"),
        (["--body= \n"], "empty"),
        (["--name= "], "empty"),
        (["--name=a\x1b[2J"], "control character"),
        (["--body=caf\udce9"], "UTF-8"),
        (["--body=a\0b"], "NUL"),
        (["--body=" + "x" * 2**20], "larger than"),
        (["--body=---\nname: x\n---\ntext"], "starts with frontmatter"),
        (["--event-date=2027-01-01"], "Only a project"),
        (["--extends=nothing.md"], "not a memory"),
        (["--updates=../outside.md"], "outside"),
        *(
            ([f"--file={name}"], "cannot name")
            for name in ("../x", "/x", "a/b", ".x", "log", "MEMORY", "MEMORY-x", "Memory")
        ),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_refusals_name_the_cause_and_change_nothing(cli, home, options, cause):
    before = contents(home)
    done = cli.new("name", *options)
    assert done.status == 2
    assert cause in done.err
    assert TOKEN not in done.err
    assert contents(home) == before


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("../../etc/passwd", "reference_etc_passwd.md"),
        ("Café déjà vu", "reference_café_déjà_vu.md"),
        ("部署流程", "reference_部署流程.md"),
        ("?!", "reference_memory.md"),
        ("reference_wiki", "reference_wiki.md"),
        ("] [x](y.md) `<!--", "reference_x_y_md.md"),
        ("長" * 300, f"reference_{'長' * 60}.md"),
    ],
    ids=range(7),
)
def test_any_name_gives_a_listed_file_in_the_folder(cli, name, file):
    assert cli.new(name).out == f"added {file}\n"
    assert cli.findings() == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("## R (reference)\n_Hint._\n## Next\n", "## R (reference)\n_Hint._\n\n@\n## Next\n"),
        ("## R (reference)\n\n* one\n  goes on\n\nProse.\n", "## R (reference)\n\n* one\n  goes on\n@\n\nProse.\n"),
        ("\ufeff## Reference\r\n\r\n- one", "\ufeff## Reference\r\n\r\n- one\r\n@"),
        ("## R (reference)\n```\n- code\n```\n", "## R (reference)\n```\n- code\n```\n\n@\n"),
        (
            "## A (reference)\n- one\n## Wiki (reference)\n- two\n",
            "## A (reference)\n- one\n## Wiki (reference)\n- two\n@\n",
        ),
        ("# I\n\n## Archive lifecycle\n", "# I\n\n## External references (reference)\n\n@\n\n## Archive lifecycle\n"),
    ],
)
def test_the_line_goes_at_the_end_of_its_cluster(cli, folder, before, after):
    write(folder, {"MEMORY.md": before})
    cli.new("wiki")
    assert cli.read("MEMORY.md") == after.replace("@", "- [wiki](reference_wiki.md) — About wiki")


@pytest.mark.parametrize("name", ["MEMORY.md", "log.md"])
def test_a_utf_16_file_is_not_written_to(cli, folder, name):
    write(folder, {name: cli.read(name).encode("utf-16")})
    before = contents(folder)
    assert "Save it as UTF-8" in cli.new("wiki").err
    assert contents(folder) == before


def test_a_line_that_would_be_hidden_is_refused(cli, folder):
    write(folder, {"MEMORY.md": "## R (reference)\n```\nnever closed\n"})
    assert "code fence" in cli.new("wiki").err


@pytest.mark.parametrize("room", [0, 1, 3, 5])
def test_a_full_index_goes_on_in_a_sub_index(cli, folder, room):
    names = [f"m{number}.md" for number in range(200 - index().count("\n") - room)]
    write(folder, {name: memory(name, prose(name)) for name in names} | {"MEMORY.md": index(reference=names)})
    outputs = [cli.new(name, type="user").out for name in ("one", "two", "three")]
    assert "MEMORY-more.md" in outputs[-1]
    assert [finding.subject for finding in cli.findings(notes=True)] == ["near the limit"]


@pytest.mark.parametrize(
    ("log", "added"),
    [
        ("# Log\r\n\r\n## 2027-03-01\r\n- added x", "\r\n- added reference_a.md — About a\r\n"),
        ("# Log\n## 2027-03-02\n- added x\n", "- added reference_a.md — About a\n"),
        ("# Log\n## 2037-03-01\n- added x\n", "\n## 2027-03-01\n\n- added reference_a.md — About a\n"),
    ],
)
def test_the_log_keeps_its_line_ends_and_its_order(cli, folder, log, added):
    write(folder, {"log.md": log})
    cli.new("a")
    assert cli.read("log.md") == log + added


def test_a_native_folder_is_not_turned_into_a_harness(cli, tmp_path):
    write(tmp_path / "native", {"MEMORY.md": "- [A](a.md) — hook\n", "a.md": memory("a")})
    cli.new("b", f"--memory-dir={tmp_path / 'native'}")
    assert sorted(os.listdir(tmp_path / "native")) == ["MEMORY.md", "a.md", "log.md", "reference_b.md"]
    assert not load_store(tmp_path / "native").is_harness
    assert (tmp_path / "native/MEMORY.md").read_text() == "- [A](a.md) — hook\n- [b](reference_b.md) — About b\n"


def test_closeout_commits_what_the_session_wrote(cli, home, folder):
    git("init", cwd=folder)
    git("add", ".", cwd=folder)
    git("commit", "-m", "Start", cwd=folder)
    who = {f"GIT_{role}_{key}": "test@localhost" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
    options = {"home": home, "env": {"CLAUDE_CODE_SESSION_ID": "one", **who}}
    memvet("new", "--type=user", "--name=Role", "--description=What I do", stdin="A baker.", **options)
    assert memvet("closeout", **options).returncode == 0
    committed = git("show", "--name-only", "--format=", cwd=folder).split()
    assert committed == [".gitattributes", "MEMORY.md", "log.md", "user_role.md"]


@pytest.mark.parametrize("command", ["new", "supersede"])
def test_starts_without_the_heavy_libraries(home, command):
    done = run(sys.executable, "-X", "importtime", "-m", "memvet", command, "--help", home=home)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "memvet.edit.plan" in imported
    assert not imported & {"pytest", "jsonschema", "testinfra", "sqlite3"}
