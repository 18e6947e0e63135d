"""The cache changes how long a lint takes, and nothing else."""

import os
import random
import shutil

import pytest

from memvet.probe import git as probe_git
from memvet.probe import words
from tests.support.folders import memory, write
from tests.support.processes import git, report

FILES = [f"{folder}/f{number}.py" for folder in ("src", "lib") for number in range(3)]
NAMES = [f"name_{number}" for number in range(6)]


@pytest.fixture(autouse=True)
def _new_files_are_cached_too(monkeypatch):
    monkeypatch.setattr(words, "_SETTLING_SECONDS", 0)


@pytest.mark.parametrize("seed", range(4))
def test_findings_are_the_same_with_and_without_it(place, seed):
    chance, app, cache = random.Random(seed), place.dev / "app", place.home / ".cache/memvet/references"

    def edit():
        write(app, {chance.choice(FILES): f"def {chance.choice(NAMES)}(): ...\n"})

    def delete():
        (app / chance.choice(FILES)).unlink(missing_ok=True)

    def rename():
        if (old := app / chance.choice(FILES)).exists():
            old.replace(old.with_name(f"f{chance.randrange(3)}.py"))

    def commit():
        place.commit("app", {"count.txt": str(chance.random())}, date=f"2026-03-{chance.randint(10, 28)}")

    def rewrite_history():
        commit()
        commit()
        git("reset", "-q", "--soft", "HEAD~2", cwd=app)
        commit()

    def switch_branch():
        commit()
        git("checkout", "-qb", f"b{chance.random()}", chance.choice(git("rev-list", "--all", cwd=app).split()), cwd=app)

    def remember():
        place.remember(" ".join(f"`{name}`" for name in chance.sample(FILES + NAMES, 9)))

    def damage():
        for file in sorted(cache.iterdir()):
            data = file.read_bytes()
            file.write_bytes(chance.choice([b"", data[:-1], data[:-9] + b"x" + data[-8:], data]))

    place.commit("app", {path: f"def {name}(): ...\n" for path, name in zip(FILES, NAMES, strict=True)})
    remember()
    seen = set()
    steps = [edit, delete, rename, commit, rewrite_history, switch_branch, remember, damage] * 2
    place.findings()
    for step in chance.sample(steps, len(steps)):
        step()
        with_cache = place.findings()
        cache.rename(kept := cache.with_name("kept"))
        assert place.findings() == with_cache, step.__name__
        shutil.rmtree(cache)
        kept.rename(cache)
        seen.update(finding.message for finding in with_cache.values())
    assert len(seen) > 1


def test_a_later_run_reads_only_what_is_new(place, monkeypatch):
    place.commit("app", {"src/a.py": "def old_way(): ...\n", "src/b.py": ""})
    place.commit("app", delete=["src/a.py"], date="2026-03-01")
    first = place.findings("`src/a.py`, `old_way()` and `never_here()`")
    newest = place.commit("app", ["src/c.py"], date="2026-03-02")
    files, ids, text_of, commits = [], set(), words._text_of, probe_git.commits
    monkeypatch.setattr(words, "_text_of", lambda path: files.append(path) or text_of(path))
    monkeypatch.setattr(probe_git, "commits", lambda *args: ids.update("".join(args[3:]).split()) or commits(*args))
    assert place.findings() == first
    assert (files, ids) == ([f"{place.dev}/app/src/c.py"], {newest})


def test_a_new_symbol_is_looked_for_only_in_the_commits_that_removed_its_name(place, monkeypatch):
    place.commit("app", {f"src/{name}.py": f"def {name}(): ...\n" for name in NAMES})
    removing = {name: place.commit("app", delete=[f"src/{name}.py"], date="2026-03-01") for name in NAMES}
    place.findings("`never_here()`")
    ids, commits = set(), probe_git.commits
    monkeypatch.setattr(probe_git, "commits", lambda *args: ids.update("".join(args[3:]).split()) or commits(*args))
    assert removing["name_2"] in place.findings("`never_here()` and `name_2()`")["name_2()"].message
    assert ids == {removing["name_2"]}


def test_the_folders_of_one_repository_share_what_git_has_said(place):
    agents = {f".claude/agent-memory/{name}/a.md": memory("a", f"`src/{name}.py`") for name in NAMES}
    place.commit("app", agents | {f"src/{name}.py": name for name in NAMES})
    place.commit("app", delete=[f"src/{name}.py" for name in NAMES], date="2027-03-02")
    write(place.home, {"bin/git": f'#!/bin/sh\necho "$@" >>~/asked\nexec {shutil.which("git")} "$@"\n'})
    (place.home / "bin/git").chmod(0o755)
    env = {"PATH": f"{place.home}/bin:{os.environ['PATH']}"}
    findings = report("lint", "--select=dead-reference", home=place.home, env=env)["findings"]
    asked = (place.home / "asked").read_text()
    assert sorted(finding["subject"] for finding in findings) == [f"src/{name}.py" for name in NAMES]
    assert (asked.count("--max-count=50000"), asked.count("--stage")) == (1, 1)


def test_a_password_that_looks_like_a_symbol_is_not_kept(place):
    place.commit("app", ["src/a.py"])
    place.findings("The password: `Tr0ub_4dor` is read by `never_here()`.")
    kept = b"".join(file.read_bytes() for file in (place.home / ".cache/memvet/references").iterdir())
    assert (b"never_here" in kept, b"Tr0ub_4dor" in kept) == (True, False)


def test_a_cache_that_cannot_be_written_is_done_without(place):
    place.commit("app", ["src/a.py"])
    write(place.home, {".cache": "not a folder"})
    assert place.cases("`src/b.py` and `do_it()`") == {"src/b.py": "never-committed"}
