"""A scripted stand-in for the Messages API, on 127.0.0.1. It records what the client would have sent to a model."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from uuid import uuid4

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
