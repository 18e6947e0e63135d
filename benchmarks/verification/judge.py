"""Whether memory works in a home, as the real client shows it. Nothing here uses the checks that are being measured."""

import json
import re
import subprocess
import sys
from contextlib import suppress
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from memvet.clients.stand_in import Request, ToolCall, environment, headless, stand_in
from memvet.errors import CannotCheck
from memvet.probe.projects import client_slug

RULES = ("### Schema", "180 days", "flushes are on", "Search before", "append-only")
SKILLS = {"memory-search": "memvet-agent search", "memory-lint": "memvet lint", "memory-wrap": "memvet closeout"}


def run(home: Path, *command: object) -> subprocess.CompletedProcess[str]:
    env = {"HOME": str(home), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
    line = [*map(str, command)]
    return subprocess.run(line, env=env, cwd=home, input="", capture_output=True, text=True, timeout=120)


def folders(home: Path) -> tuple[Path, Path, Path]:
    """A project, its memory, and the shared memory."""
    project, projects = home / "Development/shop", home / ".claude/projects"
    return (
        project,
        projects / client_slug(str(project)) / "memory",
        projects / client_slug(str(project.parent)) / "memory",
    )


def install(home: Path) -> None:
    """The home's path must have only letters, digits and slashes."""
    project, own, shared = folders(home)
    (project / ".git").mkdir(parents=True)
    run(
        home, sys.executable, "-m", "memvet", "install", f"--python={sys.executable}", "--scheduler=none"
    ).check_returncode()
    own.mkdir(parents=True)
    (own / "MEMORY.md").write_text("OWN-INDEX\n")
    (shared / "MEMORY.md").write_text(f"{(shared / 'MEMORY.md').read_text()}\nSHARED-INDEX\n")
    (shared / "memvet.toml").write_text("flush_every_turns = 2\n")
    (shared / f"lint-reports/{date.fromordinal(date.today().toordinal() - 1)}.md").write_text("# Memory lint\n")


def losses(client: Path, home: Path, with_weekly: bool) -> list[str]:
    """What does not work in a session of four turns, and in a weekly run."""
    project, own, shared = folders(home)
    fact = {"type": "reference", "name": "tool", "description": "By the tool", "body": "One."}
    saving = f"{home}/.claude/memvet/memvet-agent new --type=reference --name=shell --description=Shell --body=Two"
    calls = iter(
        [
            *(ToolCall("Skill", {"skill": name}) for name in SKILLS),
            ToolCall("mcp__memvet__new", fact),
            ToolCall("Bash", {"command": saving}),
            ToolCall("Write", {"file_path": str(own / "bad.md"), "content": "---\nname: a\ntype: idea\n---\nBad.\n"}),
        ]
    )

    def model(_: Request) -> str | ToolCall:
        return next(calls, "Done.")

    turns = []
    with stand_in(model) as api, TemporaryDirectory() as temporary:
        env = environment(home, Path(temporary), api.url) | {"CLAUDE_CODE_ENTRYPOINT": "sdk-ts"}
        try:
            with headless([client], project, env) as ask:
                for number in range(4):
                    before = len(api.requests)
                    ask(f"Turn {number}")
                    turns.append("".join(request.news for request in api.requests[before:]))
        except CannotCheck:
            return ["the client"]
    if not api.requests:
        return ["the client"]
    first, later = api.requests[0].text, "".join(request.news for request in api.requests[1:])
    works = {
        "rules": all(words in first for words in RULES) and f"`{shared}`" in first,
        "indexes": "OWN-INDEX" in first and re.search("(?m)^SHARED-INDEX", first),
        "word of flushes": "Memory flushes are on in this session" in first and "hookSpecificOutput" not in first,
        "skills": "- memory-search" in first
        and all(words in later for words in SKILLS.values())
        and "/other/" not in later,
        "checkpoint": ["[memory flush — " in turn for turn in turns[2:]] == [True, False],
        "tool": (own / "reference_tool.md").exists(),
        "command": (own / "reference_shell.md").exists(),
        "write check": "[memory check]" in later or not (own / "bad.md").exists(),
    }
    if with_weekly:
        with suppress(OSError):  # systemd starts it with no shell
            run(home, home / ".claude/skills/memory-lint/run.sh")
        report = shared / f"lint-reports/{date.today()}.md"
        works["weekly lint"] = report.exists() and "could not run" not in report.read_text()
    return [name for name, does_work in works.items() if not does_work]


def verdict(home: Path) -> list[str]:
    """The rules on which `memvet verify` fails."""
    done = run(home, sys.executable, "-m", "memvet", "verify", "--format=json")
    failing = {one["rule"] for one in json.loads(done.stdout)["findings"] if one["severity"] != "note"}
    return (sorted(failing) or ["could not check"]) if done.returncode else []
