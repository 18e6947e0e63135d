"""Run upkeep commands and the memory rules in this process, which is many times quicker than starting another."""

import io
from contextlib import redirect_stderr, redirect_stdout
from datetime import date
from random import Random
from typing import NamedTuple

from memvet.cli import main
from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate
from memvet.engine.target import Options, Target
from memvet.host.places import Where
from tests.support.folders import TODAY, index, memory, write


class Done(NamedTuple):
    status: int
    out: str
    err: str


def prose(seed, words=24):
    """A body that is like no other."""
    random = Random(seed)
    return " ".join("".join(random.choices("bdfglmnprtaeiou", k=6)) for _ in range(words)) + "."


class Driver:
    def __init__(self, home, folder):
        self.home, self.folder, self.today = home, folder, TODAY
        self.hook = "hook"  # of each index line that `seed` writes

    def __call__(self, command, *arguments):
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            status = main([command, f"--home={self.home}", f"--today={self.today}", *map(str, arguments)])
        assert "fault in memvet" not in err.getvalue(), err.getvalue()
        return Done(status, out.getvalue(), err.getvalue())

    def ok(self, *arguments):
        done = self(*arguments)
        assert done.status == 0, done
        return done.out

    def new(self, name, *options, type="reference", body=None):
        labels = (f"--type={type}", f"--name={name}", f"--description=About {name}")
        return self("new", *labels, f"--body={prose(name) if body is None else body}", *options)

    def seed(self, *names, **texts):
        """Listed reference memories: each name with a body of its own, each keyword with exactly that text."""
        files = {f"{name}.md": memory(name, prose(name)) for name in names}
        files |= {f"{name}.md": text for name, text in texts.items()}
        write(self.folder, files | {"MEMORY.md": index(reference=list(files)).replace("— hook", f"— {self.hook}")})

    def read(self, path):
        return (self.folder / path).read_bytes().decode("utf-8", "surrogateescape")

    def findings(self, notes=False):
        """But for the notes on memories that the log does not mention, as it mentions none that a test lays out."""
        target = Target(Options(Where(str(self.home)), date.fromisoformat(self.today)))
        results = [evaluate(rule, target) for rule in load_rules("memory") if rule.id != "unlogged-memory"]
        assert not [result for result in results if result.status in ("crashed", "could-not-check")]
        return [finding for result in results for finding in result.findings if notes or finding.fails]
