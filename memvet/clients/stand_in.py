"""Drive Claude Code against a scripted stand-in for its API, with a made-up key and none of the caller's variables."""

import json
import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from uuid import uuid4

from memvet.errors import CannotCheck

Json = dict[str, Any]


class ToolCall(NamedTuple):
    name: str
    input: Json


class ToolResult(NamedTuple):
    text: str
    failed: bool


class Request(NamedTuple):
    body: Json

    @property
    def text(self) -> str:
        """Everything that the model is shown, but for the tools' definitions."""
        return _text_of([self.body.get("system", ""), self.body["messages"]])

    @property
    def news(self) -> str:
        """What has been added since the model last spoke."""
        return _text_of(self._unanswered())

    @property
    def results(self) -> list[ToolResult]:
        """How the model's last tool calls went."""
        blocks = (block for content in self._unanswered() if isinstance(content, list) for block in content)
        return [ToolResult(_text_of(b), b.get("is_error", False)) for b in blocks if b["type"] == "tool_result"]

    def _unanswered(self) -> list[Any]:
        contents: list[Any] = []
        for message in self.body["messages"]:
            contents = [] if message["role"] == "assistant" else [*contents, message["content"]]
        return contents


Model = Callable[[Request], str | ToolCall]


class Api(NamedTuple):
    url: str
    requests: list[Request]  # of the conversation; not the client's side jobs, such as naming a session


@contextmanager
def stand_in(model: Model) -> Iterator[Api]:
    """Serve `model`'s replies until the block ends."""
    requests: list[Request] = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = Request(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            if urlsplit(self.path).path != "/v1/messages":
                return self._send("application/json", json.dumps({"input_tokens": 1}))
            reply: str | ToolCall = "OK"
            if request.body.get("tools"):
                requests.append(request)
                reply = model(request)
            return self._send("text/event-stream", _stream(request.body["model"], reply))

        def _send(self, content_type: str, text: str) -> None:
            self.send_response(200)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(text)))
            self.end_headers()
            self.wfile.write(text.encode("ascii"))

        def log_message(self, *_: Any) -> None:
            """Keep the caller's terminal quiet."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield Api(f"http://127.0.0.1:{server.server_port}", requests)
        finally:
            server.shutdown()


def _stream(model_name: str, reply: str | ToolCall) -> str:
    """One message of one block, as server-sent events."""
    block: Json
    if isinstance(reply, ToolCall):
        block = {"type": "tool_use", "id": f"toolu_{uuid4().hex}", "name": reply.name, "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(reply.input)}, "tool_use"
    else:
        block = {"type": "text", "text": ""}
        delta, reason = {"type": "text_delta", "text": reply}, "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{uuid4().hex}", "type": "message", "role": "assistant", "model": model_name}
    events: list[Json] = [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def _text_of(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(map(_text_of, content))
    if isinstance(content, dict):
        return _text_of(content.get("text") or content.get("content") or "")
    return str(content)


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
