"""The instructions that share the model's context with the memory: CLAUDE.md, rules, imports, skills and agents."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from memvet.engine import Spot, fact
from memvet.engine.target import Options
from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.document import Document
from memvet.memory.imports import imports_in
from memvet.probe.files import read_many
from memvet.probe.instructions import instruction_files

MAX_HOPS = 4


class InstructionSet(NamedTuple):
    claude_mds: list[Document]  # all that loads without being called for: AGENTS.md and the files in rules/ too
    skills: list[Document]
    agents: list[Document]
    commands: list[Document]
    strays: list[Document]  # they lie among the skills or the rules, under a name that the client does not load
    imported: Sequence[Document] = ()  # what a project's files import from inside that project

    @property
    def documents(self) -> list[Document]:
        """Those that the client can load."""
        return [*self.claude_mds, *self.imported, *self.skills, *self.agents, *self.commands]


class Instructions(NamedTuple):
    user: InstructionSet
    project: InstructionSet
    beside: InstructionSet  # the user's, when another target answers for them: they still load beside the project's

    @property
    def claude_mds(self) -> list[Document]:
        return self.user.claude_mds + self.project.claude_mds

    @property
    def skills(self) -> list[Document]:
        return self.user.skills + self.project.skills

    @property
    def agents(self) -> list[Document]:
        return self.user.agents + self.project.agents


class Import(NamedTuple):
    at: Spot
    written: str
    path: str
    hop: int
    exists: bool
    exists_from_root: bool  # of the project, which is not where the client looks


@fact
def instructions(host: Host, places: Places, options: Options) -> Instructions:
    nothing = InstructionSet([], [], [], [], [])
    is_wanted = has_own_instructions(places)
    if not (is_wanted or options.has_user_instructions):
        return Instructions(nothing, nothing, nothing)
    user, project = map(
        _read, host.call(instruction_files, *map(str, (places.home, places.claude_dir, places.dev_dir)))
    )
    if is_wanted:
        imported = (
            one for one in _followed(project.claude_mds, host, places)[1] if one.path.startswith(f"{places.dev_dir}/")
        )
        project = project._replace(imported=list(imported))
    else:
        project = nothing
    return (
        Instructions(user, project, nothing) if options.has_user_instructions else Instructions(nothing, project, user)
    )


def has_own_instructions(places: Places) -> bool:
    """Of a repository's memory folders, only the one that its sessions load answers for its instructions."""
    owner = places.project
    return not owner or not (owner.agent or owner.is_left_behind or str(places.dev_dir) != owner.root)


def name_of(definition: Document) -> str:
    """What a skill or an agent is called by."""
    path = Path(definition.path)
    return definition.value("name") or (path.parent.name if path.name == "SKILL.md" else path.stem)


@fact
def imports(host: Host, places: Places, instructions: Instructions) -> list[Import]:
    """Every `@path` that the CLAUDE.md files lead to, up to one hop past the last that the client follows."""
    return _followed(instructions.claude_mds, host, places)[0]


def _read(found: Mapping[str, Any]) -> InstructionSet:
    return InstructionSet(*([Document(*pair) for pair in found[kind].items()] for kind in InstructionSet._fields[:-1]))


def _followed(documents: list[Document], host: Host, places: Places) -> tuple[list[Import], list[Document]]:
    """The imports that some files lead to, and the Markdown files that the client loads through them."""
    found: list[Import] = []
    imported: list[Document] = []
    seen = {document.path for document in documents}
    for hop in range(1, MAX_HOPS + 2):
        mentions = [each for one in documents for each in imports_in(one, str(places.home)) if each.path not in seen]
        if not mentions:
            break
        from_root = {each.written: str(places.dev_dir / each.written) for each in mentions}
        files = host.call(read_many, [*(each.path for each in mentions), *from_root.values()])
        found += [
            Import(at, written, path, hop, files[path] is not None, files[from_root[written]] is not None)
            for at, written, path, is_meant in mentions
            if is_meant
        ]
        loaded = {each.path: file for each in mentions if (file := files[each.path])}
        seen |= loaded.keys()
        documents = [Document(path, file) for path, file in loaded.items() if path.endswith(".md")]
        imported += documents if hop <= MAX_HOPS else []
    return found, imported
