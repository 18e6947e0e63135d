"""memvet is never worse than the stock client: whatever that model saw of memory, it still sees."""

import json
import re
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from memvet.probe.projects import client_slug
from tests.support.claude import Claude, bash, write_file
from tests.support.folders import memory, write
from tests.support.processes import git, memvet

pytestmark = pytest.mark.integration

SETTINGS = {"notes": {"autoMemoryDirectory": "~/notes-memory"}, "private": {"autoMemoryEnabled": False}}
STARTS = ("Development/shop", "Development/shop/src", "branch", "Development/blog", "Development/notes", "plain")


@pytest.fixture
def stock(program, home):
    """A home that memvet has never touched, in which each project has an index of 150 lines."""
    for name in ("shop", "blog", "notes", "private"):
        root = home / "Development" / name
        write(root, {"src/a.py": "", ".claude/settings.json": json.dumps(SETTINGS.get(name, {}))})
        for arguments in (["init", "-q"], ["add", "."], ["commit", "-q", "-m", name]):
            git(*arguments, cwd=root)
    git("worktree", "add", "-q", home / "branch", cwd=home / "Development/shop")
    (home / "plain").mkdir()
    for root in (*(home / "Development").iterdir(), home / "plain"):
        lines = (f"- [{root.name} fact {n}](fact_{n}.md) — {'a hook ' * 14}\n" for n in range(150))
        write(folder_of(root, home), {"MEMORY.md": "".join(lines)})
    with tempfile.TemporaryDirectory() as temporary:
        yield Claude(program, SimpleNamespace(home=home, project=home / "Development/shop"), Path(temporary))


def folder_of(root, home):
    usual = home / ".claude/projects" / client_slug(str(root)) / "memory"
    return home / "notes-memory" if root.name == "notes" else usual


def seen(claude):
    """By the folder where it starts, the lines of a session's first request that have to do with memory."""
    home = claude.harness.home
    texts = {start: claude.first_request(cwd=home / start) for start in (*STARTS, "Development/private")}
    return {start: re.findall(r"(?im)^.*(?:memor| fact \d).*?(?= *$)", text) for start, text in texts.items()}


def facts(lines):
    return [line for line in lines if re.search(r" fact \d", line)]


def test_the_model_sees_all_that_it_did_before_an_install_and_after_an_uninstall(stock, home):
    before = seen(stock)
    assert [len(facts(lines)) for lines in before.values()] == [150] * len(STARTS) + [0]

    assert memvet("install", f"--python={sys.executable}", "--scheduler=none", home=home).returncode == 0
    memvet("new", "--type=user", "--name=Role", "--description=Runs the backend", "--body=Alone.", home=home)
    memvet("weekly", home=home)
    installed = seen(stock)
    for start, lines in installed.items():
        assert [line for line in before[start] if line not in lines] == [], start
        assert facts(lines) == facts(before[start]), start
    for start, count in {**dict.fromkeys(STARTS, 1), "Development/private": 0}.items():
        assert stock.first_request(cwd=home / start).count("Runs the backend") == count, start

    own = folder_of(stock.harness.project, home)
    saving = f"{home}/.claude/memvet/memvet-agent new --type=project --name='Shop fact 150' --description=d --body=B"
    requests = stock.call(bash(saving), write_file(own / "by_the_client.md", memory("a")))
    assert [result.failed for request in requests for result in request.results] == [False, False]

    assert memvet("uninstall", home=home).returncode == 0
    for start, lines in seen(stock).items():
        gained = ["- [Shop fact 150](project_shop_fact_150.md) — d"] if start in STARTS[:3] else []
        assert [line for line in before[start] if line not in lines] == [], start
        assert [line.removeprefix("> ") for line in facts(lines)[len(facts(before[start])) :]] == gained, start
