"""What a memory says: no secret, one fact, said once, with its reason."""

import glob
import posixpath
import re
from collections import Counter, deque
from collections.abc import Iterator
from pathlib import PurePosixPath

from memvet.engine import Flag, Spot, rule
from memvet.engine.results import Severity
from memvet.engine.target import Options
from memvet.host import Host
from memvet.memory.document import Document
from memvet.memory.own_files import Config
from memvet.memory.retired import retired_in
from memvet.memory.similarity import near_duplicates
from memvet.memory.store import Store
from memvet.probe.files import read_many, status_many
from memvet.probe.memory import ARCHIVE, REPORTS
from memvet.probe.projects import repository_name

FEEDBACK_PARTS = {
    "**Why:**": re.compile(r"(?im)\*\*why\b|^[#\t >_*-]*why\b|\bwhy:"),
    "**How to apply:**": re.compile("(?i)how to apply"),
}
CONFIDENCE = re.compile(r"\[confidence:[ *_]*(\d[\d.%]*|[^\W_]*)([^\]\n]{0,300})\]", re.IGNORECASE)
LABELLED_CONFIDENCE = re.compile(r"\*\*confidence(?::\*\*|\*\*:)[ *_]*(\d[\d.%]*|[^\W_]*)(.{0,300})", re.IGNORECASE)
MADE_UP = re.compile(r"(?i)(?:test|example|dummy|demo|fake|sample)[_-]?(?:user|pass(?:word)?)?[\d\W]*")
TIERS = ("established", "emerging", "speculative")
REFERENCE = re.compile(r"\d|\b(?:see|commit)\s+\S|/|``|\w\.\w\w|\[")  # an ADR, a commit, a date, a file or a link

_LONGEST_LINE = 2000
_FILES_AT_ONCE = 32  # of up to 1 MiB each
# A file past the size limit is not opened, so only its name can show that it is binary.
_BINARY = ".db .docx .gif .gz .jpeg .jpg .mov .mp3 .mp4 .pdf .png .sqlite .tar .tgz .webp .xlsx .zip"


@rule("secret", severity="error", on_write=True)
def test_no_file_holds_a_secret(store: Store, host: Host, options: Options, flag: Flag) -> None:
    """No file holds a secret: memory is sent to a model in every session, and is often synced and committed.

    It knows private keys, the tokens of common services, passwords in URLs, and values that follow `password:`,
    `api_key=` and the like. It reads every text file, so the archive, the index, the log and a stray `.env` too. A
    plain password in a URL for localhost or example.com is taken for an example, and one such as `Test1234!` is a
    note. No report repeats what it found.
    """
    for document in flag.each(store.documents):
        _flag_secrets(document, flag)
    for document in attachments(store, host) if options.only is None else ():
        _flag_secrets(flag.each([document])[0], flag)
        if document.problem and not document.text:
            message = f"{document.problem}, so it was not searched for secrets"
            flag(document.path, message, fix="Move it out of the memory folder.", severity="note")


@rule("duplicate", spec="1", heavy=True)
def test_each_fact_has_one_file(store: Store, config: Config, flag: Flag) -> None:
    """Each fact has one file: when one of two copies is corrected, the other goes on being quoted.

    Two bodies are near-duplicates when they share 60% of their word pairs; `duplicate_similarity` changes that.
    Bodies of three to seven words have to be the same, and shorter ones mean too little apart from their names.
    A memory that `updates` its twin is left to `supersession-chain`.
    """
    live = flag.each(store.live)
    for later, earlier, alike in near_duplicates(live, config.duplicate_similarity):
        memory, twin = live[later], live[earlier]
        pairs = ((memory, twin), (twin, memory))
        if repository_name(memory.repository) != repository_name(twin.repository):
            continue  # the same words about two projects are two facts
        if not any(store.resolve(name, new.path) is old for new, old in pairs for name in new.names("updates")):
            fix = "Merge them, then run `memvet supersede OLD NEW`."
            spot = Spot(memory.path, memory.body_line)
            flag(spot, f"is {alike:.0%} the same as `{twin.path}`", fix=fix, subject=twin.path)


@rule("retired-fact", on_write=True)
def test_no_retired_fact_comes_back(store: Store, config: Config, flag: Flag) -> None:
    """No retired fact comes back: a session that still believes one would save it again.

    Each `[[retired]]` in memvet.toml has a `text`, and perhaps a `replacement` and a `reason`. The text is matched as
    whole words, in any case, in live memories and in the index. A line that also has the replacement does not count.
    """
    indexes = [index for index in store.index.documents if index in store.documents] if config.retired else []
    for document in flag.each([*store.live, *indexes] if config.retired else []):
        for line, fact in retired_in(document.text, config.retired):
            message = f"says “{fact.text}”, which is retired"
            message += f" in favour of “{fact.replacement}”" if fact.replacement else ""
            message += f" ({fact.reason.rstrip('.')})" if fact.reason else ""
            fix = "Correct the line, or archive the memory."
            flag(Spot(document.path, line), message, fix=fix, subject=fact.text, group=f"“{fact.text}” is retired")


@rule("memory-size", severity="note")
def test_memories_are_short(store: Store, config: Config, profile: str, flag: Flag) -> None:
    """Memories are short: past 60 lines one is telling a story, and past 400 it is due for compaction.

    In the client's own folders, which were not written to these limits, a story is twice as long, and only the
    longest gets a note. A sub-agent's topic files get one only for compaction.
    """
    story_lines = config.long_memory_lines * (2 if profile == "native" else 1)
    lengths = {memory: memory.text.rstrip("\n").count("\n") + 1 for memory in flag.each(store.live)}
    for memory, lines in sorted(lengths.items(), key=lambda pair: -pair[1]):
        if lines > config.compaction_lines:
            fix = "Merge what repeats and summarise the rest before adding more."
            message = f"has {lines:,} lines, over {config.compaction_lines}: compaction is due"
            flag(memory.path, message, fix=fix, subject="compaction", case="compaction")
        elif lines > story_lines and not store.is_a_sub_agents:
            fix = "Keep the decisions and the traps, and move the story to a document that it points to."
            flag(memory.path, f"has {lines:,} lines, over {story_lines}", fix=fix, case="long")
    if profile == "native":
        flag.fold("long")
        flag.fold("compaction")


@rule("feedback-reasons", spec="2, 6.9", severity="note")
def test_feedback_says_why_and_how(store: Store, profile: str, flag: Flag) -> None:
    """Feedback says why, and how to apply it: a rule with no reason is followed to the letter where it does not fit.

    One of the client's own folders gets a single note.
    """
    for memory in flag.each(store.live_of_type("feedback")):
        unlabelled = (label for label in FEEDBACK_PARTS if label not in memory.body)  # quicker than the patterns
        if missing := [f"`{label}`" for label in unlabelled if not FEEDBACK_PARTS[label].search(memory.body)]:
            flag(Spot(memory.path, memory.body_line), f"has no {' and no '.join(missing)}", fix="Add what is missing.")
    if profile == "native":
        flag.fold()


@rule("confidence", severity="note")
def test_confidence_annotations_are_well_formed(store: Store, profile: str, flag: Flag) -> None:
    """Confidence annotations can be weighed: the tier is a known one, and `established` says what established it.

    The form is `[confidence: established — see ADR-012]`; the other tiers are `emerging` and `speculative`. The
    architecture template's `**Confidence:** established` is read too, and its reference may stand in the lines above.
    """
    for memory in flag.each(store.live):
        for spot, tier, rest in _annotations(memory, profile) if "onfidence" in memory.body else ():
            if tier.lower() not in TIERS:
                fix = "Use established, emerging or speculative."
                what = f"the unknown confidence tier `{tier}`" if tier else "a confidence annotation with no tier"
                flag(spot, f"has {what}", fix=fix, subject=tier)
            elif all(each in f"{tier} {rest}".lower() for each in TIERS):
                flag(spot, "still lists all three confidence tiers", fix="Keep the one that holds.", subject="template")
            elif tier.lower() == "established" and not REFERENCE.search(rest):
                fix = "Name the ADR, the commit or the date."
                flag(spot, "calls something established, with no reference", fix=fix, subject="established")


def attachments(store: Store, host: Host) -> Iterator[Document]:
    """The folder's other text files, dot files included. Dot folders such as .git are skipped, and so are symlinks."""
    paths = _plain_files(store, host)
    for start in range(0, len(paths), _FILES_AT_ONCE):
        for path, file in host.call(read_many, paths[start : start + _FILES_AT_ONCE]).items():
            if file and "\0" not in file["text"]:
                yield Document(posixpath.relpath(path, store.folder), file)


def _annotations(memory: Document, profile: str) -> Iterator[tuple[Spot, str, str]]:
    """Each with its tier, and the text in which its reference may stand."""
    section: deque[str] = deque(maxlen=10)
    for number, line in memory.prose_lines():
        if line.startswith("#"):
            section.clear()
        for tier, rest in CONFIDENCE.findall(line):
            yield Spot(memory.path, number), tier, rest
        for tier, rest in LABELLED_CONFIDENCE.findall(line):
            # Elsewhere "**Confidence:** high" is the writer's own scale, and no slip.
            if profile == "v2" or tier.lower() in TIERS or "## Decision\n" in memory.body:
                yield Spot(memory.path, number), tier, " ".join([rest, *filter(REFERENCE.search, section)])
        section.append(line[:_LONGEST_LINE])


def _flag_secrets(document: Document, flag: Flag) -> None:
    seen: Counter[str] = Counter()
    line, position = 1, 0
    for secret in document.secrets:
        seen[secret.kind] += 1
        line, position = line + document.text.count("\n", position, secret.start), secret.start
        fix = "Revoke it, and write down where it is kept instead."
        subject = f"{secret.kind} ({seen[secret.kind]})"
        severity: Severity = "note" if MADE_UP.fullmatch(document.text[secret.start : secret.end]) else "error"
        flag(
            Spot(document.path, line),
            f"holds what looks like {secret.kind}",
            fix=fix,
            subject=subject,
            severity=severity,
        )


def _plain_files(store: Store, host: Host) -> list[str]:
    from memvet.probe.system import survey  # with subprocess, which the write hook has no time for

    binary = tuple(_BINARY.split())
    names = [name for name in store.others if not name.startswith(REPORTS + "/") and not name.lower().endswith(binary)]
    paths = [f"{store.folder}/{name}" for name in names]
    found = host.call(status_many, [str(store.folder), f"{store.folder}/{ARCHIVE}", *paths])
    folders = {path: status["real_path"] for path, status in found.items() if status and status["kind"] == "folder"}

    def is_no_symlink(path: str, real_path: str) -> bool:
        parent, name = posixpath.split(path)
        return parent in folders and PurePosixPath(folders[parent], name) == PurePosixPath(real_path)

    entered = [str(store.folder), f"{store.folder}/{ARCHIVE}"]
    entered += [path for path, real_path in folders.items() if is_no_symlink(path, real_path)]
    dotted = host.call(survey, [], [f"{glob.escape(folder)}/.*" for folder in set(entered)])["entries"]
    found |= {path: entry["status"] for path, entry in dotted.items()}
    files = {path: status for path, status in found.items() if status and status["kind"] == "file"}
    return sorted(path for path, status in files.items() if is_no_symlink(path, status["real_path"]))
