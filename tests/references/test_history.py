"""A warning says what happened."""

import pytest

from tests.support.folders import write
from tests.support.processes import git

LATER = "2026-03-01"


def test_a_deletion_names_its_commit(place):
    place.commit("app", ["src/a.py", "src/b.py"])
    commit = place.commit("app", delete=["src/a.py"], date=LATER)
    finding = place.findings("See `src/a.py:12`.")["src/a.py"]
    assert finding.message == f"mentions `src/a.py`, which was deleted in commit {commit} of `app` on 2026-03-01"
    assert (finding.severity, finding.line, finding.replacement) == ("warning", 8, "")


@pytest.mark.parametrize(
    ("written", "replacement"),
    [
        ("pkg/src/a.py", "pkg/src/c.py"),
        ("./src/a.py", "./src/c.py"),
        ("a.py", "c.py"),
        ("app/pkg/src/a.py", "app/pkg/src/c.py"),
        ("~/Development/app/pkg/src/a.py", "~/Development/app/pkg/src/c.py"),
        ("{dev}/app/pkg/src/a.py", "{dev}/app/pkg/src/c.py"),
    ],
)
def test_a_chain_of_renames_ends_in_a_path_of_the_same_form(place, written, replacement):
    place.commit("app", ["pkg/src/a.py"])
    place.commit("app", move={"pkg/src/a.py": "b.py"}, date=LATER)
    place.commit("app", move={"b.py": "pkg/src/c.py"}, date=LATER)
    [finding] = place.findings(f"See `{written.format(dev=place.dev)}`.").values()
    assert "was renamed to `pkg/src/c.py`" in finding.message
    assert finding.replacement == replacement.format(dev="~/Development")


def test_a_chain_that_ends_in_a_deletion_has_no_replacement(place):
    place.commit("app", ["src/a.py", "keep.py"])
    place.commit("app", move={"src/a.py": "src/b.py"}, date=LATER)
    last = place.commit("app", delete=["src/b.py"], date=LATER)
    finding = place.findings("See `src/a.py`.")["src/a.py"]
    assert finding.message.endswith(f"and deleted in commit {last} of `app`")
    assert not finding.replacement


def test_a_tail_that_fitted_two_files_has_no_replacement(place):
    place.commit("app", ["x/src/a.py", "y/src/a.py"])
    place.commit("app", move={"x/src/a.py": "x/src/b.py", "y/src/a.py": "y/src/c.py"}, date=LATER)
    finding = place.findings("See `src/a.py`.")["src/a.py"]
    assert (finding.severity, finding.replacement) == ("warning", "")


def test_the_hits_of_a_moved_folder_share_a_group(place):
    place.commit("app", ["lib/old/a.py", "lib/old/deep/b.py"])
    place.commit("app", move={"lib/old": "lib/new"}, date=LATER)
    findings = place.findings("`lib/old/a.py`, `lib/old/deep/b.py`, `lib/old/` and `lib/old/*.py`").values()
    assert {finding.group for finding in findings} == {"lib/old/ moved to lib/new/"}
    assert {f.replacement for f in findings} == {"lib/new/a.py", "lib/new/deep/b.py", "lib/new/", "lib/new/*.py"}


def test_a_file_needs_no_extension_when_history_had_it(place):
    place.commit("app", ["Dockerfile", ".env.example", "main.py"])
    place.commit("app", delete=["Dockerfile", ".env.example"], date=LATER)
    severities = place.severities("`Dockerfile`, `.env.example`, `Makefile` and `.trim`")
    assert severities == {"Dockerfile": "warning", ".env.example": "warning"}


def test_a_staged_rename_counts(place):
    place.commit("app", ["src/a.py"])
    git("mv", "src/a.py", "src/c.py", cwd=place.dev / "app")
    assert place.findings("`src/a.py`")["src/a.py"].replacement == "src/c.py"


def test_changes_that_are_not_committed_count(place):
    place.commit("app", ["src/a.py", "src/b.py"])
    git("mv", "src/a.py", "src/c.py", cwd=place.dev / "app")
    (place.dev / "app/src/b.py").unlink()
    write(place.dev, {"app/src/new.py": ""})
    findings = place.findings("`src/a.py`, `src/b.py` and `src/new.py`")
    assert set(findings) == {"src/a.py", "src/b.py"}
    assert findings["src/a.py"].replacement == "src/c.py"
    assert findings["src/b.py"].message.endswith("was deleted in the uncommitted changes of `app`")


@pytest.mark.parametrize(
    ("body", "keys", "expected"),
    [
        ("See `a.py`.", {}, ["warning"]),
        ("See `a.py`.", {"written": "2026-04-01"}, ["note"]),
        ("See `a.py`.", {"written": "2026-04-01", "created": "2026-02-01"}, ["warning"]),
        ("The cache is gone. See `a.py`.", {"written": "2026-04-01"}, ["note"]),
        ("The cache is gone. See `a.py`.", {"written": "2026-04-01", "created": "2026-02-01"}, ["note"]),
        ("It is gone. See `a.py`.", {"written": "2026-04-01", "modified": "2026-02-01T10:00:00.000Z"}, ["warning"]),
        ("The legacy `src/a.py` is dead code.", {"written": "2026-04-01"}, ["warning"]),
        ("Deleted:\n\n- the cache\n- `a.py`", {"written": "2026-04-01"}, []),
        ("- The cache is gone.\n- See `src/a.py`.", {"written": "2026-04-01"}, ["warning"]),
        ("`src/a.py` wurde entfernt.", {"written": "2026-04-01"}, []),
        ("`src/a.py` had a cache.\n\nWe removed `src/a.py`.", {"written": "2026-04-01"}, []),
        ("See `src/a.py`.", {"written": "2026-04-01"}, ["warning"]),
        ("We removed `src/a.py`.", {"written": "2026-04-01"}, []),
        ("`src/a.py` was\ndeleted.", {"written": "2026-04-01"}, []),
        ("`src/a.py`\n-> ABSENT, as it should be.", {"written": "2026-04-01"}, []),
        ("Removed: " + "`src/b.py`, " * 20 + "and `src/a.py`.", {"written": "2026-04-01"}, []),
        ("See `a.py`.", {"written": "2026-04-01", "description": "What is gone"}, ["note"]),
        ("See `a.py`.", {"description": "What is gone"}, ["warning"]),
        ("See `a.py`.", {"written": "2026-04-01", "type": "feedback"}, ["note"]),
        ("See a.py.", {"written": "2026-04-01"}, ["note"]),
        ("See a.py.", {}, ["warning"]),
        ("The cache is gone. Its tests were deleted. See `src/a.py`.", {"written": "2026-04-01"}, ["note"]),
        ("**Files to delete (one):**\n- `src/a.py`", {"written": "2026-04-01"}, []),
        ("Old sessions are deleted by `src/a.py`.", {"written": "2026-04-01"}, ["note"]),
        ("We moved the retries to `src/a.py`.", {"written": "2026-04-01"}, ["note"]),
        ("`src/a.py` no longer logs passwords.", {}, ["warning"]),
        ("To recreate the tables, run `src/a.py`.", {"written": "2026-04-01"}, ["warning"]),
        ("`src/a.py` no longer exists.", {"written": "2026-04-01"}, []),
        ("**Delete**:\n- `src/a.py`", {"written": "2026-04-01"}, []),
        ("We got rid of `src/a.py`.", {"written": "2026-04-01"}, []),
        ("`src/a.py` became `src/b.py`.", {"written": "2026-04-01"}, []),
        ("Do not recreate `src/a.py`.", {"written": "2026-04-01"}, []),
        ("| Old | New |\n|-|-|\n| `src/a.py` | `src/b.py` |", {"written": "2026-04-01"}, []),
        ("| Old | New |\n|-|-|\n| `src/b.py` | `src/a.py` |", {"written": "2026-04-01"}, ["warning"]),
        ("Delete `src/a.py` too.", {"written": "2026-04-01"}, []),
        ("Never delete `src/a.py`.", {"written": "2026-04-01"}, ["warning"]),
        ("We removed the cache. See `src/a.py`.", {"written": "2026-04-01"}, ["note"]),
        ("We removed the cache from `src/a.py`.", {}, ["warning"]),
    ],
)
def test_dates_and_wording_decide_the_severity(place, body, keys, expected):
    place.commit("app", ["src/a.py", "src/b.py"])
    place.commit("app", delete=["src/a.py"], date=LATER)
    assert list(place.severities(body, **keys).values()) == expected


def test_git_dates_each_line_of_a_memory_that_it_keeps(place):
    place.commit("app", {"a.py": "def first_one(): ...\ndef second_one(): ...\n"})
    place.commit("app", {"a.py": ""}, date=LATER)
    for body, day in ("`first_one`", "2026-02-01"), ("`first_one`\n\n`second_one`", "2026-04-01"):
        place.remember(f"## What was replaced\n\n{body}", written="2026-05-01")
        place.commit(place.memory, date=day)
    assert place.severities() == {"first_one": "warning", "second_one": "note"}


def test_a_symbol_is_a_warning_only_when_its_definition_went(place):
    place.commit("app", {"a.js": "function startClock() {\n  setInterval(tick, 5);\n}\n", "b.js": "startClock();\n"})
    commit = place.commit("app", {"a.js": "", "CHANGELOG.md": "startClock"}, date=LATER)
    place.commit("app", {"b.js": ""}, date="2026-03-02")
    findings = place.findings("`startClock()` uses `setInterval` and `neverHere`.")
    assert f"removed from `a.js` in commit {commit}" in findings["startClock()"].message
    assert [finding.severity for finding in findings.values()] == ["warning"]


@pytest.mark.parametrize(
    ("file", "line", "name"),
    [
        ("a.css", ".totalRow {", "totalRow"),
        ("a.sh", "run_all() {  # in order", "run_all"),
        ("a.py", "from db import connect as open_db", "open_db"),
        ("a.py", "from .order_list import OrderList", "order_list"),
        ("a.ts", "run((_error, text) => text);", "_error"),
    ],
)
def test_ways_to_define_a_symbol(place, file, line, name):
    place.commit("app", {file: f"{line}\n"})
    place.commit("app", {file: ""}, date=LATER)
    assert place.severities(f"`{name}`") == {name: "warning"}


def test_a_test_that_is_named_with_its_file_is_looked_for_too(place):
    place.commit("app", {"tests/a.py": "def test_old(): ...\ndef test_kept(): ...\n"})
    place.commit("app", {"tests/a.py": "def test_kept(): ...\n"}, date=LATER)
    assert place.severities("`tests/a.py::Suite::test_old` and `tests/a.py:test_kept`") == {"test_old": "warning"}


def test_a_string_that_went_may_live_on_outside_the_code(place):
    place.commit("app", {"a.js": "db.from('order_lines');\nconst readLines = 1;\n"})
    place.commit("app", {"a.js": ""}, date=LATER)
    severities = place.severities("`order_lines` and `readLines`")
    assert severities == {"order_lines": "note", "readLines": "warning"}


def test_a_definition_is_better_evidence_than_a_later_string(place):
    place.commit("app", {"a.py": "def old_way(): ...\n", "b.py": "patch('old_way')\n"})
    commit = place.commit("app", {"a.py": ""}, date=LATER)
    place.commit("app", {"b.py": ""}, date="2026-03-02")
    assert f"from `a.py` in commit {commit}" in place.findings("`old_way`")["old_way"].message


def test_a_document_neither_keeps_a_symbol_alive_nor_proves_its_removal(place):
    place.commit("app", {"plan.md": "Call `do_it()`.", "old.md": "def other_one(): ...", "a.py": "def do_it(): ..."})
    place.commit("app", delete=["old.md", "a.py"], date=LATER)
    assert place.severities("`do_it()` and `other_one()`") == {"do_it()": "warning"}


@pytest.mark.parametrize(
    ("body", "written", "replacement"),
    [
        ("The tables are in `db/schema/one.sql`.", "2026-02-01", "db/core/one.sql"),
        ("The tables are in `db/schema/one.sql`.", "2026-04-01", ""),
        ("We went from flat `db/schema/one.sql` to a folder for each part.", "2026-02-01", ""),
        ("The ledger's key is `db/schema/one.sql`.", "2026-02-01", ""),
        ("See `db/schema/one.sql`.\n\nWe moved `db/schema/one.sql` last week.", "2026-02-01", ""),
    ],
)
def test_only_the_strongest_proof_gives_a_replacement(place, body, written, replacement):
    place.commit("app", ["db/schema/one.sql"])
    place.commit("app", move={"db/schema/one.sql": "db/core/one.sql"}, date=LATER)
    [finding] = place.findings(body, written=written).values()
    assert (finding.severity, finding.replacement) == ("warning", replacement)
    assert "`db/core/one.sql`" in finding.fix


def test_each_finding_names_its_case(place):
    place.commit("app", {"src/a.py": "", "src/b.py": "", "src/c.py": "", "src/d.py": "", "e.py": "get('old_key')\n"})
    place.commit("app", delete=["src/a.py", "src/b.py"], date="2026-01-10")
    place.commit("app", delete=["src/c.py", "e.py"], date=LATER)
    assert place.cases("`src/a.py`, `b.py`, `src/c.py`, `old_key` and `src/f.py`") == {
        "src/a.py": "removed-unnoticed",
        "b.py": "removed-earlier",
        "src/c.py": "removed-since-written",
        "old_key": "namesake",
        "src/f.py": "never-committed",
    }


def test_a_dependency_that_was_once_committed_is_not_the_projects(place):
    place.commit("app", ["env/lib/site-packages/web/responses.py", "src/web/requests.py", "main.py"])
    place.commit("app", delete=["env", "src"], date=LATER)
    severities = place.severities("`web/responses.py` and `web/requests.py`")
    assert severities == {"web/requests.py": "warning"}


def test_a_symbol_ties_a_memory_to_the_only_repository_that_had_it(place):
    place.commit("app", {"a.js": "const [draftText, setDraft] = useState();\n", "b.js": ""})
    place.commit("app", {"a.js": ""}, delete=["b.js"], date=LATER)
    place.commit("other", ["main.py"])
    assert place.severities("`draftText` and `b.js`") == {"draftText": "warning", "b.js": "note"}


def test_without_history_words_of_removal_silence_a_path(place):
    write(place.dev, {"app/src/keep.py": ""})
    assert place.severities("We removed `src/a.py`. `src/b.py` was renamed. See `src/c.py`.") == {"src/c.py": "warning"}


def test_an_elixir_function_belongs_to_its_module(place):
    module = "defmodule Shop.{} do\n  def total(a, b), do: a\n  def empty?(a), do: a\nend\n"
    place.commit("app", {"lib/cart.ex": module.format("Cart"), "lib/order.ex": module.format("Order")})
    place.commit("app", {"lib/cart.ex": "defmodule Shop.Cart do\n  def empty?(a), do: a\nend\n"}, date=LATER)
    body = "`Shop.Cart.total/2`, `Cart.empty?/1`, `Shop.Order.total/2`, `Shop.Tax.total/2`"
    assert place.severities(body) == {"Shop.Cart.total/2": "warning"}


def test_a_partial_clone_still_shows_a_plain_rename(place):
    place.commit("../origin", ["src/a.py", "src/b.py"])
    place.commit("../origin", ["src/d.py"], move={"src/a.py": "src/c.py"}, delete=["src/b.py"], date=LATER)
    git("config", "uploadpack.allowFilter", "true", cwd=place.home / "origin")
    git("clone", "-q", "--filter=blob:none", (place.home / "origin").as_uri(), "app", cwd=place.dev)
    assert place.findings("`src/a.py`")["src/a.py"].replacement == "src/c.py"


def test_a_path_from_the_projects_root_may_start_with_a_slash(place):
    place.commit("app", ["src/a.rs", "src/b.rs"])
    commit = place.commit("app", delete=["src/a.rs"], date=LATER)
    [finding] = place.findings("See `/src/a.rs` and `/src/b.rs`.").values()
    assert (finding.subject, finding.severity, commit in finding.message) == ("/src/a.rs", "warning", True)


def test_a_list_of_deleted_files_is_not_warned_of(place):
    place.commit("app", ["src/a.py", "src/b.py", "src/c.py"], date="2020-01-01")
    place.commit("app", delete=["src/a.py", "src/b.py"], date="2020-01-02")
    findings = place.findings("## Files deleted\n\n- `src/a.py`\n\n## Files to know\n\n- `src/b.py`")
    assert {subject: finding.severity for subject, finding in findings.items()} == {"src/b.py": "warning"}


def test_a_typescript_import_is_not_reported(place):
    place.commit("app", ["src/api/client.ts"])
    findings = place.findings("Import `./api/client.js`, and see `src/api/gone.js`.")
    assert list(findings) == ["src/api/gone.js"]


def test_a_patch_may_hold_any_bytes(place):
    """Git looks for a NUL only in the first 8,000 bytes."""
    place.commit("app", {"a.py": "def old_way(): ...\n", "manual.eps": "text\n" * 2000 + "\0\1 x y z\n"})
    place.commit("app", {"a.py": ""}, date=LATER)
    place.commit("app", delete=["manual.eps"], date="2026-03-02")
    assert place.severities("`old_way()`") == {"old_way()": "warning"}


def test_large_data_files_do_not_use_up_the_budget_for_patches(place, monkeypatch):
    monkeypatch.setattr("memvet.probe.history.MAX_BYTES", 1_000_000)
    place.commit("app", {"a.py": "def old_way(): ...\n", "data.csv": "1,2,3\n" * 400_000})
    place.commit("app", {"a.py": ""}, date=LATER)
    place.commit("app", delete=["data.csv"], date="2026-03-02")
    assert place.severities("`old_way()`") == {"old_way()": "warning"}


def test_of_namesakes_that_went_together_the_same_one_is_named_in_every_run(place):
    folders = [f"app{number:02}/billing" for number in range(30)]
    place.commit("app", [f"{folder}/{name}" for folder in folders for name in ("a.py", "../keep.py")])
    place.commit("app", delete=folders, date="2026-03-01")
    assert place.findings("It is in `billing/`.")["billing/"].group == "app00/billing/ is gone"
