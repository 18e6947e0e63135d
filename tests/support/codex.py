"""Drive the real Codex against a scripted stand-in for its API on 127.0.0.1."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from subprocess import PIPE, Popen

from tests.support.processes import clean_env, run


@contextmanager
def stand_in(commands):
    """A model that takes each step in turn: a shell command, or a memvet tool with its arguments."""
    requests, waiting = [], list(commands)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            name = f"step-{len(requests)}"
            if waiting and isinstance(waiting[0], tuple):
                tool, arguments = waiting.pop(0)
                item = {"type": "function_call", "call_id": name, "namespace": "mcp__memvet", "name": tool}
                item["arguments"] = json.dumps(arguments)
            elif waiting:
                arguments = json.dumps({"cmd": waiting.pop(0), "login": False, "yield_time_ms": 30_000})
                item = {"type": "function_call", "call_id": name, "name": "exec_command", "arguments": arguments}
            else:
                item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done"}]}
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in (
                {"type": "response.output_item.done", "item": item},
                {"type": "response.completed", "response": {"id": name}},
            ):
                self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_port, requests
        finally:
            server.shutdown()


def session(codex, *commands, home, cwd, env):
    """One sandboxed `codex exec`: all that the model was shown at the start, and the output of each command."""
    with stand_in(commands) as (port, requests):
        provider = f'{{name="stand-in", base_url="http://127.0.0.1:{port}/v1", env_key="STAND_IN_KEY"}}'
        done = run(
            *(codex, "exec", "--skip-git-repo-check", "--sandbox=workspace-write", "--model=stand-in"),
            *("-c", "model_provider=stand-in", "-c", f"model_providers.stand-in={provider}"),
            # Scratch homes lie under /tmp, which the sandbox would otherwise leave writable.
            *("-c", "sandbox_workspace_write.exclude_slash_tmp=true"),
            # Codex does not wait for an optional server, and the stand-in calls a tool sooner than any model would.
            *(("-c", "mcp_servers.memvet.required=true") if any(isinstance(one, tuple) for one in commands) else ()),
            "Hello",
            home=home,
            cwd=cwd,
            env={"STAND_IN_KEY": "made-up", **env},
            timeout=120,
        )
    assert done.returncode == 0, done.stderr
    shown = "\n".join(part["text"] for item in requests[0]["input"] for part in item.get("content", []))
    return shown, [str(item["output"]) for item in requests[-1]["input"] if item["type"] == "function_call_output"]


def trust_hooks(codex, config, *, home, cwd, env):
    """Do what the user does in /hooks: store the hash that Codex itself gives for each hook."""
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "0"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(cwd)]}},
    ]
    with Popen(
        [codex, "app-server"], stdin=PIPE, stdout=PIPE, cwd=cwd, env=clean_env(home, **env), text=True
    ) as server:
        print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
        answer = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
    with config.open("a") as file:
        for hook in answer["result"]["data"][0]["hooks"]:
            file.write(f'\n[hooks.state.{json.dumps(hook["key"])}]\ntrusted_hash = "{hook["currentHash"]}"\n')
