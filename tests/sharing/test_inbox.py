"""`memvet inbox`, as a real process."""

import os
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.edit import waiting
from memvet.edit.note import Note, read_note, render, trimmed
from memvet.memory.document import Document
from tests.support.components import missing
from tests.support.folders import TODAY, contents, harness_folder, index, memory, write
from tests.support.processes import memvet, report, run

DB = memory("db", "The database listens on port 5432.\nBackups run nightly.")
BY_HAND = """---
target_file: {target}
anchor_sha: 0123abc
target_missing: false  # true for a new file
change_type: replace   # or add-after, new-file
contributor: Codex
verified: 2027-02-27
---
## anchor_text
> listens on port 5432.
> Backups run nightly.

## proposed
listens on port 6543.
Backups run hourly.

## evidence
config/db.toml, line 3

## uncertainty
none
"""
PROPOSAL = {"target": "db.md", "anchor": "port 5432", "text": "port 6543", "evidence": "config/db.toml:3"}


@pytest.fixture
def folder(home):
    folder = harness_folder(home)
    write(folder, {"db.md": DB, "MEMORY.md": index(reference=["db.md"])})
    return folder


def inbox(home, *arguments, **options):
    return memvet("inbox", *arguments, f"--today={TODAY}", home=home, **options)


def options_for(**changes):
    return [f"--{key}={value}" for key, value in (PROPOSAL | changes).items() if value is not None]


def propose(home, stdin="", **changes):
    return inbox(home, "propose", *options_for(**changes), stdin=stdin)


def failing_findings(home):
    return [each for each in report("lint", f"--today={TODAY}", home=home)["findings"] if each["severity"] != "note"]


def test_a_proposal_changes_nothing_until_it_is_applied(home, folder):
    assert propose(home, contributor="Codex").returncode == 0
    assert ((folder / "db.md").read_text(), waiting.count(folder)) == (DB, 1)
    for arguments in ([], ["show", "db"]):
        assert "+The database listens on port 6543." in inbox(home, *arguments).stdout
    assert failing_findings(home) == []

    assert inbox(home, "apply", "db").returncode == 0
    assert (folder / "db.md").read_text() == DB.replace("5432", "6543")
    [note] = (folder / "memory-contributions/applied").iterdir()
    assert note.read_text().endswith(f"applied on {TODAY}: as proposed\n")
    assert (folder / "log.md").read_text().splitlines()[-2:] == [
        "- updated db.md — as Codex proposed",
        f"- applied memory-contributions/applied/{note.name} — as proposed",
    ]
    assert (waiting.count(folder), inbox(home).stdout) == (0, "No notes are waiting.\n")
    assert failing_findings(home) == []


@pytest.mark.parametrize("note_newline", ["\n", "\r\n"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_note_written_by_hand_keeps_the_form_of_its_target(home, folder, newline, note_newline):
    before = "\ufeff" + DB.rstrip().replace("\n", newline)
    note = "\ufeff" + BY_HAND.format(target="db.md").replace("\n", note_newline)
    write(folder, {"db.md": before, "memory-contributions/a note.md": note})
    (folder / "db.md").chmod(0o640)
    assert inbox(home, "apply", "a note.md").returncode == 0
    assert (folder / "db.md").read_bytes().decode() == before.replace("5432", "6543").replace("nightly", "hourly")
    assert (folder / "db.md").stat().st_mode & 0o777 == 0o640


def test_add_after_starts_below_the_line_of_the_anchor(home, folder):
    propose(home, change="add-after", text=None, stdin="  - Replicas use 5433.\n")
    inbox(home, "apply", "db")
    assert (folder / "db.md").read_text() == DB.replace("5432.\n", "5432.\n  - Replicas use 5433.\n")


@pytest.mark.parametrize(
    ("anchor", "text", "result"),
    [
        (", on port 5432", " or its replica", "  - The primary or its replica."),
        ("  - The primary", "  - A replica", "  - A replica, on port 5432."),
        ("- The primary", "- A replica", "  - A replica, on port 5432."),
        ("  - The primary", "    - A replica", "    - A replica, on port 5432."),
    ],
)
def test_a_replacement_keeps_the_spaces_that_it_starts_with(home, folder, anchor, text, result):
    write(folder, {"db.md": memory("db", "- Hosts\n  - The primary, on port 5432.")})
    assert (propose(home, anchor=anchor, text=text).returncode, inbox(home, "apply", "db").returncode) == (0, 0)
    assert (folder / "db.md").read_text().splitlines()[-1] == result


def test_a_target_may_be_absolute_or_lack_its_ending(home, folder):
    assert [propose(home, target=target).returncode for target in (folder / "db.md", "db")] == [0, 0]
    assert inbox(home).stdout.count("replace db.md") == 2


def test_an_action_takes_its_own_options_in_any_order_and_no_others(home, folder, tmp_path):
    propose(home)
    assert inbox(home, "apply", "db", "--text=port 1").returncode == 2
    assert inbox(home, f"--home={home}", "decline", "--reason=Wrong", "db", env={"HOME": str(tmp_path)}).returncode == 0


def test_a_new_file_gets_its_index_line_and_its_date(home, folder):
    text = memory("Cache", "Redis holds sessions.\n\n## evidence\n\n```sh\nredis-cli ping\n```", created=None)
    assert propose(home, target="cache.md", change="new-file", anchor=None, text=text).returncode == 0
    assert inbox(home, "apply", "cache").returncode == 0
    assert (folder / "cache.md").read_text().replace(f"created: {TODAY}\n", "") == text
    assert "(cache.md)" in (folder / "MEMORY.md").read_text()
    assert failing_findings(home) == []


@pytest.mark.parametrize(
    ("now", "cause"),
    [(DB.replace("5432", "54321"), "is not in db.md"), (DB + "Also port 5432.", "2 times"), (None, "is not in the")],
)
def test_a_stale_anchor_is_never_guessed_at(home, folder, now, cause):
    propose(home)
    write(folder, {"db.md": now}) if now else (folder / "db.md").rename(folder / "archive/db.md")
    before = contents(folder)
    done = inbox(home, "apply", "db")
    assert (done.returncode, contents(folder)) == (2, before)
    assert cause in done.stderr
    assert cause in inbox(home).stdout


def test_any_note_can_be_declined_with_a_reason(home, folder):
    for _ in range(2):
        write(folder, {"memory-contributions/junk.md": b"\xff not a note"})
        assert "Cannot be applied" in inbox(home).stdout
        assert inbox(home, "decline", "junk").returncode == 2
        assert inbox(home, "decline", "junk", "--reason=no\n## evidence").returncode == 0
    declined = [note.read_bytes() for note in (folder / "memory-contributions/declined").iterdir()]
    assert (
        declined
        == [
            f"\udcff not a note\n\n## decision\n\ndeclined on {TODAY}: no ## evidence\n".encode(
                errors="surrogateescape"
            )
        ]
        * 2
    )
    assert "- declined memory-contributions/declined/junk.md — no ## evidence\n" in (folder / "log.md").read_text()


@pytest.mark.parametrize("target", ["../out.md", "{outside}", "link.md", "door/out.md", "log.md", "archive/db.md"])
def test_a_target_cannot_leave_the_live_memories(home, folder, target):
    outside = folder.parent / "out.md"
    write(folder, {"../out.md": DB, "archive/db.md": DB, "log.md": DB})
    (folder / "link.md").symlink_to(outside)
    (folder / "door").symlink_to(folder.parent)
    target = target.format(outside=outside)
    write(folder, {"memory-contributions/n.md": BY_HAND.format(target=target)})
    before = contents(home)
    assert inbox(home, "apply", "n.md").returncode == 2
    assert propose(home, target=target).returncode == 2
    fresh = target.replace(".md", "/../../../new.md") if "door" not in target else "door/new.md"
    assert propose(home, target=fresh, change="new-file", anchor=None, text=memory("new", "New.")).returncode == 2
    assert contents(home) == before


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"evidence": None}, "--evidence"),
        ({"evidence": "It is in db.md"}, "only memory"),
        ({"anchor": None}, "--anchor"),
        ({"evidence": "db_notes says so"}, "only memory"),
        ({"text": "port 5432"}, "already says this"),
        ({"anchor": "type: reference", "text": "type: banana"}, "a known type"),
        ({"target": "MEMORY.md", "anchor": "db.md)", "change": "add-after", "text": "x\n" * 200}, "client loads"),
        ({"text": ""}, "proposed"),
        ({"text": "caf\udce9"}, "UTF-8"),
        ({"text": "password: Tr0ub4dor9q"}, "password"),
        ({"anchor": "About db", "text": "Decision: none"}, "invalid YAML"),
        ({"change": "new-file", "anchor": None}, "already exists"),
        ({"change": "new-file", "anchor": None, "target": "b.md"}, "no frontmatter"),
        ({"change": "new-file", "anchor": None, "target": "b.md", "text": memory("b", type="note")}, "a type"),
    ],
)
def test_a_proposal_that_could_not_be_applied_is_refused(home, folder, changes, cause):
    write(folder, {"db_notes.md": memory("notes")})
    before = contents(home)
    done = propose(home, **changes)
    assert (done.returncode, contents(home)) == (2, before)
    assert cause in done.stderr
    assert "Tr0ub4dor9q" not in done.stderr


def test_a_note_cannot_drive_the_terminal_or_show_a_secret(home, folder):
    note = BY_HAND.format(target="db.md").replace("Codex", '"\\e[2J"') + "\x1b[2J password: Tr0ub4dor9q"
    write(folder, {"memory-contributions/\x1b.md": note})
    shown = inbox(home).stdout + inbox(home, "show", ".md").stdout
    assert "[redacted]" in shown
    assert "\x1b" not in shown
    assert "Tr0ub4dor9q" not in shown


def test_proposals_made_at_once_are_all_kept(home, folder):
    with ThreadPoolExecutor(6) as pool:
        assert not any(pool.map(lambda port: propose(home, text=f"port {port}").returncode, range(6)))
    assert waiting.count(folder) == 6
    assert "6 waiting notes have `db`" in inbox(home, "apply", "db").stderr


LINES = st.sampled_from(["## evidence", "## proposed", "```", "````markdown", "~~~", "<!--", "---", "> a", "", "  b"])
TEXTS = st.lists(LINES, min_size=1).map("\n".join).map(trimmed).filter(bool)


@given(TEXTS.map(str.strip), TEXTS, TEXTS, TEXTS)
def test_no_text_can_pass_for_another_section(anchor, proposed, evidence, uncertainty):
    note = Note("a: #b.md", "replace", "no", anchor, proposed, evidence, uncertainty)
    assert read_note(Document.from_text("note.md", render(note, date(2027, 3, 1)))) == note


def outbox_in(working_folder, folder):
    """Where version 0.1 left a sandboxed agent's notes."""
    return f"{working_folder}/.memvet-outbox-{zlib.crc32(bytes(folder.resolve())):08x}"


def test_an_outbox_is_found_from_its_working_folder_alone(home, folder, tmp_path):
    outbox = outbox_in(tmp_path, folder)
    write(outbox, {"n.md": BY_HAND.format(target="db.md"), ".gitignore": "*\n"})
    assert (waiting.count(folder), waiting.count(folder, tmp_path)) == (0, 1)
    assert "n.md  replace db.md" in inbox(home, cwd=tmp_path).stdout
    assert (os.path.exists(outbox), waiting.count(folder)) == (False, 1)


def test_an_outbox_in_a_project_of_the_dev_folder_is_found_from_anywhere(home, folder):
    write(outbox_in(home / "Development/app", folder), {"n.md": BY_HAND.format(target="db.md")})
    assert "n.md  replace db.md" in inbox(home).stdout


def test_nothing_is_collected_through_a_symlink(home, folder, tmp_path):
    write(home, {"papers/thesis.md": "mine"})
    os.symlink(home / "papers", outbox_in(tmp_path, folder))
    os.mkdir(outbox := outbox_in(home, folder))
    os.symlink(home / "papers/thesis.md", f"{outbox}/n.md")
    assert inbox(home, cwd=tmp_path).stdout == inbox(home).stdout == "No notes are waiting.\n"
    assert (home / "papers/thesis.md").exists()


def sandboxed(home, folder, *arguments, cwd, env=None):
    """`memvet-agent`, with the home mounted read-only."""
    unshare = ("unshare", "--map-root-user", "--mount", "sh", "-ec")
    mount = 'mount --bind -o ro "$HOME" "$HOME"; cd "$PWD"; exec "$@"'
    if run(*unshare, mount, "sh", "true", home=home).returncode:
        missing("this user cannot make a mount namespace")
    agent = (sys.executable, "-c", "from memvet.agent import main; main()", home, home / ".claude", folder)
    return run(*unshare, mount, "sh", *agent, *arguments, home=home, cwd=cwd, env=env)


@pytest.mark.integration
def test_in_a_sandbox_search_works_and_a_proposal_is_refused_aloud(home, folder, tmp_path):
    (work := tmp_path / "work").mkdir()
    assert "db.md" in sandboxed(home, folder, "search", "backups", cwd=work).stdout
    done = sandboxed(home, folder, "propose", *options_for(), cwd=work)
    assert (done.returncode, os.listdir(work)) == (2, [])
    assert "NOT saved" in done.stderr
