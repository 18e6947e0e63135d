"""The install for Codex, where there is one."""

from memvet.clients.codex import Codex
from memvet.clients.commands import TIMEOUT, job, last_line, why_not_run
from memvet.clients.guidance import CODEX_PARTS, check_section, check_skill
from memvet.clients.hooks import Hook, why_not_fired
from memvet.clients.layout import Disk, Layout, require_unmoved
from memvet.engine import Flag, NotVerified, rule
from memvet.host import Host
from memvet.host.places import Places
from memvet.probe.system import run_all

REINSTALL = "Run `memvet install --agent=claude,codex`."


@rule("codex-files", marks=["install", "client"], severity="error")
def test_codex_files_are_in_place(codex: Codex, flag: Flag) -> None:
    """Codex's files are in place: its instructions, the search skill, hooks.json and the script that it names."""
    for path in flag.each([codex.agents_md, codex.skill, codex.hooks_file, codex.index_printer]):
        if problem := codex.disk.problem(path):
            flag(codex.disk.first_missing(path), problem, fix=REINSTALL)
        elif writers := codex.disk.entries[path]["other_writers"]:
            flag(path, f"can be changed by {writers}", fix="Run `chmod go-w` on it.")


@rule("codex-guidance", marks=["install", "client"], severity="error")
def test_codex_has_the_rules(places: Places, codex: Codex, flag: Flag) -> None:
    """Codex has the rules and the search skill: an AGENTS.override.md that is added later hides all of AGENTS.md."""
    require_unmoved(places)
    for path in codex.disk.readable(codex.agents_md, codex.skill):
        document = codex.disk.document(path)
        if path == codex.skill:
            check_skill(document, flag)
        elif check_section(document, CODEX_PARTS, flag) and str(places.memory_dir) not in document.text:
            flag(path, f"does not name the memory folder, {places.memory_dir}", subject="folder", fix=REINSTALL)


@rule("codex-index", marks=["install", "client"], severity="error")
def test_codex_gets_the_index(
    host: Host, places: Places, layout: Layout, codex: Codex, codex_hooks: list[Hook], disk: Disk, flag: Flag
) -> None:
    """Codex gets the index: it expands no imports, so a SessionStart hook prints both indexes."""
    require_unmoved(places)
    if gap := why_not_fired(flag.each(codex_hooks), "SessionStart", "startup"):
        flag(codex.hooks_file, gap, fix=REINSTALL)
        return
    if codex.disk.problem(codex.index_printer) or codex.disk.entries[codex.index_printer]["is_foreign"]:
        raise NotVerified(why_not_run(codex.index_printer, codex.disk))
    first_line = disk.document(layout.memory_index).body.strip().partition("\n")[0]
    outcome = host.call(run_all, {"index": job(codex_hooks[0].command, places)}, TIMEOUT)["index"]
    if outcome["status"] != 0 or first_line not in outcome["output"]:
        message = f"does not print the index (status {outcome['status']}: {last_line(outcome)})"
        flag(codex.index_printer, message, fix=REINSTALL)


@rule("codex-tools", marks=["install", "client"], severity="error")
def test_codex_has_the_tools(places: Places, layout: Layout, codex: Codex, flag: Flag) -> None:
    """Codex has the tools `search` and `propose`, and no other: its sandbox leaves no other way to propose."""
    require_unmoved(places)
    launchers = (str(layout.full_command), f"{places.record['claude_dir']}/memvet/memvet")
    match flag.each([codex.settings()])[0]:
        case {"mcp_servers": {"memvet": {"command": command, "args": ["mcp", "--propose-only"]} as entry}}:
            if command not in launchers or entry.get("enabled") is False or entry.get("disabled_tools"):
                flag(codex.config, "has a `memvet` server that is turned off, or is another home's", fix=REINSTALL)
        case _:
            flag(codex.config, "does not register `memvet mcp --propose-only`", fix=REINSTALL)


@rule("codex-trust", marks=["install", "client"], severity="note")
def test_codex_trusts_the_hook(codex: Codex, codex_hooks: list[Hook], flag: Flag) -> None:
    """Codex trusts the hook: it silently skips one that the user has not approved, and memvet approves nothing.

    This looks for an approval in config.toml. Only Codex can tell whether that is for the command as it is now.
    """
    if not codex_hooks:
        raise NotVerified("the hook is not registered")
    for hook in flag.each(codex_hooks):
        state = codex.hook_state(hook)
        if "trusted_hash" not in state or state.get("enabled") is False:
            flag(hook.at, "has a hook that Codex skips until you approve it", fix="Run /hooks in Codex, and trust it.")
