"""`memvet review` ranks memories by the evidence against them, and leaves alone what has been confirmed."""

import json
import os
import shlex
from datetime import datetime

import pytest

from memvet.probe.projects import client_slug
from tests.support.folders import contents, harness_folder, memory, write
from tests.support.processes import git, memvet

EARLY = {"created": "2026-01-02", "modified": "2026-01-02T00:00:00Z"}
PAYMENTS = "Refunds for card payments go through the Stripe gateway."
MEMORIES = {
    "dead.md": memory("Tax", "Taxes are worked out in `src/tax.py`.", **EARLY),
    "drift.md": memory("Basket", "The limit is set in `src/cart.py`.", **EARLY),
    "it's open.md": memory("Plans", "## Next steps\n\n- Export invoices as PDF\n- Learn the oboe", **EARLY),
    "old.md": memory("Stripe gateway refunds", PAYMENTS, description="Card payments", **EARLY),
    "new.md": memory("Stripe gateway refunds", f"No {PAYMENTS}", description="Card payments", created="2026-02-01"),
    "sound.md": memory("Colours", "The palette is in `src/theme.py`.", **EARLY),
}


@pytest.fixture
def shop(home):
    harness_folder(home)
    root = home / "Development/shop"
    write(root, {f"src/{name}.py": f"{name} = 1\n" for name in ("tax", "cart", "theme")})
    git("init", "-q", cwd=root)
    commit(root, "Start", {}, "2026-01-01")
    write(folder_of(root), MEMORIES)
    (root / "src/tax.py").unlink()
    commit(root, "Raise the limit", {"src/cart.py": "cart = 2\n"}, "2026-03-01")
    commit(root, "Export invoices to PDF \x1b[2J", {"src/pdf.py": "import os\n"}, "2026-03-02")
    return root


def folder_of(root):
    return root.parents[1] / ".claude/projects" / client_slug(str(root)) / "memory"


def commit(root, subject, files, date=None):
    write(root, files)
    git("add", "-A", cwd=root)
    git("commit", "-qm", subject, cwd=root, date=date)


def sheet(root, *options):
    done = memvet("review", "--format=json", *options, home=root.parents[1], cwd=root)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def kinds(root):
    return {item["path"]: [each["kind"] for each in item["evidence"]] for item in sheet(root)["items"]}


def test_each_kind_of_evidence_is_found_and_ranked(shop, home):
    before = contents(folder_of(shop))
    assert list(kinds(shop).items()) == [
        ("dead.md", ["warning", "changed"]),
        ("it's open.md", ["finished"]),
        ("old.md", ["pair"]),
        ("drift.md", ["changed"]),
    ]
    shown = memvet("review", "--limit=3", home=home, cwd=shop).stdout
    assert "4 of the 6 memories" in shown
    assert git("rev-parse", "--short", "HEAD", cwd=shop) in shown
    assert "$ memvet supersede old.md new.md" in shown
    assert "drift.md" not in shown
    assert "\x1b" not in shown
    assert contents(folder_of(shop)) == before


def test_what_was_confirmed_comes_back_only_with_new_evidence(shop, home):
    for item in sheet(shop, "--project=shop")["items"]:
        assert memvet(*shlex.split(item["commands"][0])[1:], home=home).returncode == 0
    assert kinds(shop) == {}
    # Confirmed this morning, and changed since.
    morning = datetime.now().replace(hour=0, minute=0, second=0).timestamp()
    os.utime(folder_of(shop) / "drift.md", (morning, morning))
    commit(shop, "Lower the limit", {"src/cart.py": "cart = 3\n"})
    assert kinds(shop) == {"drift.md": ["changed"]}


def test_with_no_repository_there_are_only_pairs(home):
    write(harness_folder(home), MEMORIES)
    done = memvet("review", "--format=json", home=home)
    assert [item["path"] for item in json.loads(done.stdout)["items"]] == ["old.md"]


def test_refusals_name_their_cause(shop, home):
    assert "--limit must be" in memvet("review", "--limit=0", home=home).stderr
    assert "is not a folder" in memvet("review", "--memory-dir=missing", home=home).stderr
    write(shop, {".claude/settings.json": '{"autoMemoryEnabled": false}'})
    done = memvet("review", home=home, cwd=shop)
    assert (done.returncode, done.stdout) == (2, "")


def test_a_repository_with_no_commit_yet_can_be_reviewed(home):
    harness_folder(home)
    write(root := home / "Development/shop", {"a.py": ""})
    git("init", "-q", cwd=root)
    write(folder_of(root), {"a.md": memory("a")})
    done = memvet("review", home=home, cwd=root)
    assert (done.returncode, "Nothing to review" in done.stdout) == (0, True), done.stderr
