import os
import re
import shutil
import stat
import sys

import pytest

from tests.support.folders import TODAY, contents, memory_dir_of, write
from tests.support.installs import OPTIONS, SCRIPT, after, files_of, install, record_of, settings_of, uninstall
from tests.support.processes import memvet, report, run

SEEDS = ["feedback_elixir_phoenix_conventions.md", "feedback_low_dependency_functional.md"]
ODD_NAME = 'J. O\'Néil "50%" $x & [é]*'


def failing(result):
    return [finding for finding in result["findings"] if finding["severity"] != "note"]


def test_the_script_installs_verifies_and_prints_only_the_report(home):
    done = run(sys.executable, SCRIPT, *OPTIONS, "--agent-name=Some Agent", "--model=some-model", home=home)
    assert done.returncode == 0, done.stdout
    assert done.stdout.startswith("# ")
    for fact in ("Some Agent", "some-model", TODAY, "the shared memory", "~/Development did not exist"):
        assert fact in done.stdout
    assert "create  ~/.claude/settings.json" in done.stderr
    assert done.stderr.endswith("verify --format=md\n")


@pytest.mark.parametrize("name", ["plain", ODD_NAME, "back\\slash `x`"])
def test_a_fresh_install_verifies_and_lints_clean(tmp_path, name):
    (home := tmp_path / name).mkdir()
    install(home, "--scheduler=systemd", "--agent=claude,codex")
    assert failing(report("verify", f"--today={TODAY}", home=home)) == []
    assert report("lint", f"--today={TODAY}", home=home)["findings"] == []
    assert "Nothing to change" in install(home, "--scheduler=systemd")


def test_the_commands_work_as_the_instructions_spell_them(tmp_path):
    (home := tmp_path / ODD_NAME).mkdir()
    install(home)
    asking = re.search("run `(.* --help)`", (home / ".claude/CLAUDE.md").read_text())[1]
    taught = re.search("(?s)no approval:\n(.*\nBODY\n)", run("sh", "-c", asking, home=home).stdout)[1]
    done = run("sh", "-ec", taught.replace("a few keywords", "lodash"), home=home)
    assert done.returncode == 0, done.stderr
    assert SEEDS[1] in done.stdout
    assert (memory_dir_of(home) / "project_short_title.md").exists()


def test_a_second_run_writes_nothing(home):
    install(home, "--scheduler=systemd", "--no-permissions", "--agent=claude,codex")
    before = contents(home), [path.lstat().st_mtime_ns for path in sorted(home.rglob("*"))]
    assert memvet("install", "--today=2027-04-01", home=home).returncode == 0
    assert (contents(home), [path.lstat().st_mtime_ns for path in sorted(home.rglob("*"))]) == before


def test_a_dry_run_shows_the_diff_but_no_secret_and_writes_nothing(home):
    write(home, {".claude/settings.json": '{"apiKeyHelper": "echo hunter2"}', ".claude/CLAUDE.md": "Key: hunter2"})
    before = contents(home)
    done = run(sys.executable, SCRIPT, "--diff", home=home, env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, contents(home)) == (0, before)
    for line in ("build   ", "+## Memory system v2", '+    "SubagentStart"', '"Bash(', '"Read('):
        assert line in done.stdout
    assert "hunter2" not in done.stdout


def test_nobody_else_may_write_even_with_an_open_umask(home):
    assert after("import os; os.umask(0)", "install", *OPTIONS, home=home).returncode == 0
    assert [name for name, (mode, _) in contents(home).items() if mode & 0o022 and not stat.S_ISLNK(mode)] == []


def test_the_environment_chooses_the_folders_and_the_runner_needs_none_of_it(home):
    names = ("CLAUDE_CONFIG_DIR", "AILI_DEV_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME")
    install(home, "--scheduler=systemd", env={name: str(home / name.lower()) for name in names})
    claude = home / "claude_config_dir"
    folder = claude / "projects" / str(home / "aili_dev_dir").replace("/", "-") / "memory"
    assert (home / "xdg_config_home/systemd/user/memory-lint.timer").exists()
    done = run("env", "-i", "PATH=/usr/bin:/bin", claude / "skills/memory-lint/run.sh", f"--today={TODAY}", home=home)
    assert done.returncode == 0, done.stderr
    assert (folder / f"lint-reports/{TODAY}.md").exists()
    assert SEEDS[1] in run(claude / "memvet/memvet", "search", "lodash", home=home).stdout
    assert not {".claude", "Development", ".config"} & set(os.listdir(home))


def test_the_callers_variables_do_not_apply_to_another_home(home, tmp_path):
    (other := tmp_path / "other").mkdir()
    names = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "AILI_DEV_DIR")
    options = (f"--home={other}", "--scheduler=systemd", "--agent=claude,codex")
    install(home, *options, env={name: str(home / name) for name in names})
    assert contents(home) == {}
    assert (memory_dir_of(other) / "MEMORY.md").exists()


def test_a_copied_home_is_managed_where_it_is_now(home, tmp_path):
    install(home, "--scheduler=systemd")
    before = contents(home)
    shutil.copytree(home, copy := tmp_path / "copy", symlinks=True)
    install(copy, "--scheduler=systemd")
    assert [name for name, (_, data) in files_of(copy).items() if f"{home}/" in str(data) and "json" not in name] == []
    assert f"{home}/" not in str(settings_of(copy))
    uninstall(copy)
    assert (files_of(copy), contents(home)) == ({}, before)


def test_seeds_are_optional_and_never_come_back(home):
    folder = memory_dir_of(home)
    install(home, "--no-seed-memories")
    assert list(folder.glob("feedback*")) == []
    assert "7" in [departure["clause"] for departure in record_of(home)["departures"]]
    install(home, "--seed-memories")
    assert all(seed in (folder / "MEMORY.md").read_text() for seed in SEEDS)
    (folder / SEEDS[0]).unlink()
    (folder / SEEDS[1]).rename(folder / "archive" / SEEDS[1])
    install(home)
    uninstall(home)
    install(home)
    assert list(folder.glob("feedback*")) == []


def test_scripts_say_so_when_their_interpreter_is_gone(home, tmp_path):
    write(tmp_path, {"python": f'#!/bin/sh\nexec "{sys.executable}" "$@"\n'})
    (tmp_path / "python").chmod(0o755)
    install(home, f"--python={tmp_path}/python")
    (tmp_path / "python").unlink()
    hook, runner = home / ".claude/hooks/memory-flush-prompt.sh", home / ".claude/skills/memory-lint/run.sh"
    before = contents(home)
    assert run(hook, "stop", home=home, env={"MEMVET_CHECK": "1"}).returncode == 0
    assert run(runner, "--check", home=home).returncode == 2
    assert contents(home) == before

    assert [run(hook, "stop", home=home).returncode for _ in range(2)] == [0, 0]
    assert (home / ".local/state/memvet/hook-errors.log").read_text().count("python is gone") == 1
    assert run(runner, home=home).returncode == 2
    (left,) = (memory_dir_of(home) / "lint-reports").iterdir()
    assert "could not run" in left.read_text()


def test_the_report_lists_stranded_memory_and_ends_with_what_is_installed(home):
    shop = home / "Development/shop"
    shop.mkdir(parents=True)
    slugs = [re.sub("[^A-Za-z0-9]", "-", str(project)) for project in (shop, home / "gone")]
    write(home, {f".claude/projects/{slug}/memory/a.md": "A fact.\n" for slug in slugs})
    report = run(sys.executable, SCRIPT, *OPTIONS, home=home).stdout
    assert [slug for slug in slugs if f"`~/.claude/projects/{slug}/memory` holds 1 memory" in report] == slugs[1:]
    summary = report.splitlines()[-1]
    assert "is installed" in summary
    assert str(memory_dir_of(home).relative_to(home)) in summary
    assert "needs repair" not in summary


def test_the_user_is_told_when_the_shell_will_not_find_memvet(home):
    assert "is not on your PATH" in install(home)
    assert "is not on your PATH" not in install(home)  # only when the launcher is new
    uninstall(home)
    assert "PATH" not in install(home, env={"PATH": f"{home}/.local/bin:{os.environ['PATH']}"})


def test_a_model_that_cannot_be_had_costs_only_a_note_and_is_not_tried_again(home, tmp_path):
    assert "matched by words alone" in install(home, f"--semantic={tmp_path}")
    assert "matched by" not in install(home)
    assert record_of(home)["semantic"] is True
