import os
import re

import pytest

from memvet.engine.evaluate import evaluate
from tests.edit.driver import prose
from tests.edit.terminal import converse
from tests.support.folders import TODAY, contents, memory, write
from tests.support.processes import git, report

TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def faulty(cli, folder):
    """An unquoted value, a half-done supersession and an unlisted memory."""
    cli.seed("old", new=memory("new", updates="[old.md]"), colon=memory("colon", description="Rule: no mocks"))
    write(folder, {"lost.md": memory("lost")})


@pytest.fixture
def expired(cli, folder):
    cli.today = "2026-06-01"
    cli.new("old")
    cli.new("new", "--updates=reference_old.md", body="Unlike [the old way](reference_old.md), it is simple.")
    cli.new("other", "--related=reference_old.md", body="See [[old]] and [it](archive/reference_old.md).")
    cli.today = TODAY


@pytest.mark.parametrize("options", [[], ["--all", "--dry-run"]])
def test_without_acceptance_it_only_shows_the_diff(cli, home, faulty, options):
    before = contents(home)
    done = cli("fix", *options)
    assert done.status == 1
    assert '-description: Rule: no mocks\n+description: "Rule: no mocks"\n' in done.out
    assert "+- [lost](lost.md) — About lost\n" in done.out
    assert contents(home) == before


def test_all_repairs_everything(cli, faulty):
    assert "Applied 3 repairs" in cli.ok("fix", "--all")
    assert cli.findings(notes=True) == []
    assert cli.ok("fix") == "Nothing to repair.\n"


def test_an_id_from_lint_repairs_that_finding_only(cli, home, faulty):
    ids = {finding["rule"]: finding["id"] for finding in report("lint", f"--today={TODAY}", home=home)["findings"]}
    cli.ok("fix", ids["orphan"])
    assert {finding.rule for finding in cli.findings()} == {"frontmatter", "supersession-chain"}


def test_an_unknown_id_stops_the_known_ones(cli, folder, faulty):
    before = contents(folder)
    assert cli("fix", cli.findings()[0].id, "0123456789ab").status == 2
    assert contents(folder) == before


def test_quoting_keeps_the_real_text_and_never_shows_a_secret(cli, home):
    value = f'Key: "main" in {home}/x'
    cli.seed(a="\ufeff" + memory(TOKEN, description=value).replace("\n", "\r\n"))
    assert TOKEN not in cli("fix").out + cli.ok("fix", "--all") + cli.read("log.md")
    quoted = '"' + value.replace('"', '\\"') + '"'
    assert cli.read("a.md") == "\ufeff" + memory(TOKEN, description=quoted).replace("\n", "\r\n")


@pytest.mark.parametrize("done", [steps for steps in range(15) if steps & 0b11])
def test_a_supersession_is_finished_from_any_step(cli, folder, done):
    updates, marked, moved, unlisted = (done >> bit & 1 for bit in range(4))
    cli.seed(*["old"] * (not unlisted), new=memory("new", updates="[old.md]" if updates else None))
    (folder / "old.md").unlink(missing_ok=True)
    write(folder, {"archive/" * moved + "old.md": memory("old", superseded_by="new.md" if marked else None)})
    assert cli.findings()
    cli.ok("fix", "--all")
    assert cli.findings(notes=True) == []
    assert os.listdir(folder / "archive") == ["old.md"]


@pytest.mark.parametrize("names", ["abc", "cba"])
def test_a_whole_chain_is_finished_at_once(cli, folder, names):
    first, second, third = names
    cli.seed(first, **{second: memory(second, updates=first), third: memory(third, updates=second)})
    cli.ok("fix", "--all")
    assert cli.findings(notes=True) == []


def test_a_fork_is_left_to_the_user(cli, folder):
    cli.seed("a", b=memory("b", updates="a.md"), c=memory("c", updates="a.md"))
    done = cli("fix", "--all")
    assert done.status == 2
    assert "already superseded by b.md" in done.out
    assert (folder / "c.md").exists()


def test_a_missing_index_is_written_anew(cli, folder):
    write(folder, {f"m{n}.md": memory(f"m{n}", prose(n), type=("user", "reference")[n % 2]) for n in range(250)})
    (folder / "MEMORY.md").unlink()
    cli.ok("fix", "--all")
    assert cli.findings() == []


def test_a_renamed_path_is_followed(cli, home):
    code = home / "Development/shop"
    write(code, {"src/pay/cart.py": prose("code")})
    for step in (["init"], ["add", "."], ["commit", "-m", "Add"], ["mv", "src/pay/cart.py", "src/pay/basket.py"]):
        git(*step, cwd=code, date="2027-01-01")
    git("commit", "-m", "Rename", cwd=code, date="2027-02-01")
    body = "Totals are in `src/pay/@.py:12`.\nSee src/pay/@.py.\n\n    cp old/src/pay/cart.py src/pay/cart.pyc"
    cli.seed(a=memory("a", body.replace("@", "cart")))
    cli.ok("fix", "--all")
    assert cli.read("a.md") == memory("a", body.replace("@", "basket"))


def test_deleting_is_a_separate_choice(cli, folder, expired):
    [finding] = cli.findings()
    assert "--delete-expired" in cli.ok("fix", "--all")
    assert "--delete-expired" in cli("fix", finding.id).err
    assert "+++ /dev/null" in cli("fix", "--delete-expired").out
    assert (folder / "archive/reference_old.md").exists()


def test_a_deletion_is_logged_and_leaves_nothing_dangling(cli, folder, expired):
    cli.ok("fix", "--delete-expired", "--all")
    assert os.listdir(folder / "archive") == []
    assert cli.read("log.md").endswith("- deleted archive/reference_old.md (180-day TTL expired)\n")
    assert cli.read("reference_new.md").endswith("2026-06-01\n---\n\nUnlike the old way, it is simple.\n")
    assert cli.read("reference_other.md").endswith(
        "related: [reference_new.md]\n---\n\nSee [[reference_new]] and [it](reference_new.md).\n"
    )
    cli.new("old", body="The name is free again.")
    assert cli.findings() == []


def test_the_preview_code_guards_against_later_changes(cli, folder, faulty):
    def offered():
        return re.search("memvet (fix .*)", cli("fix").out)[1].split()

    command = offered()
    write(folder, {"old.md": memory("old", "Edited since.")})
    before = contents(folder)
    assert "changed after the preview" in cli(*command).err
    assert contents(folder) == before
    cli.ok(*offered())


def test_on_a_terminal_it_asks_and_leaves_a_changed_file_alone(cli, home, folder, faulty):
    edited = memory("colon", "Edited since.", description="Rule: no mocks")
    dialogue = {"question": "Apply?", "answers": "yny", "meanwhile": lambda: write(folder, {"colon.md": edited})}
    assert converse("fix", f"--today={TODAY}", home=home, **dialogue) == 2
    assert cli.read("colon.md") == edited
    assert {finding.rule for finding in cli.findings()} == {"frontmatter", "supersession-chain"}


def test_what_has_a_repair_does_not_depend_on_the_wording_of_a_finding(cli, folder, monkeypatch):
    def reworded(rule, target):
        result = evaluate(rule, target)
        result.findings = [each._replace(message="is wrong", fix="Put it right.") for each in result.findings]
        return result

    monkeypatch.setattr("memvet.engine.evaluate.evaluate", reworded)
    cli.seed("old", new=memory("new", updates="[old.md, never-was.md]"))
    assert "Applied 1 repair " in cli.ok("fix", "--all")
    assert (folder / "archive/old.md").exists()


@pytest.mark.parametrize(
    ("name", "description", "body", "secret"),
    [
        ("db", "log in with Zq8rT2mmLx", "password: Zq8rT2mmLx", "Zq8rT2mmLx"),
        ("password", "Zq8rT2mmLx", "For the database.", "Zq8rT2mmLx"),
        ("db", "password: 'blue green  walrus'", "For the database.", "walrus"),
        ("db", 'the password: "tr0ub\\4dor"', "For the database.", "4dor"),
    ],
)
def test_a_password_in_a_label_is_neither_printed_nor_listed(cli, folder, name, description, body, secret):
    write(folder, {"a.md": memory(name, body, description=description)})
    done = cli("fix", "--all")
    assert "(a.md)" in cli.read("MEMORY.md")
    assert secret not in done.out + done.err + cli.read("MEMORY.md") + cli.read("log.md")
