"""Sessions of the real Claude Code against the stand-in API: under -p, and in the terminal UI."""

import json
import os
import pty
import re
import subprocess
import termios
import threading
import time
from contextlib import contextmanager, suppress

from memvet.clients.stand_in import KEY, ToolCall, environment, headless, kill, stand_in
from tests.support.machine import wait_for

FLUSH = re.compile(r"\[memory flush — (checkpoint|after compaction|earlier session)\]")


def bash(command):
    return ToolCall("Bash", {"command": command})


def tool(name, /, **arguments):
    return ToolCall(f"mcp__memvet__{name}", arguments)


def write_file(path, text):
    return ToolCall("Write", {"file_path": str(path), "content": text})


def flushes_in(requests):
    """The occasion of each flush prompt, as it first reached the model."""
    return [occasion for request in requests for occasion in FLUSH.findall(request.news)]


def obliging(request):
    """A model that would give a flush away by its answer."""
    if "<summary>" in request.news:
        return "<summary>A summary.</summary>"
    return "Nothing to save." if "[memory flush — checkpoint]" in request.news else "The answer."


class Claude:
    """The client, as the user of one installed harness runs it. Call it inside `offline_client`."""

    def __init__(self, program, harness, temporary):
        self.program, self.harness, self.temporary = program, harness, temporary

    def ask(self, *prompts, model=obliging, cwd=None, env=None, options=()):
        """One `claude -p` session: the answers that it printed, and the requests that the model got."""
        with stand_in(model) as api:
            variables = environment(self.harness.home, self.temporary, api.url) | (env or {})
            with headless([self.program, *options], cwd or self.harness.project, variables) as ask:
                return [ask(prompt) for prompt in prompts], api.requests

    def first_request(self, **options):
        _, requests = self.ask("Hello", **options)
        return requests[0].text

    def call(self, *calls):
        """The request that follows each tool call. Under -p, a call that would need approval fails."""
        remaining = iter(calls)
        _, requests = self.ask("Go", model=lambda _: next(remaining, "Done."))
        assert len(requests) == len(calls) + 1
        return requests[1:]

    @contextmanager
    def terminal(self, mode="manual", model=obliging):
        """The mode is always given: the client's own default, auto, would approve calls that no rule allows."""
        command = [self.program, "--permission-mode", mode]
        home, project = self.harness.home, self.harness.project
        onboarded = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [KEY[-20:]]},
            "projects": {str(project): {"hasTrustDialogAccepted": True}},
        }
        config = home / ".claude.json"
        config.write_text(json.dumps((json.loads(config.read_text()) if config.exists() else {}) | onboarded))
        keyboard, tty = pty.openpty()
        termios.tcsetwinsize(tty, (50, 200))
        with stand_in(model) as api:
            env = environment(home, self.temporary, api.url) | {"TERM": "xterm-256color"}
            streams = {"stdin": tty, "stdout": tty, "stderr": tty}
            client = subprocess.Popen(command, cwd=project, env=env, start_new_session=True, **streams)
            os.close(tty)
            terminal = Terminal(client, keyboard, api.requests, home / ".claude/projects")
            try:
                wait_for(lambda: "❯" in terminal.screen, "the prompt")
                yield terminal
            finally:
                kill(client)
                client.wait()
                print(terminal.screen[-3000:])  # pytest shows it when the test fails


class Terminal:
    """Progress is read from the requests and the transcript. The screen is redrawn in fragments, or not at all."""

    def __init__(self, client, keyboard, requests, projects):
        self.client, self.keyboard, self.requests, self.projects = client, keyboard, requests, projects
        self.drawn = bytearray()
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def screen(self):
        """All that was ever drawn, as words."""
        return " ".join(re.sub(r"\x1b\[[\d;?<>]*[a-zA-Z]|─", " ", self.drawn.decode(errors="replace")).split())

    def say(self, prompt, then=()):
        """Type a prompt, and return its turn's requests. `then` has words to wait for, and keys to press then."""
        last_entry = "<local-command-stdout>" if prompt == "/compact" else '"subtype":"turn_duration"'
        requests, turns = len(self.requests), self._in_transcripts(last_entry)
        self.begin(prompt)
        for words, keys in then:
            wait_for(lambda words=words: words in self.screen, words)
            time.sleep(0.5)  # a dialog ignores keys that come the moment that it opens
            os.write(self.keyboard, keys.encode())
        wait_for(lambda: self._in_transcripts(last_entry) > turns, f"the end of {prompt!r}")
        return self.requests[requests:]

    def begin(self, prompt):
        requests = len(self.requests)
        self._submit(prompt, lambda: len(self.requests) > requests)

    def queue(self, prompt):
        self._submit(prompt, lambda: self._in_transcripts(prompt))

    def interrupt(self):
        wait_for(lambda: self._in_transcripts('"type":"tool_use"'), "a tool call")
        os.write(self.keyboard, b"\x1b")
        wait_for(lambda: self._in_transcripts("Request interrupted"), "the interruption")

    def clear(self):
        sessions = len(list(self.projects.glob("*/*.jsonl")))
        self._submit("/clear", lambda: len(list(self.projects.glob("*/*.jsonl"))) > sessions)

    def exit(self):
        self._submit("/exit", lambda: self.client.poll() is not None)

    def _submit(self, text, is_taken):
        """An Enter that arrives with the text is taken for part of a paste, so it is pressed until it works."""
        os.write(self.keyboard, text.encode())

        def press_enter():
            if not (taken := is_taken()):
                os.write(self.keyboard, b"\r")
            return taken

        wait_for(press_enter, f"the client to take {text!r}")

    def _in_transcripts(self, text):
        lines = (line for path in self.projects.glob("*/*.jsonl") for line in path.read_bytes().splitlines())
        return sum(text.encode() in line for line in lines)

    def _watch(self):
        with suppress(OSError), open(self.keyboard, "rb", buffering=0) as output:
            while chunk := output.read(65536):
                self.drawn += chunk
