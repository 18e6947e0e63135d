"""`memvet search`, as a real process."""

import json
import os

import pytest

from tests.support.folders import TODAY, contents, harness_folder, memory, write
from tests.support.processes import memvet


@pytest.fixture
def folder(home):
    return harness_folder(home)


def results(home, *arguments):
    done = memvet("search", "--format=json", f"--today={TODAY}", *arguments, home=home)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["results"]


def paths(home, *arguments):
    return sorted(result["path"] for result in results(home, *arguments))


def test_a_result_has_file_type_age_and_snippet(home, folder):
    write(folder, {"db.md": memory("Database", "Intro.\nWe chose Postgres.", "project", created="2027-02-01")})
    before = contents(folder)
    done = memvet("search", f"--today={TODAY}", "why", "postgres?", home=home)
    assert (
        done.stdout
        == f"[shared] {folder}/db.md:9  (project, 28 days old)\n    About Database\n    We chose Postgres.\n"
    )
    assert contents(folder) == before


def test_only_live_memories_are_searched_unless_asked(home, folder):
    not_memories = ["log.md", "_templates/a.md", "lint-reports/a.md", "memory-contributions/a.md"]
    write(folder, dict.fromkeys([*not_memories, ".a.md", "a.md~", "archive/old.md", "sub/b.md"], memory("kiwi")))
    write(folder, {"a.md": memory("kiwi", type="user")})
    assert paths(home, "kiwi") == ["a.md", "sub/b.md"]
    assert paths(home, "kiwi", "--archive") == ["a.md", "archive/old.md", "sub/b.md"]
    assert paths(home, "kiwi", "--type=user", "--limit=1") == ["a.md"]
    assert len(paths(home, "kiwi", "--limit=1")) == 1
    assert len(paths(home, "kiwi", f"--limit={10**30}")) == 2


def test_a_folder_that_was_left_behind_is_searched_until_it_is_adopted(home, folder, tmp_path):
    project = home / ".claude/projects/-srv-app/memory"
    write(project, {"a.md": memory("kiwi")})
    [result] = results(home, "kiwi")
    assert (result["path"], result["adopted"]) == (str(project / "a.md"), False)
    (tmp_path / "empty").mkdir()
    assert paths(home, "kiwi", f"--memory-dir={tmp_path / 'empty'}") == []
    assert memvet("adopt", project, f"--memory-dir={folder}", "--yes", home=home).returncode == 0
    assert paths(home, "kiwi") == ["a.md"]


def test_facts_that_stand_only_in_an_index_are_found(home, folder):
    index = (
        "# Index\n\n## Deploying\n\n- Never on a kiwi day.\n\n```sh\nship --mango\n```\n\n- [Db](db.md) — port 6543\n"
    )
    write(folder, {"MEMORY.md": index, "db.md": memory("Db", "It listens on a port.")})

    def found(query):
        return sorted((hit["path"], hit["line"], hit["snippet"]) for hit in results(home, query))

    assert found("kiwi") == [("MEMORY.md", 5, "- Never on a kiwi day.")]
    assert found("mango") == [("MEMORY.md", 8, "ship --mango")]
    assert found("6543") == [("MEMORY.md", 11, "- [Db] — port 6543")]
    assert found("port") == [("db.md", 8, "It listens on a port.")], "a line that only repeats its memory is no result"


def test_files_as_people_save_them(home, folder):
    text = memory("a", "A kiwi.", "user", created="2027-02-27")
    nested = (
        "---\nname: a\ndescription: Note: no quotes\nmetadata:\n  type: User\n  modified: 2027-02-27T01:00:00Z\n---\n"
    )
    files = {"crlf.md": text.replace("\n", "\r\n"), "bom.md": "\ufeff" + text.rstrip(), "é t.md": nested + "A kiwi."}
    write(folder, files)
    found = results(home, "kiwi")
    assert len(found) == 3
    assert {(hit["type"], hit["age_days"], hit["line"], hit["snippet"]) for hit in found} == {("user", 2, 8, "A kiwi.")}


def test_a_file_that_cannot_be_read_is_named_and_stops_nothing(home, folder):
    write(folder, {"latin.md": b"caf\xe9 kiwi", "\udcff.md": "kiwi", "huge.md": "kiwi " * 300_000})
    os.mkfifo(folder / "pipe.md")
    (folder / "loop.md").symlink_to("loop.md")
    assert paths(home, "kiwi") == ["\\xff.md", "latin.md"]
    warnings = memvet("search", "kiwi", home=home).stderr
    assert "huge.md is larger than" in warnings
    assert "latin.md is not valid UTF-8" in warnings


@pytest.mark.parametrize("format", ["text", "json"])
def test_no_secret_or_control_character_is_shown_or_cached(home, folder, format):
    token, password, key = "ghp_" + "a1B2" * 9, "Tr0ub4dor9q", "MIIEvQIBADANBgkq" * 4
    pem = "-----BEGIN " + f"PRIVATE KEY-----\n{key}\nkiwi{key}\n-----END PRIVATE KEY-----"
    files = {
        "cut.md": memory("cut", "x" * 185 + f"/kiwi/{token}"),
        "again.md": memory("again", f"password: {password}\nkiwi logs in with {password}", description=f"kiwi {token}"),
        "key.md": memory("key", f"{pem}\n(The kiwi key.)"),
        "\x1b[2J.md": memory("escape", "kiwi \x1b]0;title\x07 \x9b31m \u202e", type='"\\e[1m"'),
    }
    write(folder, files)
    shown = memvet("search", "kiwi", f"--format={format}", home=home).stdout
    cached = b"".join(path.read_bytes() for path in (home / ".cache/memvet").iterdir())
    for secret in (token[:8], password, key[:16]):
        assert secret not in shown
        assert secret.lower().encode() not in cached.lower()
    assert shown.replace("\n", "").isprintable()
    assert "\\u001b" not in shown
    assert {hit["path"]: hit["line"] for hit in results(home, "kiwi")}["key.md"] == 12


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([" "], "empty"), (["a", "--limit=0"], "--limit"), (["a", "--memory-dir=nowhere"], "is not a folder")],
)
def test_refusals(home, folder, arguments, cause):
    done = memvet("search", *arguments, home=home)
    assert done.returncode == 2
    assert cause in done.stderr


def test_a_query_may_start_with_a_dash(home, folder):
    write(folder, {"a.md": memory("a", "Never pass --no-verify.")})
    assert paths(home, "--", "--no-verify") == ["a.md"]
