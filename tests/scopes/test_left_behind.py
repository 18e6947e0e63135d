"""A repository is known again at another path, and is told once of the memory that it left behind."""

import json
import shutil

import pytest

from tests.support.folders import memory, write
from tests.support.installed import Installed
from tests.support.processes import git, memvet, report

FILES = {"MEMORY.md": "- [Queue](queue.md) — why\n", "queue.md": memory("queue", "![](q.png)"), "q.png": b"\x89\0"}


def notice(harness, cwd):
    return json.loads(harness.hook("SessionStart", cwd=cwd) or "{}").get("systemMessage", "")


def rename(shop, to):
    shop.rename(to)


def clone_and_delete(shop, to):
    git("clone", "-q", shop, to, cwd=shop)
    git("remote", "remove", "origin", cwd=to)
    shutil.rmtree(shop)


def clone_beside(shop, to):
    git("clone", "-q", shop, to, cwd=shop)


@pytest.mark.parametrize("change", [rename, clone_and_delete, clone_beside])
def test_one_line_says_so_until_adopt_has_brought_it_over(two, change):
    git("commit", "-q", "--amend", "--allow-empty", "-m", "Start the shop", cwd=two.shop)
    write(two.folder_of(two.shop), FILES)
    assert notice(two, two.shop) == ""
    change(two.shop, store := two.home / "store")

    [line] = notice(two, store).splitlines()
    assert ("left behind" in line, "1 memory" in line, line.endswith("memvet adopt")) == (True, True, True)
    assert notice(two, two.blog) == ""
    assert two.memvet("adopt", "--yes", cwd=store).returncode == 0
    assert all(
        (two.folder_of(store) / name).read_bytes() == (two.folder_of(two.shop) / name).read_bytes() for name in FILES
    )
    assert notice(two, store) == ""
    assert report("verify", home=two.home)["findings"] == []


def test_the_install_registers_a_repository_that_no_session_has_met_since(home):
    harness = Installed(home)
    write(harness.folder_of(harness.project), FILES)
    memvet("install", "--no-permissions", home=home)
    harness.project.rename(store := home / "Development/store")
    [finding] = report("verify", "--select=stranded-memory", home=home)["findings"]
    assert finding["message"] == "holds 1 memory of the repository that is now at ~/Development/store"
    assert "left behind" in notice(harness, store)


def test_projects_that_began_from_one_template_are_not_each_others_clones(two):
    write(two.folder_of(two.shop), FILES)
    notice(two, two.shop)
    git("clone", "-q", two.shop, other := two.home / "other", cwd=two.home)
    git("remote", "set-url", "origin", "https://example.org/other", cwd=other)
    assert notice(two, other) == ""


def test_the_register_holds_no_address(two):
    git("remote", "add", "origin", "https://user:hunter2@example.org/shop", cwd=two.shop)
    notice(two, two.shop)
    assert "hunter2" not in (two.state / "repositories.json").read_text()
    (two.state / "repositories.json").write_text('{"/a": [5], "/b": 6')
    assert (notice(two, two.shop), two.errors) == ("", [])
