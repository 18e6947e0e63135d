"""Any sequence of commands, hand edits and kills leaves both scopes lint-clean and only ever lengthens the log.

Every sentence that was ever saved can still be found, unless the user has deleted it by name.
"""

import re
import shutil
import tempfile
from datetime import date, timedelta
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from memvet.edit.items import entries_for, without_items
from memvet.edit.lines import line_at, with_line
from memvet.edit.plan import Folder
from memvet.edit.relinking import destination
from memvet.edit.transaction import locked
from memvet.edit.versions import record
from memvet.memory.store import load_store
from memvet.probe.memory import TYPES
from tests.edit.driver import Driver, prose
from tests.edit.faults import kill, run_with_fault
from tests.edit.projects import failures, native, project, text_of
from tests.support.folders import harness_folder, memory, write

# Few enough to collide often, and each awkward in its own way.
NAMES = st.sampled_from(["db", "DB", "db 2", "user db", "no", "a: b #c", "[x](db.md)", "部署", "log", "MEMORY"])
SCOPE = st.sampled_from(["project", "shared"])
STEP = st.integers(0, 80)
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
        self.newline, self.written, self.facts, self.has_dangling_link = newline, 0, set(), False

    def teardown(self):
        if hasattr(self, "home"):
            shutil.rmtree(self.home)

    def findings(self):
        found = ((folder, failures(self.home, folder, self.cli.today)) for folder in (self.folder, self.own))
        return [(rule, folder / path) for folder, each in found for rule, path in each]

    def fact(self):
        self.written += 1
        return prose(self.written)

    def folder_of(self, scope):
        return self.own if scope == "project" else self.folder

    def pick(self, scope, *numbers, among="memories"):
        paths = [each.path for each in getattr(load_store(self.folder_of(scope)), among)]
        return [paths[number % len(paths)] for number in numbers if paths]

    def perhaps_killed(self, step, scope, *command):
        assert run_with_fault(lambda: self.cli(*command, f"--scope={scope}", "--project=shop").status, kill, step) != 70

    def settle(self, scope):
        with locked(Folder(self.folder_of(scope))):
            pass

    def noticed_by_a_hook(self, scope):
        record(str(self.home / ".local/state/memvet"), str(self.folder_of(scope)))

    @rule(
        scope=SCOPE,
        name=NAMES,
        type=st.sampled_from(TYPES),
        updates=st.lists(PICK, max_size=2),
        link=PICK,
        force=st.booleans(),
    )
    def new(self, scope, name, type, updates, link, force):
        fact, options = self.fact(), [f"--updates={path}" for path in self.pick(scope, *updates)] + ["--force"] * force
        links = "".join(f" [See]({destination(path)}), [[{Path(path).stem}]]" for path in self.pick(scope, link))
        options += [f"--related={path}" for path in self.pick(scope, link + 1)]
        if self.cli.new(name, *options, f"--scope={scope}", "--project=shop", type=type, body=fact + links).status == 0:
            self.facts.add(fact)

    @rule(scope=SCOPE, old=PICK, new=PICK, step=STEP, is_copy_deleted=st.booleans())
    def supersede_and_perhaps_be_killed(self, scope, old, new, step, is_copy_deleted):
        if paths := self.pick(scope, old, new):
            folder, before = self.folder_of(scope), self.pick(scope, *range(50), among="archived")
            self.perhaps_killed(step, scope, "supersede", *paths)
            copies = set(self.pick(scope, *range(50), among="archived")) - set(before)
            # Once the index is rewritten, the copy is no mere twin: it alone has what the index said.
            is_twin = (folder / paths[0]).exists() and list(folder.glob(".memvet-*-*"))
            for copy in copies if is_copy_deleted and is_twin else ():
                self.facts -= {
                    f for f in self.facts if f in text_of(folder / copy) and f not in text_of(folder / paths[0])
                }
                (folder / copy).unlink()
            self.settle(scope)
            if copies and is_copy_deleted and is_twin:
                self.cli("supersede", *paths, f"--scope={scope}", "--project=shop")

    @rule(scope=SCOPE, numbers=st.lists(PICK, min_size=1, max_size=2), step=STEP, is_true=st.booleans())
    def confirm_or_retire_and_perhaps_be_killed(self, scope, numbers, step, is_true):
        if paths := self.pick(scope, *numbers, among="live"):
            self.perhaps_killed(step, scope, *(["confirm"] if is_true else ["retire", "--reason=Over"]), *paths)
            self.settle(scope)

    @rule(number=PICK, scope=SCOPE, step=STEP)
    def move_and_perhaps_be_killed(self, number, scope, step):
        for path in self.pick("project" if scope == "shared" else "shared", number, among="live"):
            self.perhaps_killed(step, scope, "move", path)
            done = self.cli("move", path, f"--scope={scope}", "--project=shop")
            assert done.status == 0 or re.search("is not a memory's file", done.err), done

    @rule(scope=SCOPE, type=st.sampled_from(TYPES), replaces=st.lists(PICK, max_size=1))
    def write_by_hand_and_fix(self, scope, type, replaces):
        fact, updates = self.fact(), self.pick(scope, *replaces, among="live")
        description = "Rule: unquoted" if scope == "shared" else "Plain"  # the client reads either in its own folders
        keys = {"description": description, "created": self.cli.today, "updates": str(updates)}
        text = memory("hand", fact, type, event_date=self.cli.today, **keys).replace("\n", self.newline)
        write(self.folder_of(scope), {f"hand {self.written}.md": text})
        self.facts.add(fact)
        self.cli.ok("fix", "--all")

    @rule(scope=SCOPE, number=PICK, is_in_index=st.booleans())
    def add_a_sentence_by_hand(self, scope, number, is_in_index):
        folder = self.folder_of(scope)
        for path in self.pick(scope, number, among="live"):
            fact = self.fact()
            if is_in_index:
                [spot, *_] = [each.spot for each in load_store(folder).index.entries if each.path == path]
                path, text = spot.path, text_of(folder / spot.path)
                write(folder, {path: with_line(text, spot.line, f"{line_at(text, spot.line)} {fact}")})
            else:
                write(folder, {path: f"{text_of(folder / path)}{self.newline}{fact}{self.newline}"})
            self.facts.add(fact)

    @rule(scope=SCOPE, number=PICK, damage=st.sampled_from(["delete", "empty", "delete with its line"]))
    def lose_a_memory_to_the_client_and_fix(self, scope, number, damage):
        folder = self.folder_of(scope)
        for path in self.pick(scope, number, among="live"):
            self.noticed_by_a_hook(scope)
            for index, entries in entries_for([path], load_store(folder).index).items() if "line" in damage else ():
                write(folder, {index: without_items(text_of(folder / index), entries)})
            write(folder, {path: ""}) if damage == "empty" else (folder / path).unlink()
            self.noticed_by_a_hook(scope)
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
        # A deletion rewrites the links in its own folder. Those in the other are left for lint to report.
        for id, path in self.findings():
            if id == "broken-link" and any(str(each) in text_of(path) for each in (self.folder, self.own)):
                self.has_dangling_link = True

    @invariant()
    def lint_is_clean(self):
        expected = AGEING | ({"broken-link"} if self.has_dangling_link else set())
        assert [finding for finding in self.findings() if finding[0] not in expected] == []

    @invariant()
    def every_fact_is_in_exactly_one_file(self):
        stores = (load_store(folder) for folder in (self.folder, self.own))
        texts = "".join(each.text for store in stores for each in (*store.memories, *store.index.documents))
        assert [fact for fact in self.facts if texts.count(fact) != 1] == []

    @invariant()
    def the_log_only_grows(self):
        earlier, self.log = self.log, self.cli.read("log.md")
        assert self.log.startswith(earlier)


TestUpkeep = Upkeep.TestCase
TestUpkeep.settings = settings(max_examples=12, stateful_step_count=20)
