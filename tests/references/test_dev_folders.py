"""Dev folders as people have them."""

import os
import sys

import pytest

from memvet.host import Host
from memvet.host.remote_host import START, RemoteHost
from tests.support.folders import contents, write
from tests.support.processes import git

PLANTED = "`src/gone.py`, `elsewhere/gone.py`, `do_thing()`, `Mod.fun/2` and `src/here.py`"
WITH_HISTORY = {"src/gone.py": "note"}
WITHOUT_HISTORY = {"src/gone.py": "warning", "elsewhere/gone.py": "warning", "do_thing()": "note", "Mod.fun/2": "note"}


@pytest.mark.parametrize("project", ["app", ".", "work/client/app"])
def test_a_clear_path_that_git_never_had_is_a_note_if_its_folder_exists(place, project):
    place.commit(project, ["src/here.py"])
    assert place.severities(PLANTED) == WITH_HISTORY


def test_outside_git_a_clear_path_is_enough(place):
    place.commit("other", ["README.md"])
    write(place.dev, {"app/src/here.py": "", "app/node_modules/x/src/gone.py": "do_thing"})
    assert place.severities(PLANTED) == WITHOUT_HISTORY


def test_a_shallow_clone_has_no_history_to_ask(place):
    place.commit("../origin", ["src/here.py", "elsewhere/gone.py"])
    place.commit("../origin", delete=["elsewhere"])
    git("clone", "-q", "--depth=1", (place.home / "origin").as_uri(), "app", cwd=place.dev)
    assert place.severities(PLANTED) == WITHOUT_HISTORY


def test_nor_has_a_repository_without_commits(place):
    write(place.dev, {"src/here.py": ""})
    git("init", "-q", cwd=place.dev)
    assert place.severities(PLANTED) == WITHOUT_HISTORY


def test_a_missing_dev_folder_matters_only_when_there_is_something_to_check(place):
    place.dev.rmdir()
    assert place.findings("Nothing to look up.\n\n```\nsrc/example.py\n```") == {}
    place.remember(PLANTED)
    result = place.result()
    assert (result.status, result.findings) == ("could-not-check", [])
    assert "--dev-dir" in result.reason


@pytest.mark.parametrize(
    ("body", "keys", "is_dead"),
    [
        ("`src/config.py`", {"repository": "billing"}, True),
        ("`src/config.py`", {"repository": "~/Development/billing"}, True),
        ("`src/config.py`", {"repository": "git@example.com:team/billing.git"}, True),
        ("In Billing, see `src/config.py`.", {}, True),
        ("`src/invoice.py` reads `src/config.py`.", {}, True),
        ("In the shop, see `src/config.py`.", {}, False),
        ("`src/config.py`", {}, False),
    ],
)
def test_a_namesake_in_another_repository_hides_nothing(place, body, keys, is_dead):
    place.commit("shop", ["src/config.py"])
    place.commit("billing", ["src/config.py", "src/invoice.py"])
    place.commit("billing", delete=["src/config.py"], date="2026-03-01")
    assert place.severities(body, **keys) == ({"src/config.py": "warning"} if is_dead else {})


def test_a_declared_repository_may_be_outside_the_dev_folder_or_absent(place):
    place.commit("../code/app", ["src/here.py"])
    assert place.severities(PLANTED, repository="~/code/app") == WITH_HISTORY
    assert place.severities(PLANTED, repository="~/code/lost") == {"~/code/lost": "note"}


def test_a_stale_worktree_hides_nothing_and_its_new_files_exist(place):
    place.commit("app", ["src/a.py", "src/b.py"])
    git("worktree", "add", "-q", "../app-feature", cwd=place.dev / "app")
    place.commit("app-feature", ["src/new.py"])
    place.commit("app", delete=["src/a.py"], date="2026-03-01")
    assert place.severities("`src/a.py` and `src/new.py`") == {"src/a.py": "warning"}


def test_submodules_have_files_and_history_of_their_own(place):
    place.commit("../library", {"src/a.c": "int do_thing;", "src/b.c": ""})
    commit = place.commit("../library", delete=["src/b.c"], date="2026-03-01")
    place.commit("app", ["README.md"])
    git("-c", "protocol.file.allow=always", "submodule", "add", place.home / "library", "vendor", cwd=place.dev / "app")
    place.commit("app")
    [finding] = place.findings("`vendor/src/a.c`, `vendor/src/b.c`, `do_thing`").values()
    assert f"`vendor/src/b.c`, which was deleted in commit {commit}" in finding.message
    git("submodule", "deinit", "-q", "vendor", cwd=place.dev / "app")
    assert place.findings("`vendor/src/a.c`") == {}


def test_ignored_files_are_neither_dead_nor_searched(place):
    place.commit("app", {".gitignore": "out/\n*.local.json\n", "web/conf/base.json": "", "a.js": "let do_thing;"})
    place.commit("app", delete=["a.js"], date="2026-03-01")
    write(place.dev, {"app/out/built.js": "do_thing", "app/web/conf/a.local.json": ""})
    body = "`out/built.js`, `out/unbuilt.js`, `conf/a.local.json`, `conf/b.local.json`, `do_thing`"
    assert place.severities(body) == {"do_thing": "warning"}


def test_paths_outside_the_dev_folder(place):
    write(place.home, {".config/tool/here.toml": "", ".claude/settings.json": "{}"})
    body = "`~/.config/tool/here.toml`, `~/.config/tool/gone.toml`, `/Users/other/a.py`, `settings.json`, `log.md`"
    assert place.severities(body) == {"~/.config/tool/gone.toml": "warning"}


def test_a_memory_in_the_repository_does_not_vouch_for_itself(place):
    write(place.dev, {".claude/memory/a.md": "`do_thing()`", ".claude/memory/.last-run.json": "do_thing"})
    [finding] = place.result(memory_dir=str(place.dev / ".claude/memory")).findings
    assert finding.subject == "do_thing()"


def test_odd_files_do_not_stop_the_search(place):
    write(place.dev, {"app/src/here.py": " " * 100_000 + "found_late", os.fsdecode(b"app/\xff.py"): "in_odd_name"})
    os.mkfifo(place.dev / "app/pipe.py")
    (place.dev / "app/loop").symlink_to("loop")
    (place.dev / "up").symlink_to(".")
    assert place.severities(f"{PLANTED}, `found_late`, `in_odd_name`") == WITHOUT_HISTORY


def test_a_search_that_is_shared_among_cores_reads_every_file(place):
    write(place.dev, {f"app/{number}.py": f"name_{number}" for number in range(1200)})
    assert place.severities(" ".join(f"`name_{number}`" for number in range(1201))) == {"name_1200": "note"}


def test_linting_runs_no_configured_program_and_writes_nothing(place):
    place.commit("app", {"src/a.py": "def do_thing(): ...\n", "src/b.py": "", ".gitattributes": "* filter=x diff=x\n"})
    write(place.dev, {"app/src/a.py": "changed\n"})
    (place.dev / "app/src/b.py").unlink()
    for key in ("core.fsmonitor", "filter.x.clean", "diff.x.textconv", "diff.external", "core.pager"):
        git("config", key, f"touch {place.home}/ran; false", cwd=place.dev / "app")
    place.remember("`do_thing()` and `src/b.py`", cites="[src/*.py]")
    before = contents(place.dev), contents(place.memory)
    assert place.severities() == {"src/b.py": "warning"}
    assert place.severities(rule="stale-citation") == {"src/*.py": "warning"}
    assert (contents(place.dev), contents(place.memory)) == before
    assert not (place.home / "ran").exists()


def test_the_number_of_questions_does_not_grow_with_the_memories(place):
    class Counting(Host):
        calls = 0

        def call(self, question, /, *args, **kwargs):
            self.calls += 1
            return question(*args, **kwargs)

    place.commit("app", ["keep.py", *(f"src/{number}a.py" for number in range(20))])
    place.commit("app", delete=["src"], date="2026-03-01")
    counts = []
    for memories in (1, 20):
        for number in range(memories):
            place.remember(f"`src/{number}a.py` has `name_{number}`.", name=f"m{number}")
        host = Counting()
        assert len(place.result(host=host).findings) == memories
        counts.append(host.calls)
    assert counts[0] == counts[1]


@pytest.mark.parametrize("rule", ["dead-reference", "stale-citation"])
def test_a_remote_host_gives_the_same_findings(place, rule):
    place.commit("app", ["src/here.py", "src/a.py"])
    place.commit("app", move={"src/a.py": "src/b.py"}, date="2026-03-01")
    place.remember(f"{PLANTED}, `src/a.py`", cites="[src/a.py, src/**]")
    host = RemoteHost("local", ["sh", "-c", START.replace("python3", sys.executable)], timeout=60)
    try:
        findings = place.result(rule, host).findings
        assert not (place.home / ".cache").exists()
        assert findings == place.result(rule).findings != []
    finally:
        host.close()


def test_a_loose_file_of_the_dev_folder_ties_a_memory_to_nothing(place):
    place.commit("app", ["src/here.py"])
    write(place.dev, {"CLAUDE.md": ""})
    assert place.severities("`CLAUDE.md` and `src/gone.py`") == {"src/gone.py": "note"}


def test_a_symlink_or_a_crlf_gitignore_does_not_change_what_is_ignored(place):
    (place.dev / "link").symlink_to("src")
    place.commit(".", {".gitignore": "*.tmp.py\r\n\r\n", "src/here.py": ""})
    body = " ".join(f"`link/a{number}.py` `src/b{number}.tmp.py`\n\n" for number in range(2)) + "`src/gone.py`"
    assert place.severities(body) == {"src/gone.py": "note"}


@pytest.mark.parametrize(
    "body",
    [
        "Create `src/new.py` next.",
        "There is no `src/new.py`.",
        "One for each story, as `src/storyN.py`.",
        "It is in src/new.py.",
        "Consider a shared `src/new.py`.",
        "Inline it, or link to a separate `docs/tooling.md`.",
        "The sibling project has `src/new.py`.",
        "## Deferred\n\n- `src/new.py` parses it",
        "- [ ] `src/new.py`",
        "## Plan\n\n- `src/new.py` parses it",
        "`src/new.py` hasn't been written yet.",
        "Each has a `src/X.py`.",
        "Hooks go in `.claude/settings.json`.",
    ],
)
def test_even_without_history_a_path_that_may_be_meant_otherwise_is_no_warning(place, body):
    write(place.dev, {"app/src/cart.py": "", "app/docs/a.md": "", "app/.claude/agents/a.md": ""})
    assert "warning" not in place.severities(body).values()


def test_a_path_that_git_never_had_needs_a_folder_and_must_not_be_a_shortened_one(place):
    place.commit("app", ["web/flows/pay/steps/card.ts"])
    cases = place.cases("`flows/pay/card.ts`, `flows/pay/cash.ts`, `web/api/a.ts`, `ui/a.ts` and `cash.ts`")
    assert cases == {"flows/pay/cash.ts": "never-committed", "web/api/a.ts": "never-committed"}


def test_one_note_stands_for_many_paths_that_git_never_had(place):
    place.commit("app", ["src/a.py"])
    [finding] = place.findings(" ".join(f"`src/b{number}.py`" for number in range(7))).values()
    assert finding.message.endswith("git never had 6 more of its paths either")


def test_a_file_that_git_has_stopped_tracking_and_now_ignores_is_not_dead(place):
    place.commit("app", ["runs/trials.jsonl", "main.py"])
    place.commit("app", {".gitignore": "runs/\n"}, delete=["runs"], date="2026-03-01")
    assert place.findings("Each run writes `trials.jsonl`.") == {}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_gitignore_hides_only_the_folders_that_it_names(place, newline):
    place.commit("app", {".gitignore": f"out/{newline}{newline}*.log{newline}", "src/old/a.py": "", "src/b.py": ""})
    place.commit("app", delete=["src/old"], date="2026-03-01")
    assert place.severities("`src/old/` and `src/out/`") == {"src/old/": "warning"}


def test_a_project_whose_name_is_a_word_does_not_capture_a_memory(place):
    place.commit("app", ["src/a.py", "src/b.py"])
    write(place.dev, {"notes/todo.txt": ""})
    assert place.severities("Some notes: `src/a.py`, `src/b.py`, `src/c.py`") == {"src/c.py": "note"}


@pytest.mark.parametrize(
    ("body", "named"), [("It retries API calls.", "shop"), ("It is in the API repo.", "api"), ("See `api`.", "api")]
)
def test_a_common_word_names_a_project_only_when_it_is_written_as_a_name(place, body, named):
    place.commit("api", ["src/main.py"])
    place.commit("shop", ["src/old.py", "src/main.py"])
    place.commit("shop", delete=["src/old.py"], date="2026-03-01")
    assert f"{named}`" in place.findings(f"`src/old.py`. {body}")["src/old.py"].message


def test_the_topic_that_a_worktree_is_named_for_hides_nothing(place):
    place.commit("shop", ["src/old.py", "src/main.py"])
    git("worktree", "add", "-q", "../login", cwd=place.dev / "shop")
    place.commit("shop", delete=["src/old.py"], date="2026-03-01")
    assert place.severities("In shop, login is in `src/old.py`.") == {"src/old.py": "warning"}
    assert place.severities("The login worktree has `src/old.py`.") == {}


def test_a_rename_in_another_repository_is_never_applied(place):
    place.commit("shop", ["src/here.py"])
    place.commit("billing", ["src/a.py", "lib/b.py"])
    place.commit("billing", move={"src/a.py": "src/c.py", "lib/b.py": "lib/d.py"}, date="2026-03-01")
    [finding] = place.findings("In the shop: `src/a.py`, `lib/b.py`").values()
    assert (finding.subject, finding.case, finding.replacement) == ("src/a.py", "never-committed", "")
