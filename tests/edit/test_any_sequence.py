"""Any sequence of commands leaves both scopes lint-clean, loses no memory, and only ever lengthens the log."""

import re
import shutil
import tempfile
from datetime import date, timedelta
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from memvet.edit.plan import Folder
from memvet.edit.relinking import destination
from memvet.edit.transaction import locked
from memvet.memory.store import load_store
from memvet.probe.memory import TYPES
from tests.edit.driver import Driver, prose
from tests.edit.faults import kill, run_with_fault
from tests.edit.projects import failures, native, project
from tests.support.folders import harness_folder, memory, write

# Few enough to collide often, and each awkward in its own way.
NAMES = st.sampled_from(["db", "DB", "db 2", "user db", "no", "a: b #c", "[x](db.md)", "部署", "log", "MEMORY"])
PICK = st.integers(0, 50)
AGEING = {"stale-project", "archive-expired"}  # time brings these about, and no command does


class Upkeep(RuleBasedStateMachine):
    @initialize(newline=st.sampled_from(["\n", "\r\n"]), padding=st.sampled_from([0, 178]))
    def start(self, newline, padding):
        self.home = Path(tempfile.mkdtemp())
        self.folder = harness_folder(self.home)
        self.cli = Driver(self.home, self.folder)
        self.own = project(self.home, "shop", {"MEMORY.md": ""})
        index = self.cli.read("MEMORY.md") + "More.\n" * padding
        self.log = self.cli.read("log.md").replace("\n", newline)
        write(self.folder, {"MEMORY.md": index.replace("\n", newline), "log.md": self.log})
        self.newline, self.written, self.facts = newline, 0, set()

    def teardown(self):
        if hasattr(self, "home"):
            shutil.rmtree(self.home)

    def findings(self):
        found = ((folder, failures(self.home, folder, self.cli.today)) for folder in (self.folder, self.own))
        return [(rule, folder / path) for folder, each in found for rule, path in each]

    def fact(self):
        self.written += 1
        return prose(self.written)

    def pick(self, *numbers):
        paths = [each.path for each in load_store(self.folder).memories]
        return [paths[number % len(paths)] for number in numbers if paths]

    @rule(name=NAMES, type=st.sampled_from(TYPES), updates=st.lists(PICK, max_size=2), link=PICK, force=st.booleans())
    def new(self, name, type, updates, link, force):
        fact, options = self.fact(), [f"--updates={path}" for path in self.pick(*updates)] + ["--force"] * force
        links = "".join(f" [See]({destination(path)}), [[{Path(path).stem}]]" for path in self.pick(link))
        options += [f"--related={path}" for path in self.pick(link + 1)]
        if self.cli.new(name, *options, type=type, body=fact + links).status == 0:
            self.facts.add(fact)

    @rule(old=PICK, new=PICK, step=st.integers(0, 80))
    def supersede_and_perhaps_be_killed(self, old, new, step):
        if paths := self.pick(old, new):
            assert run_with_fault(lambda: self.cli("supersede", *paths).status, kill, step) != 70
            with locked(Folder(self.folder)):
                pass

    @rule(number=PICK, scope=st.sampled_from(["project", "shared"]), step=st.integers(0, 80))
    def move_and_perhaps_be_killed(self, number, scope, step):
        if live := load_store(self.own if scope == "shared" else self.folder).live:
            command = ("move", live[number % len(live)].path, f"--scope={scope}", "--project=shop")
            assert run_with_fault(lambda: self.cli(*command).status, kill, step) != 70
            done = self.cli(*command)
            assert done.status == 0 or re.search("is not a memory's file", done.err), done

    @rule(type=st.sampled_from(TYPES), replaces=st.lists(PICK, max_size=1))
    def write_by_hand_and_fix(self, type, replaces):
        fact, updates = self.fact(), [path for path in self.pick(*replaces) if not path.startswith("archive/")]
        keys = {"description": "Rule: unquoted", "created": self.cli.today, "updates": str(updates)}
        write(self.folder, {f"hand {self.written}.md": memory("hand", fact, type, **keys).replace("\n", self.newline)})
        self.facts.add(fact)
        self.cli.ok("fix", "--all")

    @rule(name=st.sampled_from(["api", "web"]), file=st.sampled_from(["user_db", "project_db_2", "db"]))
    def adopt(self, name, file):
        facts, stem = (self.fact(), self.fact()), f"n{self.written}"
        folder = self.home / name
        write(folder, {f"{stem}.md": native(stem, f"{facts[0]} [[db]] [x]({file}.md)", created=self.cli.today)})
        self.facts.add(facts[0])
        if not (folder / f"{file}.md").exists():
            write(folder, {f"{file}.md": native("db", facts[1], created=self.cli.today)})
            self.facts.add(facts[1])
        self.cli.ok("adopt", "--yes", folder, "--project=shop")

    @rule(days=st.sampled_from([1, 100, 181]))
    def wait_and_delete_what_has_expired(self, days):
        self.cli.today = str(date.fromisoformat(self.cli.today) + timedelta(days))
        expired = [path.read_text() for rule, path in self.findings() if rule == "archive-expired"]
        self.facts -= {fact for fact in self.facts if any(fact in text for text in expired)}
        self.cli("fix", "--all", "--delete-expired")

    @invariant()
    def lint_is_clean(self):
        assert [finding for finding in self.findings() if finding[0] not in AGEING] == []

    @invariant()
    def every_fact_is_in_exactly_one_file(self):
        texts = "".join(each.text for folder in (self.folder, self.own) for each in load_store(folder).memories)
        assert [fact for fact in self.facts if texts.count(fact) != 1] == []

    @invariant()
    def the_log_only_grows(self):
        earlier, self.log = self.log, self.cli.read("log.md")
        assert self.log.startswith(earlier)


TestUpkeep = Upkeep.TestCase
TestUpkeep.settings = settings(max_examples=12, stateful_step_count=20)
