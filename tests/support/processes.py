"""Run memvet, git and other programs as real processes, in a scratch home and a clean environment."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]

# Only what is needed to find programs and to reach a package index.
INHERITED = (
    "PATH",
    "PYENV_ROOT",
    "PIP_",
    "UV_",
    "SSL_CERT",
    "REQUESTS_CA",
    "NODE_EXTRA_CA",
    "HTTPS_PROXY",
    "https_proxy",
)
GIT_IDENTITY = {f"GIT_{role}_{key}": "test@localhost" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}


def clean_env(home, **extra):
    inherited = {name: value for name, value in os.environ.items() if name.startswith(INHERITED)}
    return {**inherited, "HOME": str(home), "LANG": "C.UTF-8", **extra}


def run(*command, home, stdin="", cwd=None, env=None, timeout=300):
    return subprocess.run(
        [str(part) for part in command],
        input=stdin,
        cwd=cwd or home,
        env=clean_env(home, **(env or {})),
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=timeout,
    )


def memvet(*arguments, home, **options):
    return run(sys.executable, "-m", "memvet", *arguments, home=home, **options)


def report(*arguments, home, **options):
    """The JSON report of `memvet lint` or `memvet verify`."""
    done = memvet(*arguments, "--format=json", home=home, **options)
    assert done.stdout.startswith("{"), done.stderr
    return json.loads(done.stdout)


def git(*arguments, cwd, date=None):
    when = {f"GIT_{role}_DATE": f"{date}T12:00:00Z" for role in ("AUTHOR", "COMMITTER") if date}
    done = run("git", *arguments, home=os.environ["HOME"], cwd=cwd, env=GIT_IDENTITY | when)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()
