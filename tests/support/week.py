"""Play the story of docs/week.md in a scratch home, and put what really happens into the page."""

import os
import re
import time

from tests.support.folders import write
from tests.support.installed import Installed
from tests.support.processes import GIT_IDENTITY, git, run

PROMPT = "why is this invoice total rounded up?"


def played(page, home):
    harness = Installed(home, "--no-seed-memories")
    write(harness.project, {"src/round.py": "def round_half_up(total): ...\n"})
    write(harness.project, {"CLAUDE.md": "# Shop\n"})
    git("add", ".", cwd=harness.project)
    git("commit", "-m", "Round totals", cwd=harness.project, date="2026-01-05")
    later = f"{int(time.time()) + 60} +0000"  # the code moves after the memory is written, however fast this runs
    env = {
        "GIT_AUTHOR_DATE": later,
        "GIT_COMMITTER_DATE": later,
        "PATH": f"{home}/.local/bin:{os.environ['PATH']}",
        **GIT_IDENTITY,
    }

    def replay(block):
        if block[1] == "text":
            return f"```text\n{harness.context('UserPromptSubmit', prompt=PROMPT)}\n```"
        commands = re.findall(r"(?m)^\$ (.*)", block[2])
        runs = (run("sh", "-c", command, home=home, cwd=harness.project, env=env) for command in commands)
        return "```console\n" + "".join(f"$ {c}\n{done.stdout}" for c, done in zip(commands, runs, strict=True)) + "```"

    text = re.sub(r"(?ms)^```(console|text)\n(.*?)^```", replay, page).replace(str(home), "/home/me")
    return re.sub(r"projects/-[\w-]*?-Development", "projects/-home-me-Development", text)


def timeless(text):
    """Dates and commits differ on each day."""
    return re.sub(r"\d{4}-\d\d-\d\d|\b[0-9a-f]{7,12}\b", "…", text)
