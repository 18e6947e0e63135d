"""The prerequisites, and the files in the client's folder."""

import re
import shlex
from hashlib import sha256
from pathlib import Path

from memvet.clients.commands import Commands, starts_memvet
from memvet.clients.guidance import CLAUDE_PARTS, check_section, check_skill, load_fault
from memvet.clients.hooks import script_fault
from memvet.clients.layout import REINSTALL, Disk, Layout, owned_files, require_unmoved
from memvet.engine import Flag, NotApplicable, rule
from memvet.host import Host
from memvet.host.places import Places

RUN_INSTALLER = "Run `memvet install` with the options that you first gave it."


@rule("prerequisites", spec="0", marks=["install"], severity="error")
def test_prerequisites_hold(host: Host, places: Places, disk: Disk, flag: Flag) -> None:
    """The prerequisites hold: the harness needs the client's folder, a dev folder, and bash, grep, sed and find."""
    for folder in flag.each([places.claude_dir, places.dev_dir]):
        if not disk.is_folder(folder):
            flag(folder, "is not a folder" if disk.has(folder) else "is missing", fix=REINSTALL)
    if disk.is_folder(places.claude_dir) and not disk.status(places.claude_dir)["writable"]:
        flag(places.claude_dir, "is not writable", fix="Give its owner the right to write there: `chmod u+w`.")
    for program in flag.each(["bash", "grep", "sed", "find"]):
        if not host.exists(program):
            flag(places.home, f"has no `{program}` on its PATH", subject=program, fix=f"Install {program}.")


@rule("files-present", spec="1, 6.1, 6.2, 6.3, 6.4, 6.5, 9", marks=["install"], severity="error")
def test_files_are_in_place(places: Places, layout: Layout, disk: Disk, commands: Commands, flag: Flag) -> None:
    """The files are in place: CLAUDE.md, settings.json, the flush hook, both skills and the lint's runner."""
    commands.show(flag, "1. Files in place", "files")
    disk.require_folder(places.claude_dir)
    for path in flag.each(layout.client_files):
        if problem := disk.problem(path):
            flag(disk.first_missing(path), problem, fix=REINSTALL)


@rule("scripts-executable", spec="6.2, 6.5, 9", marks=["install"], severity="error")
def test_scripts_can_be_started(layout: Layout, disk: Disk, commands: Commands, flag: Flag) -> None:
    """The scripts can be started: a lost x bit or Windows line ends make a hook fail, and the client says nothing."""
    commands.show(flag, "6. Lint runner is executable", "executable")
    for script in flag.each(disk.readable(layout.hook, layout.runner, layout.agent_command, layout.full_command)):
        if not disk.status(script)["executable"]:
            flag(script, "is not executable", subject="mode", fix="Run `chmod 755` on it.")
        if fault := script_fault(disk.raw(script)):
            flag(script, fault, subject="text", fix="Save it with #! as its first two bytes, and LF line ends.")


@rule("file-modes", spec="6.2, 6.5", marks=["install"], severity="error")
def test_nobody_else_can_write(places: Places, layout: Layout, disk: Disk, flag: Flag) -> None:
    """Nobody else can write to the harness: whoever can, runs commands as the user and instructs the user's agent.

    Scripts have the spec's mode, 755, or a stricter one. Other files and folders may be writable by a group that has
    nobody in it but their owner.
    """
    disk.require_folder(places.claude_dir)
    scripts = [layout.hook, layout.runner, layout.agent_command, layout.full_command]
    files = [*scripts, *layout.client_files, layout.memory_index, layout.log, layout.service, layout.timer]
    files += [*disk.inside(layout.launch_agents), layout.record]
    files += [path for path in disk.entries if path.is_relative_to(layout.own_rules)]
    files += [layout.wrap_skill, places.state_dir, *(path for path in disk.entries if path.suffix == ".conf")]
    folders = [folder for path in files for folder in path.parents if folder.is_relative_to(places.claude_dir)]
    present = filter(disk.has, {*files, *folders, places.memory_dir, places.unit_dir})
    for path in flag.each([path for path in present if disk.status(path)["kind"] != "other"]):  # such as /dev/null
        mode, writers = disk.status(path)["mode"], disk.entries[path]["other_writers"]
        if writers or (path in scripts and mode & 0o020):
            flag(path, f"has mode {mode:o}, so {writers or 'its group'} can change it", fix="Run `chmod go-w` on it.")


@rule("helper-commands", marks=["install", "client"], severity="error")
def test_helper_commands_exist(places: Places, layout: Layout, disk: Disk, flag: Flag) -> None:
    """The commands that the skills name exist: without them the agent can neither search nor save through memvet.

    The install's record, beside them, must be readable too, and so must the memory-wrap skill.
    """
    if not disk.has(layout.record):
        if disk.problem(layout.runner) or not starts_memvet(disk.raw(layout.runner)):
            raise NotApplicable("memvet did not install this harness")
        flag(disk.first_missing(layout.record), "is missing", fix=RUN_INSTALLER)
    elif not places.record:
        flag(layout.record, "is damaged, so the choices of the install are lost", fix=f"Delete it. {RUN_INSTALLER}")
    # When the whole folder of skills is gone, `files-present` says so.
    if (problem := disk.problem(layout.wrap_skill)) and disk.has(layout.wrap_skill.parents[1]):
        flag(disk.first_missing(layout.wrap_skill), f"{problem}, so `/memory-wrap` saves nothing", fix=REINSTALL)
    elif (
        not problem
        and str(layout.wrap_skill) in owned_files(places)
        and (fault := load_fault(disk.document(layout.wrap_skill)))
    ):
        flag(*fault, severity="note", fix=REINSTALL)  # the skill still loads, without its description
    python = places.record.get("python")
    for command in flag.each([layout.agent_command, layout.full_command]):
        if problem := disk.problem(command):
            flag(disk.first_missing(command), problem, fix=REINSTALL)
        elif python and shlex.quote(python) not in disk.raw(command):
            flag(command, "does not start memvet's interpreter", fix=REINSTALL)


@rule("home-moved", marks=["install", "client"], severity="error")
def test_home_is_where_it_was_installed(places: Places, flag: Flag) -> None:
    """The home is where it was installed: scripts hold literal paths, so a copy's hooks change the original."""
    if not places.record:
        raise NotApplicable("memvet did not install this harness")
    flag.each([places.home])
    if old := places.record.get("moved_from"):
        message = f"was installed in the home {old}, and its hooks and commands still point there"
        flag(places.claude_dir, message, fix="Run `python3 installer/install.py` in this home. The memories stay.")


@rule("claude-md-section", spec="3, 4, 6.1", marks=["install"], severity="error")
def test_claude_md_has_the_section(layout: Layout, disk: Disk, flag: Flag) -> None:
    """CLAUDE.md has the memory section: its four parts are all that a session knows of the harness's rules.

    The wording is free, but each part must name the keys, files and actions that it is about.
    """
    check_section(disk.document(layout.claude_md), CLAUDE_PARTS, flag)


@rule("memory-skills", spec="4, 6.4, 6.5", marks=["install"], severity="error")
def test_memory_skills_load(layout: Layout, disk: Disk, flag: Flag) -> None:
    """Both skills load: the client offers a skill by the name and description in its frontmatter."""
    for path in flag.each(disk.readable(layout.search_skill, layout.lint_skill)):
        check_skill(disk.document(path), flag)


@rule("installed-files", marks=["install", "client"], severity="error")
def test_installed_files_are_still_whole(places: Places, layout: Layout, disk: Disk, flag: Flag) -> None:
    """The installed files are still whole: an edit is only a note, unless it leaves a file hollow or for another home.

    Each is compared with what the install recorded. Other rules try out the scripts.
    """
    if not places.record:
        raise NotApplicable("memvet did not install this harness")
    require_unmoved(places)
    own = {str(path) for key in ("claude_dir", "memory_dir") for path in (getattr(places, key), places.record.get(key))}
    needed = {layout.search_skill: "memvet-agent", layout.lint_skill: "memvet/memvet", layout.wrap_skill: "closeout"}
    for name, owned in flag.each(owned_files(places)).items():
        path = Path(name)
        if (
            owned["kind"] not in ("text", "script", "section")
            or disk.problem(path)
            or path.is_relative_to(places.memory_dir)
        ):
            continue
        marked = re.search(r"(?s)<!-- memvet:begin -->\n(.*)<!-- memvet:end -->", disk.document(path).text)
        text = (marked[1] if marked else "") if owned["kind"] == "section" else disk.raw(path)
        if sha256(text.encode(errors="surrogateescape")).hexdigest()[:16] in owned["ours"]:
            continue
        plain = text.replace("'\"'\"'", "'").replace("~/", f"{places.home}/").replace("$HOME/", f"{places.home}/")
        ends = (match.end() for match in re.finditer(r"(?<=/memvet/memvet)\b|/projects/[^/\s<*]+/memory\b", plain))
        is_astray = path in (layout.hook, layout.agent_command, layout.full_command) and not any(map(plain.count, own))
        if is_astray or not all(plain[:end].removesuffix("/memvet/memvet").endswith((*own,)) for end in ends):
            flag(path, "names the memory or the commands of another home", fix=REINSTALL)
        elif needed.get(path, "") not in text:
            flag(path, f"has lost its instructions: it no longer mentions `{needed[path]}`", fix=REINSTALL)
        else:
            flag(
                path, "has been edited since the install", severity="note", fix="`memvet install --force` undoes that."
            )
