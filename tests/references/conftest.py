import os
from datetime import UTC, datetime

import pytest

from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate
from memvet.engine.target import Options, Target
from memvet.host import LOCAL
from memvet.host.places import Where
from tests.support.folders import harness_folder, memory, write
from tests.support.processes import git

RULES = {rule.id: rule for rule in load_rules("memory")}


class Workplace:
    """A home with a dev folder and a memory folder. Unless a test says otherwise, memories are from 1 February 2026."""

    def __init__(self, home):
        self.home, self.dev, self.memory = home, home / "Development", harness_folder(home)

    def commit(self, project, files=(), *, move=(), delete=(), date="2026-01-01"):
        root = self.dev / project
        root.mkdir(parents=True, exist_ok=True)
        if not (root / ".git").exists():
            git("init", "-q", cwd=root)
        for old, new in dict(move).items():
            (root / new).parent.mkdir(parents=True, exist_ok=True)
            git("mv", old, new, cwd=root)
        if delete:
            git("rm", "-rq", *delete, cwd=root)
        write(root, files if isinstance(files, dict) else {path: f"what is in {path}\n" for path in files})
        git("add", "-A", cwd=root)
        git("commit", "-qm", "Change", cwd=root, date=date)
        return git("rev-parse", "--short", "HEAD", cwd=root)

    def remember(self, body, name="a", written="2026-02-01", **keys):
        write(self.memory, {f"{name}.md": memory(name, body, **{"created": written, **keys})})
        self.touch(self.memory / f"{name}.md", written)

    def touch(self, path, day):
        os.utime(path, (datetime.fromisoformat(day).replace(tzinfo=UTC).timestamp(),) * 2)

    def result(self, rule="dead-reference", host=LOCAL, **where):
        return evaluate(RULES[rule], Target(Options(Where(home=str(self.home), **where)), host))

    def findings(self, body=None, rule="dead-reference", **keys):
        """By subject."""
        if body is not None:
            self.remember(body, **keys)
        result = self.result(rule)
        assert result.status in ("passed", "failed", "not-applicable"), result.reason
        return {finding.subject: finding for finding in result.findings}

    def cases(self, body=None, **keys):
        return {subject: finding.case for subject, finding in self.findings(body, **keys).items()}

    def severities(self, body=None, **keys):
        return {subject: finding.severity for subject, finding in self.findings(body, **keys).items()}


@pytest.fixture
def place(home):
    return Workplace(home)
