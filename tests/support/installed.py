"""An installed harness in a scratch home, and its hook script, run as the client runs it."""

import json
import sys
from datetime import date

from memvet.hooks.flush import FLUSHES_ARE_ON
from memvet.probe.projects import client_slug
from tests.support.folders import memory_dir_of, write
from tests.support.processes import git, memvet, run


class Installed:
    """With a repository to work in, and today's lint report, so that no session starts a lint by the way."""

    def __init__(self, home, *options):
        home.mkdir(parents=True, exist_ok=True)
        done = memvet("install", f"--python={sys.executable}", "--scheduler=none", *options, home=home)
        assert done.returncode == 0, done.stderr
        self.home = home
        self.memory = memory_dir_of(home)
        self.state = home / ".local/state/memvet"
        self.script = home / ".claude/hooks/memory-flush-prompt.sh"
        self.report = self.memory / f"lint-reports/{date.today()}.md"
        self.report.write_text("# Memory lint\n")
        self.project = self.repository("shop")

    def repository(self, name):
        folder = self.home / "Development" / name
        folder.mkdir(parents=True)
        git("init", "-q", cwd=folder)
        git("commit", "-q", "--allow-empty", "-m", "Start", cwd=folder)
        return folder

    def folder_of(self, repository):
        """The memory folder that the client gives to a repository."""
        return self.home / ".claude/projects" / client_slug(str(repository.resolve())) / "memory"

    def configure(self, **keys):
        write(self.memory, {"memvet.toml": "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())})

    def change_settings(self, **keys):
        path = self.home / ".claude/settings.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | keys))

    @property
    def errors(self):
        log = self.state / "hook-errors.log"
        return log.read_text().splitlines() if log.exists() else []

    def transcript(self, session):
        return self.home / f"{session}.jsonl"

    def hook(self, event, session="one", env=None, argument=None, **fields):
        """The hook's answer. It must exit 0, whatever happens."""
        where = {"cwd": str(self.project), "transcript_path": str(self.transcript(session))}
        stdin = json.dumps({"hook_event_name": event, "session_id": session, **where, **fields}, default=str)
        done = run(self.script, argument or event.lower(), home=self.home, stdin=stdin, env=env)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def context(self, event, session="one", **options):
        """What the hook adds to the model's context, less the sentence that every healthy start has."""
        if not (specific := json.loads(self.hook(event, session, **options) or "{}").get("hookSpecificOutput")):
            return ""
        assert specific["hookEventName"] == event
        return specific["additionalContext"].replace(FLUSHES_ARE_ON, "").strip()

    def shown(self, event="SessionStart", session="one", **options):
        """What the hook puts on the person's screen."""
        return json.loads(self.hook(event, session, **options) or "{}").get("systemMessage", "")

    def index_parts(self, event="SessionStart", **options):
        """What each of the handlers that deliver the indexes adds."""
        parts = (self.context(event, argument=f"index-{number}", **options) for number in range(1, 7))
        return [part for part in parts if part]

    def turn(self, session="one", prompt="Hello", answer="Hi", **options):
        """One whole turn, as the client runs it. Returns what the hooks add to the model's context."""
        added = self.context("UserPromptSubmit", session, prompt=prompt, **options)
        self.record(session, prompt, answer)
        return added + self.context("Stop", session, **options)

    def record(self, session, prompt, answer):
        entries = [
            {"type": "user", "message": {"content": prompt}},
            {"type": "assistant", "message": {"content": [{"type": "text", "text": answer}]}},
        ]
        with self.transcript(session).open("a") as file:
            file.writelines(f"{json.dumps(entry)}\n" for entry in entries)
