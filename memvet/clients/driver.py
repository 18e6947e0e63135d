"""Drive Claude Code, with a made-up key and none of the caller's environment."""

import json
import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from memvet.errors import CannotCheck

KEY = "made-up-key-for-a-stand-in"
TURN_SECONDS = 120


def environment(home: Path, temporary: Path, api_url: str) -> dict[str, str]:
    return {
        "HOME": str(home),
        "TMPDIR": str(temporary),
        "PATH": os.environ.get("PATH", os.defpath),
        "LANG": "C.UTF-8",
        "ANTHROPIC_API_KEY": KEY,
        "ANTHROPIC_BASE_URL": api_url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_ERROR_REPORTING": "1",
        "DISABLE_TELEMETRY": "1",
    }


@contextmanager
def headless(command: Sequence[str | Path], cwd: Path, env: dict[str, str]) -> Iterator[Callable[[str], str]]:
    """One `claude -p` session of many turns, as a function from a prompt to the answer that the client prints."""
    streaming = ["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            [*command, *streaming],
            cwd=cwd,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            start_new_session=True,
        ) as client,
    ):

        def ask(prompt: str) -> str:
            with deadline(client):
                answer = _turn(client, prompt)
            if answer is None:
                errors.seek(0)
                last_words = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise CannotCheck(
                    f"{command[0]} stopped, or took over {TURN_SECONDS} s, without answering. {last_words}"
                )
            return answer

        try:
            yield ask
            with deadline(client):
                client.communicate()
        finally:
            kill(client)


@contextmanager
def deadline(client: subprocess.Popen[bytes]) -> Iterator[None]:
    timer = threading.Timer(TURN_SECONDS, kill, [client])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def kill(client: subprocess.Popen[bytes]) -> None:
    """End a client that leads its own process group, with whatever it has started there."""
    if client.poll() is None:
        with suppress(ProcessLookupError):
            os.killpg(client.pid, signal.SIGKILL)


def _turn(client: subprocess.Popen[bytes], prompt: str) -> str | None:
    assert client.stdin is not None
    assert client.stdout is not None
    message = json.dumps({"type": "user", "message": {"role": "user", "content": prompt}})
    with suppress(BrokenPipeError):
        os.write(client.stdin.fileno(), f"{message}\n".encode())
    for line in client.stdout:
        if line.startswith(b"{") and (event := json.loads(line))["type"] == "result":
            return str(event.get("result", ""))
    return None
