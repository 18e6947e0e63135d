"""Skills and agents: the user's, and those of the repository that is being linted."""

import re
from functools import cache
from itertools import combinations
from pathlib import Path

from memvet.clients.guidance import is_for_people_only, load_fault
from memvet.clients.instructions import Instructions, name_of
from memvet.engine import Flag, Spot, rule
from memvet.memory.document import Document
from memvet.memory.words import words

_FILLER = """
a about agent all also an and any anything are as ask assist assistant at be by can claude code description different
do does e everything expert for from g general generic good handle help helper helpful here i if in into is it its
kind many misc much must need of on or proactively purpose request should skill sort specialist stuff task tbd that
the their them these thing this to todo tool trigger use used useful user utility various want well when whenever with
work you your
"""
_EXAMPLES = re.compile(r"<example>.*|\bExamples?:.*", re.DOTALL)  # generated agents all have the same scaffolding


def telling_words(text: str) -> set[str]:
    """The words of a text that say what it is about, with plurals folded."""
    return _folded(text) - _folded(_FILLER)


def triggers(definition: Document) -> set[str]:
    description = f"{definition.value('description')} {definition.value('when_to_use')}"
    return telling_words(_EXAMPLES.sub("", description)) or telling_words(description)


@cache
def _folded(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words(text)}


MAX_DESCRIPTION = 1536
MIN_TELLING_WORDS = 2
OVERLAP = 0.7


@rule("skill-frontmatter")
def test_skills_have_valid_frontmatter(instructions: Instructions, flag: Flag) -> None:
    """Skills have valid frontmatter: without a description that it can read, the client offers a skill's first line.

    A value that lacks quotes passes if the client forgives it. A skill with no frontmatter or no description can
    still be called by name, so that is a note.
    """
    for skill in flag.each([skill for skill in instructions.skills if not skill.problem]):
        fix = "Start the file with `description:` between two --- lines, and say there when to use the skill."
        if not skill.text.lstrip().startswith("---"):
            flag(skill.path, "has no frontmatter", severity="note", fix=fix)
        elif is_loaded(skill, "the client reads no description", flag) and not is_for_people_only(skill):
            if not (description := skill.value("description")):
                flag(skill.at("description"), "has no description", subject="description", severity="note", fix=fix)
            elif len(description) > MAX_DESCRIPTION:
                message = f"has a description of {len(description):,} characters, cut at {MAX_DESCRIPTION:,}"
                flag(skill.at("description"), message, subject="description", severity="note", fix="Shorten it.")


@rule("agent-frontmatter")
def test_agents_have_valid_frontmatter(instructions: Instructions, flag: Flag) -> None:
    """Agents have valid frontmatter: the client silently drops one that lacks a name or a description that it can read.

    A file with no frontmatter that is in a sub-folder or named in capitals is taken for documentation, and a nameless
    one that starts with `_` for a template.
    """
    for scope in (instructions.user, instructions.project):
        first: dict[str, Document] = {}
        for agent in flag.each([agent for agent in scope.agents if not agent.problem and not is_documentation(agent)]):
            if not is_loaded(agent, "it is never loaded", flag):
                continue
            for key in ("name", "description"):
                if not agent.value(key):
                    flag(agent.at(key), f"has no {key}, so it is never loaded", subject=key, fix=f"Add `{key}:`.")
            if agent.value("name") and (other := first.setdefault(agent.value("name"), agent)) is not agent:
                namesake = Path(other.path).relative_to(Path(agent.path).parent, walk_up=True)
                message = f"has the same name as {namesake}, so only one of them is loaded"
                flag(agent.at("name"), message, subject="name", fix="Rename one.")


@rule("vague-description", severity="note")
def test_descriptions_say_when(instructions: Instructions, flag: Flag) -> None:
    """Descriptions say what a skill or an agent is for: they are all that the model has when it chooses one.

    A description is vague when it has fewer than two words beyond its own name and filler such as "helps with tasks".
    """
    for definition in flag.each(offered(instructions.skills + instructions.agents)):
        if len(triggers(definition) - telling_words(name_of(definition))) < MIN_TELLING_WORDS:
            fix = "Say what it does, and which requests should start it."
            flag(definition.at("description"), "has a description that says little more than its name", fix=fix)


@rule("overlapping-triggers", severity="note")
def test_triggers_are_distinct(instructions: Instructions, flag: Flag) -> None:
    """No two skills, and no two agents, answer to the same words: the model would choose between them by chance.

    Two overlap when they share 70% of their telling words. A project's skill or agent that has the name of one of the
    user's replaces it or is replaced, so those two do not compete.
    """
    beside = instructions.beside
    for definitions, others in ((instructions.skills, beside.skills), (instructions.agents, beside.agents)):
        by_name = {name_of(each): (each, triggers(each)) for each in offered(others) + flag.each(offered(definitions))}
        for (name, (_, theirs)), (_, (definition, ours)) in combinations(by_name.items(), 2):
            shared = set() if definition in others else ours & theirs
            if len(shared) > MIN_TELLING_WORDS and len(shared) >= OVERLAP * len(ours | theirs):
                fix = "Say in each description what sets it apart, or merge the two."
                flag(definition.at("description"), f"has nearly the description of `{name}`", fix=fix)


def is_loaded(definition: Document, loss: str, flag: Flag) -> bool:
    """Whether the client can read the frontmatter. What it cannot read, or reads only in part, is flagged."""
    if fault := load_fault(definition):
        at, cause = fault
        fix = "Start the file with `key: value` lines between two --- lines. Indent a long value under `key: |`."
        flag(at, f"{cause}, so {loss}", fix=fix)
        return False
    for cut in definition.front.faults:
        if cut.cuts_value:
            flag(Spot(definition.path, cut.line), cut.message, subject=cut.key, fix=cut.fix)
    return True


def is_documentation(agent: Document) -> bool:
    path = Path(agent.path)
    is_set_apart = path.parent.name != "agents" or path.stem.isupper()
    return not agent.value("name") and (path.name.startswith("_") or (is_set_apart and not agent.front.fields))


def offered(definitions: list[Document]) -> list[Document]:
    """Those that the model chooses by their description."""
    return [
        definition
        for definition in definitions
        if definition.value("description") and not load_fault(definition) and not is_for_people_only(definition)
    ]
