"""Give the model the indexes that the client does not load: the shared one, and the project's if auto memory is off.

The client takes 10,000 characters from each handler and an index may have 25,000, so several handlers each deliver one
part. They run side by side, and their answers reach the model in the order in which they finish.
"""

import os

from memvet.hooks.client import project_of
from memvet.hooks.event import MAX_CONTEXT, Event, Harness
from memvet.probe.files import read
from memvet.probe.memory import INDEX, MAX_LOG_BYTES
from memvet.probe.projects import Project, is_same
from memvet.search.lengths import units

_PARTS_OF_AN_INDEX = 3
# Sub-agents that get no index. The client gives Explore and Plan no memory, and a fork has its parent's context.
_AGENTS_WITHOUT = ("Explore", "Plan", "fork")
_CUT = "[The index goes on past the load limit: read the file for the rest.]"


def index_part(harness: Harness, event: Event, number: int) -> str:
    """Parts 1 to 3 are the shared index, and 4 to 6 the project's."""
    project = project_of(harness, event.start_dir)
    if project.opted_out_by or (event.hook_event_name == "SubagentStart" and event.agent_type in _AGENTS_WITHOUT):
        return ""
    is_projects, position = divmod(number - 1, _PARTS_OF_AN_INDEX)
    title, folder = _indexes(harness, project)[is_projects]
    path = os.path.join(folder, INDEX)
    if not folder or (project.is_loaded and is_same(folder, project.folder)) or _is_imported(path, harness):
        return ""
    # A character takes at least a byte, so most handlers are done without parsing anything.
    if position and (not os.path.exists(path) or os.path.getsize(path) < MAX_CONTEXT // 4):
        return ""
    parts = _parts(title, path)
    return parts[position] if position < len(parts) else ""


def for_codex(harness: Harness, event: Event) -> str:
    """Both indexes in one answer, since Codex loads neither by itself."""
    project = project_of(harness, event.start_dir)
    paths = {title: os.path.join(folder, INDEX) for title, folder in _indexes(harness, project) if folder}
    texts = {title: "" if project.opted_out_by else _loaded_text(path) for title, path in paths.items()}
    return "\n\n".join(f"{title}, {paths[title]}:\n{text}" for title, text in texts.items() if text)


def _indexes(harness: Harness, project: Project) -> list[tuple[str, str]]:
    """The title and folder of each index. The project's folder is "" when it is the shared folder."""
    own = "" if is_same(project.folder, harness.memory_dir) else project.folder
    return [("The shared memory's index", harness.memory_dir), ("This project's memory index", own)]


def _is_imported(path: str, harness: Harness) -> bool:
    """Whether the user's CLAUDE.md already loads this index with an `@import`."""
    file = read(os.path.join(harness.claude_dir, "CLAUDE.md"))
    if not file or f"/{INDEX}" not in file["text"]:
        return False
    from memvet.memory.document import Document
    from memvet.memory.imports import imports_in

    imports = imports_in(Document(os.path.join(harness.claude_dir, "CLAUDE.md"), file), harness.home)
    return any(is_same(each.path, path) for each in imports)


def _loaded_text(path: str) -> str:
    """What the client would load of it, with secrets masked."""
    from memvet.display import displayable
    from memvet.memory.document import Document  # with the YAML and Markdown parsers
    from memvet.memory.index import loaded_text

    if (file := read(path, MAX_LOG_BYTES)) is None:
        return ""
    text, is_cut = loaded_text(Document(INDEX, file))
    return displayable(text, multiline=True) + (f"\n{_CUT}" if is_cut else "")


def _parts(title: str, path: str) -> list[str]:
    """Cut an index into parts that fit a hook's answer: between lines if there is room, and otherwise inside one."""
    text = _loaded_text(path)
    pieces: list[str] = []
    room = MAX_CONTEXT - units(f"{title}, {path} (part 1 of 3):\n")
    while text:
        piece = text.encode("utf-16-le")[: 2 * room].decode("utf-16-le", "ignore")
        if piece != text and len(pieces) < _PARTS_OF_AN_INDEX - 1 and (end := piece.rfind("\n") + 1):
            rest_fits = units(text[end:]) <= room * (_PARTS_OF_AN_INDEX - len(pieces) - 1)
            piece = piece[:end] if rest_fits else piece
        pieces.append(piece.removesuffix("\n"))
        text = text[len(piece) :]
    labels = [""] if len(pieces) == 1 else [f" (part {n} of {len(pieces)})" for n in range(1, len(pieces) + 1)]
    return [f"{title}, {path}{label}:\n{piece}" for label, piece in zip(labels, pieces, strict=True)]
