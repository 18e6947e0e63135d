"""The forms in which people and clients really write memories, each through every rule."""

import shutil
import unicodedata

import pytest

from tests.support.folders import harness_folder, index, memory, write
from tests.support.linting import findings_in


@pytest.fixture
def lint(home):
    """Lint some files. Unless an index is among them, they are all listed in one."""
    folder = harness_folder(home)

    def lint(files):
        listing = "".join(f"- [Title](<{name}>) — hook\n" for name in files if "/" not in name)
        write(folder, {"MEMORY.md": listing, **files})
        return findings_in(home)

    lint.folder = folder
    return lint


def told(findings):
    return [(finding.rule, finding.location, finding.message) for finding in findings]


def project(frontmatter):
    return f"---\nname: Plan\ndescription: The plan\n{frontmatter}\n---\n\nA fact.\n"


STALE = [("stale-project", "describes an event 59 days old")]


@pytest.mark.parametrize(
    "text",
    [
        project("type: project\ncreated: 2027-03-01\nevent_date: 2027-01-01"),
        project("metadata:\n  type: project\n  created: 2027-03-01\n  event_date: 2027-01-01"),
        project("type: user\nmetadata:\n  type: project\n  created: 2027-01-01"),
        project("type: project\ncreated: 2027-01-01\noriginSessionId: 1a2b\nnode_type: memory\nmodified: 2027-02-28"),
        project("type: project\ncreated: 2027-01-01  # today"),
        project('type: project\ncreated: "2027-01-01   # today"'),
        project("type: project\ncreated: '2027-01-01'"),
        project("type: project\ncreated: 2027-01-01T14:51:48.976Z"),
        project("type: project\ncreated: 2027-01-01 14:51"),
        project("type: Project  \ncreated: 2027-01-01 "),
        "\n\n" + project("type: project\ncreated: 2027-01-01").replace("---\n", "---  \n"),
        project("type: project\ncreated: 2027-01-01").replace("\n", "\r\n"),
        "\ufeff" + project("type: project\ncreated: 2027-01-01"),
        project("type: project\ncreated: 2027-01-01").removesuffix("\n\nA fact.\n"),
    ],
)
def test_these_all_read_as_the_same_old_project(lint, text):
    assert [(finding.rule, finding.message) for finding in lint({"a.md": text}) if finding.fails] == STALE


def test_a_native_folder_needs_no_created_date(lint):
    (lint.folder / "log.md").unlink()
    shutil.rmtree(lint.folder / "_templates")
    assert lint({"a.md": memory("a", created=None)}) == []


def test_a_memory_from_before_the_install_gets_only_a_note_for_created(lint, home):
    write(home, {".claude/memvet/install.json": '{"preexisting": ["old.md"]}'})
    findings = lint({"old.md": memory("old", created=None), "new.md": memory("new", created=None)})
    severities = [(finding.path, finding.severity) for finding in findings if finding.rule == "frontmatter"]
    assert severities == [("new.md", "warning"), ("old.md", "note")]


def test_a_misspelt_key_gets_a_suggestion(lint):
    [finding] = lint({"a.md": memory("a", superceded_by="b.md")})
    assert finding.fix == "Did you mean `superseded_by`?"


@pytest.mark.parametrize(
    ("description", "cause", "quoted"),
    [
        ("Decision: X over Y", "holds a colon", '"Decision: X over Y"'),
        ("`make` is slow", "starts with `", '"`make` is slow"'),
        ("@scope/pkg is ours", "starts with @", '"@scope/pkg is ours"'),
        ('"Done" means deployed', 'starts with "', r'"\"Done\" means deployed"'),
        ("**Never** on Fridays", "starts with *", '"**Never** on Fridays"'),
        ("[draft] the plan", "starts with [", '"[draft] the plan"'),
        ("see PR #7", "after ` #`", '"see PR #7"'),
    ],
)
def test_a_line_that_needs_quotes_is_one_warning_and_the_memory_is_still_read(lint, description, cause, quoted):
    faulty = memory("The plan", type="project", description=description, event_date="2027-01-01")
    stale, fault = sorted(lint({"a.md": faulty, "b.md": memory("b", "See [[the-plan]].")}), key=lambda f: -f.line)
    assert (stale.rule, stale.message) == STALE[0]
    assert (fault.rule, fault.severity, fault.line) == ("frontmatter", "warning", 3)
    assert cause in fault.message
    assert fault.fix == f"Write the line as: description: {quoted}"


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("2026/03/01", "not in the form YYYY-MM-DD"),
        ("1 March 2026", "not in the form YYYY-MM-DD"),
        ("03/04/2026", "ambiguous"),
        ("2026-02-30", "not a day of the calendar"),
        ("YYYY-MM-DD", "placeholder"),
    ],
)
def test_an_unclear_date_is_named_and_never_guessed(lint, written, cause):
    [finding] = lint({"a.md": memory("a", type="project", event_date=written)})
    assert (finding.rule, finding.line) == ("frontmatter", 6)
    assert written in finding.message
    assert cause in finding.message


@pytest.mark.parametrize("updates", ["[old.md]", "old.md", "\n  - old.md", "old", "archive/old.md", '"[[old]]"'])
def test_every_spelling_of_updates_finds_the_old_memory(lint, updates):
    files = {"new.md": memory("new", updates=updates), "archive/old.md": memory("old")}
    message = "is superseded by `new.md`, but does not say so in `superseded_by`"
    assert told(lint(files)) == [("supersession-chain", "archive/old.md:1", message)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (memory("a", "café").encode("latin-1"), "UTF-8"),
        (memory("a").encode("utf-16"), "UTF-8"),
        (memory("a").replace("type:", "name: again\ntype:"), "duplicate key `name`"),
        (memory("a").replace("\n", "\r"), "bare CR"),
        (memory("a").replace("type: ", "type:\xa0"), "no-break space"),
        ("Just a fact.\n", "no frontmatter"),
        ("", "no frontmatter"),
    ],
)
def test_a_damaged_memory_is_one_finding_and_still_a_link_target(lint, content, cause):
    [finding] = lint({"a.md": content, "b.md": memory("b", "See [[a]].")})
    assert finding.path == "a.md"
    assert cause in finding.message


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("a.md", "- [T](a.md) — hook"),
        ("a.md", "* [T](a.md): hook"),
        ("a.md", "1. **[T](a.md)** - hook"),
        ("a.md", "The details are in [a file](a.md)."),
        ("a.md", "| Topic | File |\n|---|---|\n| T | [a](a.md) |"),
        ("a.md", "- [T](./a.md)"),
        ("a.md", "- [T](a.md#part)"),
        ("a.md", '- [T](a.md "title")'),
        ("a.md", "- [T][ref]\n\n[ref]: a.md"),
        ("a.md", "- [[a]]"),
        ("a.md", "- a.md — hook"),
        ("a.md", "- `a.md` — hook"),
        ("a.md", "- Topic: see a.md."),
        ("a.md", "\ufeff- [T](a.md) — hook\r\n"),
        ("my notes.md", "- [T](my%20notes.md)"),
        ("my notes.md", "- [T](my notes.md)"),
        ("my notes.md", "- my notes.md — hook"),
        ("100%25.md", "- [T](100%25.md)"),
        ("c#.md", "- [T](c#.md)"),
        ("记忆.md", "- [T](记忆.md)"),
        (unicodedata.normalize("NFD", "café.md"), "- [T](café.md)"),
    ],
)
def test_these_all_count_as_indexed(lint, name, line):
    assert told(lint({name: memory("a"), "MEMORY.md": line})) == []


def test_a_link_may_spell_out_the_whole_path(lint, home):
    lines = f"- [A]({lint.folder}/a.md)\n- [B](~/{lint.folder.relative_to(home)}/b.md)\n- [C](/elsewhere/c.md)\n"
    findings = lint({"a.md": memory("a"), "b.md": memory("b"), "c.md": memory("c"), "MEMORY.md": lines})
    assert told(findings) == [("orphan", "c.md", "is not in the index")]


@pytest.mark.parametrize("line", ["One line each: `- [Title](a.md) — hook`.", "```\n- [Title](a.md)\n```"])
def test_a_link_inside_code_is_no_link(lint, line):
    assert told(lint({"a.md": memory("a"), "MEMORY.md": line})) == [("orphan", "a.md", "is not in the index")]


@pytest.mark.parametrize(
    "link",
    ["feedback_no_mocks", "feedback-no-mocks", "Feedback_No_Mocks", "no-mocks", "Use real parts", "use-real-parts"],
)
def test_a_wikilink_finds_its_memory_by_stem_or_name(lint, link):
    findings = lint({"feedback_no_mocks.md": memory("Use real parts"), "b.md": memory("b", f"[[{link}]] [[mocks]]")})
    assert [finding.subject for finding in findings] == ["mocks"]


def test_these_are_not_memories(lint):
    names = ["_templates/x.md", "lint-reports/2027-01-01.md", ".hidden.md", ".git/x.md", "a.md~", "a.md.bak", "#a.md#"]
    assert lint({"MEMORY.md": index(), **dict.fromkeys(names, "no frontmatter, and [[no link]]")}) == []
