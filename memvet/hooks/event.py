"""What the client tells a hook, and how a hook answers."""

import json
import os
from select import select
from types import SimpleNamespace

MAX_CONTEXT = 10_000  # of a longer answer, the model gets only a preview
_PATIENCE = 2  # seconds; run by hand, a hook may inherit a pipe that nobody will ever write to or close


class Event(SimpleNamespace):
    """The keys that memvet uses, each with the value that stands in when an event does not have it."""

    hook_event_name: str = ""
    session_id: str = ""
    agent_id: str = ""  # only inside a sub-agent
    agent_type: str = ""
    transcript_path: str = ""
    cwd: str = ""
    permission_mode: str = ""
    source: str = "startup"
    stop_hook_active: bool = False
    tool_input: dict[str, str] | None = None

    @property
    def start_dir(self) -> str:
        """Where the session began, however often its shell has changed folder since."""
        return os.environ.get("CLAUDE_PROJECT_DIR") or self.cwd or os.getcwd()


def read_event(patience: float = _PATIENCE) -> Event:
    chunks = []
    while not os.isatty(0) and select([0], [], [], patience)[0] and (chunk := os.read(0, 1 << 20)):
        chunks.append(chunk)
    fields = json.loads(b"".join(chunks).strip() or b"{}")
    return Event(**{key: value for key, value in fields.items() if value is not None})


def is_attended() -> bool:
    """False under `claude -p` and the SDKs, where a program takes the model's last message for the answer."""
    is_scripted = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk-")
    return not is_scripted and os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"


def reply(event_name: str, for_model: str, for_person: str = "") -> str:
    if not for_model:
        return ""
    context = {"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": for_model}}
    return json.dumps({**context, "systemMessage": for_person} if for_person else context)
