"""What is timed: memvet's commands and hooks, the peers, and the baselines."""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.timing import Job, run_once

ROOT = Path(__file__).parents[1]
PEERS = ROOT / ".benchmarks/peers"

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


def linters(python: Path, memory_dir: Path, dev_dir: Path) -> dict[str, Job]:
    lint = [python, "-m", "memvet", "lint", f"--memory-dir={memory_dir}", f"--dev-dir={dev_dir}"]
    first = [["rm", "-rf", ".cache/memvet/references"]]
    return {
        "lint": Job(lint, before=first),
        "lint, later run": Job(lint),
        "lint --select=dead-reference": Job([*lint, "--select=dead-reference"], before=first),
        "memory-lint": Job(
            [PEERS / "bin/memory-lint", "--config", PEERS / "memory-lint.yaml", "--corpus-root", memory_dir]
        ),
        "ctxlint": ctxlint(dev_dir),
    }


def ctxlint(folder: Path) -> Job:
    checks = "session-stale-memory,session-duplicate-memory,session-memory-index-overflow"
    return Job([PEERS / "node_modules/.bin/ctxlint", "--checks", checks, folder])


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
        "empty pytest, no plugins": Job([*pytest, "--disable-plugin-autoload", home / "empty"]),
        "verify": Job([*memvet, "verify"]),
        "lint --format=html": Job([*memvet, "lint", "--format=html"]),
        "pytest checks/": Job([*pytest, ROOT / "checks"]),
        "explain": Job([*memvet, "explain", "orphan"]),
        "fix (preview)": Job([*memvet, "fix"]),
        "adopt (preview)": Job([*memvet, "adopt"]),
        "inbox": Job([*memvet, "inbox"]),
        "install (again)": Job([*memvet, "install"]),
        "search (cold)": Job(
            [*memvet, "search", "how are keyword arguments evaluated"], before=[["rm", "-rf", ".cache"]]
        ),
        "weekly": Job([home / ".claude/skills/memory-lint/run.sh"]),
    }


def quick_ones(python: Path, home: Path, memory_dir: Path) -> dict[str, Job]:
    """These take milliseconds, so they get many rounds."""

    def hook(name: str, written: Path | None = None) -> Job:
        event = {"session_id": "benchmark", "cwd": str(home), "tool_input": {"file_path": str(written)}}
        return Job([home / ".claude/hooks/memory-flush-prompt.sh", name], json.dumps(event))

    return {
        "python -c pass": Job([python, "-c", "pass"]),
        "Stop hook": hook("stop"),
        "write hook, other file": hook("posttooluse", home / "Development/app.py"),
        "write hook, a memory": hook("posttooluse", min(memory_dir.glob("project_*.md"))),
        "SessionStart hook": hook("sessionstart"),
        "PreCompact hook": hook("precompact"),
        "SessionEnd hook": hook("sessionend"),
        "grep -ril": Job(["grep", "-ril", "evaluated", memory_dir, "--exclude-dir=archive"]),
        "search (warm)": Job([home / ".claude/memvet/memvet-agent", "search", "how are keyword arguments evaluated"]),
    }


def writers(python: Path, memory_dir: Path) -> dict[str, Job]:
    """These change the folder, so they come last."""
    memvet, git = [python, "-m", "memvet"], ["git", "-C", memory_dir]

    def new(name: str) -> list[object]:
        return [
            *memvet,
            "new",
            "--type=user",
            f"--name={name}{{n}}",
            f"--description={name} {{n}}",
            f"--body={name} {{n}}",
        ]

    in_git = [[*git, "init"], [*git, "config", "user.name", "b"], [*git, "config", "user.email", "b@localhost"]]
    return {
        "new": Job(new("fact")),
        "supersede": Job([*memvet, "supersede", "user_fact{n}.md", "user_later{n}.md"], before=[new("later")]),
        "closeout (dry run)": Job(
            [*memvet, "closeout", "--all", "--dry-run"],
            before=[*in_git, [*git, "add", "."], [*git, "commit", "-mx"], new("last")],
        ),
        "ack --all": Job(
            [*memvet, "ack", "--all", "--reason=baseline"], before=[["rm", "-f", memory_dir / "memvet-acks.jsonl"]]
        ),
    }
