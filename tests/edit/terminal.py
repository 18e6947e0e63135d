"""Run memvet on a pseudo-terminal, and answer its questions."""

import os
import pty
import subprocess
import sys

import pytest

from tests.support.processes import clean_env


def converse(*arguments, home, question, answers, meanwhile=lambda: None):
    """The exit status. `meanwhile` is called between each question and its answer."""
    terminal, its_end = pty.openpty()
    command = [sys.executable, "-m", "memvet", *arguments]
    with subprocess.Popen(command, stdin=its_end, stdout=its_end, stderr=its_end, env=clean_env(home)) as process:
        os.close(its_end)
        with open(terminal, "r+b", buffering=0) as screen:
            for answer in answers:
                shown = b""
                while question.encode() not in shown:
                    shown += screen.read(4096) or pytest.fail(f"no question in: {shown}")
                meanwhile()
                screen.write(f"{answer}\n".encode())
            return process.wait(60)
