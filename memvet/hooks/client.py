"""What a hook needs to know of the client that runs it."""

import os

from memvet.hooks.event import Harness
from memvet.probe.places import rehearsal_project
from memvet.probe.projects import Project, project_at
from memvet.probe.settings import SWITCH_VARIABLE


def project_of(harness: Harness, start_dir: str) -> Project:
    switch = os.environ.get(SWITCH_VARIABLE, "")
    return rehearsal_project() or project_at(start_dir, harness.home, harness.claude_dir, switch)


def start_detached(*command: str) -> None:
    """The client waits until a hook's output is closed, and ends the hook's process group when it exits."""
    from subprocess import DEVNULL, Popen

    process = Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, cwd="/", start_new_session=True)
    os.setpriority(os.PRIO_PROCESS, process.pid, max(10, os.nice(0)))
