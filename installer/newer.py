"""Hand over from an old Python 3 to one that can run memvet. This file must work on 3.6."""

import os
import subprocess
import sys
from shlex import quote

_HOMEBREW_PREFIXES = ["/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew"]


def _programs(names: "list[str]") -> "list[str]":
    """Find programs on the PATH, and where Homebrew and uv put them, since a shell over ssh often lacks those."""
    prefixes = [os.environ["HOMEBREW_PREFIX"]] if os.environ.get("HOMEBREW_PREFIX") else _HOMEBREW_PREFIXES
    folders = os.get_exec_path() + [f"{prefix}/bin" for prefix in prefixes] + [os.path.expanduser("~/.local/bin")]
    paths = [os.path.join(folder, name) for name in names for folder in folders if os.path.isabs(folder)]
    return [path for path in paths if os.access(path, os.X_OK)]


def _newer_python() -> "list[str]":
    """Return the command that starts Python 3.14 or newer, or an empty list if there is none."""
    names = [f"python3.{minor}" for minor in range(20, 13, -1)] + ["python3"]
    through_uv = [[uv, "run", "--no-project", "--python=>=3.14", "python"] for uv in _programs(["uv"])[:1]]
    for command in [[python] for python in _programs(names)] + through_uv:
        # Each has to be tried, because pyenv has a shim even for a version that is not selected.
        check = [*command, "-c", "import sys; sys.exit(sys.version_info < (3, 14))"]
        if subprocess.call(check, stderr=None if command in through_uv else subprocess.DEVNULL) == 0:
            return command
    return []


def hand_over(script: str) -> None:
    """Run the script again with a newer Python. If there is none, say how to get one, and return."""
    arguments = [script, *sys.argv[1:]]
    newer = _newer_python()
    if newer:
        print(f"Going on with {newer[0]}.", file=sys.stderr, flush=True)
        os.execv(newer[0], newer + arguments)
    getting_uv = "brew install uv" if sys.platform == "darwin" else "pipx install uv"
    print("Nothing was written. Install a newer Python, or let uv fetch one:", file=sys.stderr)
    print(f"  {getting_uv} && python3 {' '.join(map(quote, arguments))}", file=sys.stderr)
