"""The instructions that share the model's context with the memory: CLAUDE.md files, skills and agents."""

from pathlib import Path
from typing import NamedTuple

from memvet.engine import fact
from memvet.engine.target import Options
from memvet.host.local import Host
from memvet.host.places import Places
from memvet.memory.document import Document
from memvet.probe.files import File
from memvet.probe.instructions import instruction_files


class InstructionSet(NamedTuple):
    claude_mds: list[Document]
    skills: list[Document]
    agents: list[Document]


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


@fact
def instructions(host: Host, places: Places, options: Options) -> Instructions:
    def documents(files: dict[str, File]) -> list[Document]:
        return [Document(path, file) for path, file in files.items()]

    user, project = (
        InstructionSet(documents(found["claude_mds"]), documents(found["skills"]), documents(found["agents"]))
        for found in host.call(instruction_files, str(places.claude_dir), str(places.dev_dir))
    )
    owner, nothing = places.project, InstructionSet([], [], [])
    if owner and (owner.agent or owner.is_left_behind or str(places.dev_dir) != owner.root):
        project = nothing
    return (
        Instructions(user, project, nothing) if options.has_user_instructions else Instructions(nothing, project, user)
    )


def name_of(definition: Document) -> str:
    """What a skill or an agent is called by."""
    path = Path(definition.path)
    return definition.value("name") or (path.parent.name if path.name == "SKILL.md" else path.stem)
