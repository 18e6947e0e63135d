"""Build small memory folders, and see whether anything in a folder changed."""

import os
from pathlib import Path

TODAY = "2027-03-01"
CLUSTERS = {
    "user": "## About the user (user)",
    "feedback": "## Workflow preferences (feedback)",
    "project": "## Active projects (project)",
    "reference": "## External references (reference)",
}


def memory_dir_of(home):
    """Where §1 puts the memory folder."""
    return home / ".claude/projects" / str(home / "Development").replace("/", "-") / "memory"


def write(folder, files):
    """Write {relative path: text or bytes}, with no translation of line ends."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def memory(name, body="A fact.", type="reference", **keys):
    """The text of a valid memory. A key given as None is left out."""
    keys = {"name": name, "description": f"About {name}", "type": type, "created": TODAY, **keys}
    return "---\n" + "".join(f"{k}: {v}\n" for k, v in keys.items() if v is not None) + f"---\n\n{body}\n"


def index(**listed):
    """An index with the five headings, as in index(project=["a.md"])."""
    clusters = (
        f"{heading}\n\n" + "".join(f"- [{path}]({path}) — hook\n" for path in listed.get(type, []))
        for type, heading in CLUSTERS.items()
    )
    return "# Memory Index\n\n" + "\n".join(clusters) + "\n## Archive lifecycle\n\nArchived files stay 180 days.\n"


def harness_folder(home):
    """An empty, lint-clean memory folder of the harness, and an empty dev folder."""
    folder = memory_dir_of(home)
    write(folder, {"MEMORY.md": index(), "log.md": "# Memory log\n\n## 2026-01-01\n\n- initialized memory harness\n"})
    for path in (folder / "archive", folder / "_templates", folder / "lint-reports", home / "Development"):
        path.mkdir(exist_ok=True)
    return folder


def contents(folder):
    """Every name below a folder, with its mode and its bytes or link target."""
    return {
        str(path.relative_to(folder)): (
            path.lstat().st_mode,
            os.readlink(path) if path.is_symlink() else path.read_bytes() if path.is_file() else None,
        )
        for path in Path(folder).rglob("*")
    }
