"""What is timed: memvet's commands and hooks, the peers, and the baselines."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

from benchmarks.timing import Job, run_once

ROOT = Path(__file__).parents[1]
PEERS = ROOT / ".benchmarks/peers"

_CTXLINT = [
    PEERS / "node_modules/.bin/ctxlint",
    "--checks",
    "session-stale-memory,session-duplicate-memory,session-memory-index-overflow",
]
_NO_CACHE = [["rm", "-rf", ".cache"]]
_MEMORY_LINT_PROFILE = {
    "version": 1,
    "corpus_root": ".",
    "profiles": {
        "memories": {
            "include": ["*.md"],
            "exclude": ["MEMORY.md", "log.md"],
            "checks": {"frontmatter": {"required_keys": ["name", "description", "type", "created"]}, "links": True},
        }
    },
    "indexes": [{"path": "MEMORY.md", "include": ["*.md"], "exclude": ["MEMORY.md", "log.md"]}],
}


def install_peers() -> None:
    profile = PEERS / "memory-lint.yaml"
    if not profile.exists():
        subprocess.run([sys.executable, "-m", "venv", PEERS], check=True)
        subprocess.run([PEERS / "bin/pip", "install", "--quiet", "memory-lint==0.1.0"], check=True)
        subprocess.run(
            ["npm", "install", f"--prefix={PEERS}", "--no-package-lock", "@yawlabs/ctxlint@0.14.1"], check=True
        )
        profile.write_text(json.dumps(_MEMORY_LINT_PROFILE))


def make_environment(scratch: Path) -> Path:
    """The interpreter that an install gives a user: compiled, and with none of the development tools."""
    scratch.mkdir()
    run_once(Job([sys.executable, "-m", "memvet", "install", "--scheduler=none"]), scratch)
    return Path(json.loads((scratch / ".claude/memvet/install.json").read_text())["python"])


def install(python: Path, home: Path) -> Path:
    """Make a home with the harness in it, and return its shared memory folder."""
    home.mkdir()
    run_once(Job([python, "-m", "memvet", "install", f"--python={python}", "--scheduler=none"]), home)
    [memory_dir] = home.glob(".claude/projects/*/memory")
    return memory_dir


def linters(python: Path, memory_dir: Path, dev_dir: Path) -> dict[str, Job]:
    lint = [python, "-m", "memvet", "lint", f"--memory-dir={memory_dir}", f"--dev-dir={dev_dir}"]
    return {
        "lint, first run": Job(lint, before=_NO_CACHE),
        "lint, later runs": Job(lint),
        "memory-lint": Job(
            [PEERS / "bin/memory-lint", "--config", PEERS / "memory-lint.yaml", "--corpus-root", memory_dir]
        ),
        "ctxlint": Job([*_CTXLINT, dev_dir]),
    }


def over_repositories(python: Path, repositories: list[Path]) -> dict[str, Job]:
    lint = [python, "-m", "memvet", "lint"]
    commits = [command for repository in repositories for command in new_commit(repository)]
    in_each = "; ".join(shlex.join(map(str, [*_CTXLINT, repository])) for repository in repositories)
    return {
        "lint, first run": Job(lint, before=_NO_CACHE),
        "lint, later runs": Job(lint),
        "lint, after a commit in each": Job(lint, before=commits),
        "ctxlint": Job(["sh", "-c", in_each]),
    }


def new_commit(repository: Path) -> list[list[object]]:
    git = ["git", "-C", repository, "-c", "user.name=b", "-c", "user.email=b@localhost"]
    write = ["sh", "-c", 'echo "round_{n} = 1" > "$0/benchmark.py"', repository]
    return [write, [*git, "add", "--force", "benchmark.py"], [*git, "commit", "-mx"]]


def readers(python: Path, home: Path) -> dict[str, Job]:
    memvet, pytest = [python, "-m", "memvet"], [python, "-m", "pytest", "-p", "no:cacheprovider"]
    (home / "empty").mkdir()
    (home / "empty/test_nothing.py").write_text("def test_nothing():\n    pass\n")
    return {
        "empty pytest": Job([*pytest, home / "empty"]),
        "verify": Job([*memvet, "verify"]),
        "status": Job([*memvet, "status"]),
        "fix (preview)": Job([*memvet, "fix"]),
        "review": Job([*memvet, "review"]),
        "install (again)": Job([*memvet, "install"]),
        "mcp (start and stop)": Job([*memvet, "mcp"]),
        "search (cold)": Job([*memvet, "search", "how are keyword arguments evaluated"], before=_NO_CACHE),
        "weekly": Job([home / ".claude/skills/memory-lint/run.sh"]),
    }


def quick_ones(python: Path, home: Path, memory_dir: Path) -> dict[str, Job]:
    """These take milliseconds, so they get many rounds."""

    def hook(name: str, file: Path | None = None, **fields: str) -> Job:
        event = {"session_id": "benchmark", "cwd": str(home), "tool_input": {"file_path": str(file)}, **fields}
        return Job([home / ".claude/hooks/memory-flush-prompt.sh", name], json.dumps(event))

    memory = min(memory_dir.glob("project_*.md"))
    return {
        "python -c pass": Job([python, "-c", "pass"]),
        "SessionStart hook": hook("sessionstart"),
        "prompt hook, idle": hook("userpromptsubmit", prompt="yes, go on"),
        "prompt hook, searching": hook("userpromptsubmit", prompt="how are keyword arguments evaluated"),
        "Stop hook": hook("stop"),
        "write hook, other file": hook("posttooluse", home / "Development/app.py"),
        "write hook, a memory": hook("posttooluse", memory),
        "Read hook, a memory": hook("posttooluse", memory, tool_name="Read"),
        "Bash hook": hook("posttooluse", tool_name="Bash"),
        "grep -ril": Job(["grep", "-ril", "evaluated", memory_dir, "--exclude-dir=archive"]),
        "search (warm)": Job([home / ".claude/memvet/memvet-agent", "search", "how are keyword arguments evaluated"]),
    }


def writers(python: Path) -> dict[str, Job]:
    """These change the folder, so they come last."""
    memvet = [python, "-m", "memvet"]

    def new(name: str) -> list[object]:
        return [
            *memvet,
            "new",
            "--type=user",
            f"--name={name}{{n}}",
            f"--description={name} {{n}}",
            f"--body={name} {{n}}",
        ]

    return {
        "new": Job(new("fact")),
        "supersede": Job([*memvet, "supersede", "user_fact{n}.md", "user_later{n}.md"], before=[new("later")]),
        "confirm": Job([*memvet, "confirm", "user_later{n}.md"]),
        "retire": Job([*memvet, "retire", "user_later{n}.md", "--reason=done"]),
    }
