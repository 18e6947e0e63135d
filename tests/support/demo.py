"""A small, lived-in home with a few faults. The docs' commands run in it, and the sample reports show it."""

import sys

from tests.support.folders import TODAY, memory, write
from tests.support.processes import git, memvet

GENERATED = {
    "docs/rules.md": "explain --format=table",
    "reports/samples/verify.md": "verify --format=md",
    "reports/samples/lint.txt": "lint",
    "reports/samples/lint.md": "lint --format=md",
    "reports/samples/lint.json": "lint --format=json",
    "reports/samples/lint.xml": "lint --format=junit",
    "reports/samples/lint.sarif": "lint --format=sarif",
}
MEMORIES = {
    "project_invoices.md": memory(
        "Invoices are built at night",
        "The job is `shop/jobs/invoices.py`, and it must run after `close_ledger()`.",
        "project",
        description="When and where the shop builds its invoices",
        created="2027-01-12",
        event_date="2027-01-12",
    ),
    "project_database.md": memory(
        "Why Postgres",
        "We chose PostgreSQL for its transactions. It listens on port 5432. See [[backup-schedule]].",
        "project",
        description="Which database the shop uses, and why",
        created="2027-02-20",
        event_date="2027-02-18",
    ),
    "user_role.md": memory("Role", "Runs the shop's backend alone.", "user", created="2026-11-03"),
    "reference_dashboard.md": memory("Dashboard", "Latency is at https://grafana.example.org/d/shop."),
}
INDEX_LINES = {
    "## About the user (user)\n": "- [Role](user_role.md) — backend, alone\n",
    "## Active projects (project)\n": "- [Invoices](project_invoices.md) — built at night\n"
    "- [Why Postgres](project_database.md) — for its transactions\n",
}


def build(home):
    """Returns the memory folder."""
    repository, folder = home / "Development/shop", home / ".claude/memory"
    write(
        repository, {"shop/jobs/invoices.py": "close_ledger()\n", "shop/jobs/mail.py": "", "shop/billing/tax.py": "#"}
    )
    git("init", cwd=repository)
    git("add", ".", cwd=repository)
    git("commit", "-m", "Start", cwd=repository, date="2027-01-05")
    git("mv", "shop/jobs/invoices.py", "shop/billing/", cwd=repository)
    git("commit", "-m", "Move invoices to billing", cwd=repository, date="2027-02-09")

    options = (f"--python={sys.executable}", "--scheduler=none", f"--memory-dir={folder}", f"--today={TODAY}")
    assert memvet("install", *options, home=home).returncode == 0
    own = home / ".claude/shop-memory"  # a slug would put the path of the scratch home in the samples
    write(repository, {".claude/settings.local.json": '{"autoMemoryDirectory": "~/.claude/shop-memory"}'})
    rule = memory("No mocks", "**Why:** They hid a bug.\n\n**How to apply:** Test with a real database.", "feedback")
    write(own, {"MEMORY.md": "- [No mocks](feedback_no_mocks.md) — test for real\n", "feedback_no_mocks.md": rule})
    index = (folder / "MEMORY.md").read_text()
    for heading, lines in INDEX_LINES.items():
        index = index.replace(heading, f"{heading}\n{lines}")
    write(folder, {**MEMORIES, "MEMORY.md": index})
    return folder


def output(arguments, home):
    return memvet(*arguments.split(), f"--today={TODAY}", home=home).stdout
