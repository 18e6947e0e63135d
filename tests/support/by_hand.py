"""A home set up to the letter of the spec, as an agent with only a shell would do it. It uses nothing of memvet's."""

import json
import shlex

from tests.support.folders import TODAY, index, memory, memory_dir_of, write

CLAUDE_MD = """\
# User-level instructions

## Memory system v2

Memories are Markdown files in `$HOME/.claude/projects/<dev-slug>/memory/`.

### Schema

```yaml
name: a title
description: one specific line
type: user | feedback | project | reference
created: YYYY-MM-DD
event_date: YYYY-MM-DD
updates: [old.md]
extends: [other.md]
derives: [source.md]
related: [sibling.md]
superseded_by: newer.md
```

### Archive lifecycle

A replaced memory moves to `archive/`, and may be deleted 180 days after its successor was created.

### Write timing

Hold observations until a hook asks for a flush, unless the user asks you to remember or corrects you.

### Read timing

Search the memories before you answer about past work. `MEMORY.md` only orients you.

### Log

`log.md` is append-only, with a heading for each day:

```markdown
## YYYY-MM-DD
- added <file> — why
```
"""

FIND_MEMORY = """\
#!/usr/bin/env bash
set -e
dev="${AILI_DEV_DIR:-$HOME/Development}"
memory="$HOME/.claude/projects/${dev//\\//-}/memory"
"""

HOOK = f"""{FIND_MEMORY}
case "${{1:-}}" in
  precompact) echo "[memory flush — pre-compact]" ;;
  sessionend) echo "[memory flush — session end]" ;;
  *) echo "expected precompact or sessionend" >&2; exit 2 ;;
esac
echo "Save what is worth keeping, then update log.md and MEMORY.md."
echo "Folder: $memory/"
"""

RUNNER = f"""{FIND_MEMORY}
cd "$memory"
today=$(date +%F)
days_ago() {{ date -d "-$1 days" +%F 2>/dev/null || date -v "-$1d" +%F; }}
field() {{ sed -n "s/^$1: *//p" "$2"; }}
shopt -s nullglob
{{
  echo "# Memory lint — $today"
  echo "## Stale project memories"
  for f in $(grep -l '^event_date:' ./*.md); do [[ $(field event_date "$f") < $(days_ago 30) ]] && echo "- $f"; done
  echo "## Orphans"
  for f in *.md; do [[ $f = MEMORY.md || $f = log.md ]] || grep -qF "($f)" MEMORY.md || echo "- $f"; done
  echo "## Dead references"
  grep -ohE '`[a-z_/]+/[a-z_]+[.][a-z]+`' ./*.md | tr -d '`' | while read -r path; do
    find "$dev" -path "*/$path" | grep -q . || echo "- $path"
  done
  echo "## Supersession chains"
  for f in archive/*.md; do [ -f "$(field superseded_by "$f")" ] || echo "- $f"; done
  echo "## Expired archive"
  for f in archive/*.md; do
    [[ $(field created "$(field superseded_by "$f")") < $(days_ago 180) ]] && echo "- $f"
  done
}} > "lint-reports/$today.md" || true
"""

SERVICE = """\
[Unit]
Description=Lint the memory folder

[Service]
Type=oneshot
ExecStart=%h/.claude/skills/memory-lint/run.sh
Nice=10
"""

TIMER = """\
[Unit]
Description=Lint the memory folder every week

[Timer]
OnCalendar=Sun *-*-* 03:00:00
Persistent=true
RandomizedDelaySec=10m
Unit=memory-lint.service

[Install]
WantedBy=timers.target
"""

PROJECT_TEMPLATE = """\
---
name: <title>
description: <one line>
type: project
created: YYYY-MM-DD      # today
event_date: YYYY-MM-DD   # when it happened
# updates: [older.md]
---

## What it is

## State / decisions

## Open threads

## How to apply
"""

FEEDBACK_TEMPLATE = """\
---
name: <the rule>
description: <one line>
type: feedback
created: YYYY-MM-DD
---

**Why:** The reason.

**How to apply:** The trigger and the action.

## Rules (if multi-part)

## Exceptions
"""

SEEDS = {
    "feedback_elixir_phoenix_conventions.md": """\
**Why:** Reviews go faster.

**How to apply:** Go through this list on each Elixir edit.

- Make HTTP calls with `Req`. Branch with `cond` or `case`, and bind their result outside the block.
- Index lists with `Enum.at`. Match in function heads, chain with `with`, and write pipelines one step to a line.
- Avoid `defmacro`, and a GenServer where a function does. Compose Ecto queries. Test with ExUnit alone.
- ChatServer starts with `mix phx.server`. Tests stub HTTP with `Req.Test`. Telemetry events start with the app's atom.
""",
    "feedback_low_dependency_functional.md": """\
**Why:** Each dependency has to be upgraded one day.

**How to apply:** Go through this list before adding one.

- Try the stdlib first, and take one dependency for one need.
- Write pure functions over immutable, plain data. Prefer composition. Avoid metaprogramming.
- Name booleans as predicates. Wait for a third use before an abstraction. Errors are values. Comments say why.
""",
}


def skill(name, description, body):
    return f"---\nname: {name}\ndescription: {description}\nversion: 1.0.0\n---\n\n# {name}\n\n{body}\n"


def build(home):
    """Lay down §6 to §8 in `home`, and return the memory folder."""
    claude, folder, units = home / ".claude", memory_dir_of(home), home / ".config/systemd/user"
    hook, runner = claude / "hooks/memory-flush-prompt.sh", claude / "skills/memory-lint/run.sh"
    hooks = {
        event: [{"matcher": "", "hooks": [{"type": "command", "command": f"{shlex.quote(str(hook))} {event.lower()}"}]}]
        for event in ("PreCompact", "SessionEnd")
    }
    search = skill(
        "memory-search",
        "Look through saved memories. Use before answering about earlier work, decisions or preferences.",
        "Run `grep -ril KEYWORD` in the memory folder, leaving out the archive, the templates and the reports.",
    )
    lint = skill(
        "memory-lint",
        "Report stale, orphaned and expired memories, dead references and broken chains, when asked for an audit.",
        "Run `run.sh`, show its report, and fix nothing unasked.",
    )
    write(claude, {"CLAUDE.md": CLAUDE_MD, "settings.json": json.dumps({"hooks": hooks}, indent=2) + "\n"})
    write(claude, {hook: HOOK, runner: RUNNER})
    write(claude / "skills", {"memory-search/SKILL.md": search, "memory-lint/SKILL.md": lint})
    write(units, {"memory-lint.service": SERVICE, "memory-lint.timer": TIMER})
    write(folder, {name: memory(name.removesuffix(".md"), body, "feedback") for name, body in SEEDS.items()})
    write(folder, {"MEMORY.md": index(feedback=SEEDS), "log.md": f"# Memory log\n\n## {TODAY}\n\n- initialized\n"})
    write(folder / "_templates", {"project.md": PROJECT_TEMPLATE, "feedback.md": FEEDBACK_TEMPLATE})
    for path in (folder / "archive", folder / "lint-reports", home / "Development", units / "timers.target.wants"):
        path.mkdir(exist_ok=True)
    (units / "timers.target.wants/memory-lint.timer").symlink_to(units / "memory-lint.timer")
    for script in (hook, runner):
        script.chmod(0o755)
    return folder
