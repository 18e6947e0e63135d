"""A search result comes with what lint has proven against it, and with nothing that is no longer so."""

import json

import pytest

from memvet.probe.projects import client_slug
from tests.support.folders import harness_folder, memory, write
from tests.support.processes import git, memvet, report

CODE = {"src/cart.py": "def add_item():\n    pass\n", "src/tax.py": "def tax_rate():\n    return 1\n"}


class Shop:
    def __init__(self, home):
        self.home, self.shared, self.root = home, harness_folder(home), home / "Development/shop"
        self.folder = home / ".claude/projects" / client_slug(str(self.root)) / "memory"
        write(self.root, CODE)
        git("init", "-q", cwd=self.root)
        self.commit("2026-01-01")
        texts = {"cart": "Kiwis are added in `src/cart.py`.", "tax": "Kiwis are taxed by `tax_rate()`."}
        dates = {"created": "2026-01-02", "modified": "2026-01-02T00:00:00Z"}
        write(self.folder, {f"{name}.md": memory(name, text, **dates) for name, text in texts.items()})

    def commit(self, date="2026-06-01"):
        git("add", "-A", cwd=self.root)
        git("commit", "-qm", "Change", cwd=self.root, date=date)
        return git("rev-parse", "--short", "HEAD", cwd=self.root)

    def warnings(self, cwd=None):
        done = memvet("search", "--format=json", "kiwis", home=self.home, cwd=cwd or self.root)
        return {hit["name"]: hit["warnings"] for hit in json.loads(done.stdout)["results"] if hit["warnings"]}


@pytest.fixture
def shop(home):
    return Shop(home)


def test_a_warning_follows_the_code_and_the_acks(shop):
    assert shop.warnings() == {}
    (shop.root / "src/cart.py").unlink()
    assert list(shop.warnings()) == ["cart"]
    commit = shop.commit()
    [finding] = report("lint", "--select=dead-reference", home=shop.home)["findings"]
    assert shop.warnings() == {"cart": [finding["message"]]}
    shown = memvet("search", "kiwis", home=shop.home, cwd=shop.root).stdout
    assert [commit in line for line in shown.splitlines() if "Warning" in line] == [True]
    assert memvet("ack", finding["id"], "--reason=History", home=shop.home).returncode == 0
    assert shop.warnings() == {}


def test_nothing_that_is_there_is_called_dead(shop):
    git("worktree", "add", "-q", shop.home / "before", cwd=shop.root)
    (shop.root / "src/cart.py").unlink()
    write(shop.root, {"src/tax.py": "RATE = 1\n"})
    shop.commit()
    assert sorted(shop.warnings()) == ["cart", "tax"]
    assert shop.warnings(cwd=shop.home / "before") == {}
    write(shop.root, {"lib/src/cart.py": "", "notes.md": "We removed tax_rate."})
    assert list(shop.warnings()) == ["tax"]
    write(shop.root, {"src/rates.py": CODE["src/tax.py"]})
    assert shop.warnings() == {}


@pytest.mark.parametrize("damage", [b'{"memories": 3}', b"\xff{"])
def test_a_damaged_cache_changes_nothing(shop, damage):
    (shop.root / "src/cart.py").unlink()
    shop.commit()
    before = shop.warnings()
    [cache] = (shop.home / ".cache/memvet").glob("warnings-*")
    cache.write_bytes(damage)
    assert shop.warnings() == before != {}
