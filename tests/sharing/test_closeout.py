"""`memvet closeout`, with real processes and real git."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from memvet.edit.claims import claim
from memvet.edit.cloning import keep_mergeable
from tests.support.folders import TODAY, harness_folder, memory, write
from tests.support.processes import git, memvet, run

TOKEN = "ghp_" + "a1B2" * 9


class Repository:
    def __init__(self, home, top=None):
        self.home, self.folder = home, harness_folder(home)
        self.top = top or self.folder
        write(home, {".gitconfig": "[user]\nname = Test\nemail = test@localhost\n"})
        self.git("init")
        keep_mergeable(self.folder)

    def git(self, *arguments):
        return git(*arguments, cwd=self.top)

    def commit_all(self):
        self.git("add", "--all")
        self.git("commit", "--message=By hand")

    def memvet(self, session, *arguments):
        return memvet(*arguments, f"--today={TODAY}", home=self.home, env={"CLAUDE_CODE_SESSION_ID": session})

    def new(self, session, name, *options):
        names = (f"--name={name}", f"--description=About {name}", f"--body={name}.", f"--file={name}.md")
        assert self.memvet(session, "new", "--type=user", *names, *options).returncode == 0

    def write(self, session, files):
        write(self.folder, files)
        claim(self.home / ".local/state/memvet", self.folder, session, files)

    def committed(self, commit="HEAD"):
        listing = git("show", "--name-only", "--no-renames", "--relative", "--format=", "-z", commit, cwd=self.folder)
        return set(listing.split("\0")) - {""}

    def state(self):
        return self.git("log", "--all", "--format=%H"), self.git("status", "--porcelain", "--untracked-files=all")


@pytest.fixture(params=["the top of its repository", "a subfolder"])
def anywhere(request, home):
    repository = Repository(home, home / ".claude" if request.param == "a subfolder" else None)
    repository.commit_all()
    return repository


@pytest.fixture
def repository(home):
    repository = Repository(home)
    repository.commit_all()
    return repository


def test_only_the_sessions_files_are_committed(anywhere):
    anywhere.new("a", "mine")
    anywhere.new("b", "theirs")
    write(anywhere.top, {"staged.txt": "half"})
    anywhere.git("add", "staged.txt")
    write(anywhere.top, {"staged.txt": "half, and more"})
    write(anywhere.folder, {"unclaimed.md": memory("unclaimed")})
    done = anywhere.memvet("a", "closeout")
    assert done.returncode == 0, done.stderr
    assert anywhere.committed() == {"mine.md", "MEMORY.md", "log.md"}
    assert "theirs.md (claimed by another session)" in done.stdout
    assert "unclaimed.md (unclaimed)" in done.stdout
    assert anywhere.git("diff", "--cached", "--name-only") == "staged.txt"
    assert anywhere.git("show", ":staged.txt") == "half"
    assert "Nothing to commit." in anywhere.memvet("a", "closeout").stdout


def test_all_takes_the_whole_memory_folder_and_no_more(home):
    repository = Repository(home, home / ".claude")
    repository.commit_all()
    repository.new("b", "theirs")
    write(repository.folder, {"unclaimed.md": memory("unclaimed"), "../outside.txt": ""})
    repository.git("add", "--all")
    assert "--all" in repository.memvet("", "closeout").stderr
    assert repository.memvet("", "closeout", "--all", "--message=Tidy").returncode == 0
    assert repository.committed() == {"theirs.md", "unclaimed.md", "MEMORY.md", "log.md"}
    assert repository.git("status", "--porcelain").endswith("outside.txt")
    assert repository.git("log", "-1", "--format=%s") == "Tidy"


def test_sessions_that_close_out_at_once_make_one_commit_each(anywhere):
    sessions = ["a", "b", "c", "d"]
    with ThreadPoolExecutor(len(sessions)) as pool:
        list(pool.map(lambda session: anywhere.new(session, session), sessions))
        done = list(pool.map(lambda session: anywhere.memvet(session, "closeout"), sessions))
    assert [each.stderr for each in done] == [""] * 4
    commits = [sorted(anywhere.committed(f"HEAD~{back}") - {"MEMORY.md", "log.md"}) for back in range(4)]
    assert sorted(commits) == [[f"{session}.md"] for session in sessions]
    assert anywhere.git("status", "--porcelain") == ""
    assert list((anywhere.home / ".local/state/memvet/claims").iterdir()) == []


def test_a_supersession_is_committed_whole(anywhere):
    anywhere.new("earlier", "old")
    anywhere.commit_all()
    anywhere.new("a", "new", "--updates=old.md")
    assert anywhere.memvet("a", "closeout").returncode == 0
    assert anywhere.committed() == {"old.md", "archive/old.md", "new.md", "MEMORY.md", "log.md"}
    assert anywhere.git("status", "--porcelain") == ""


@pytest.mark.parametrize("move", [["mv"], ["git", "mv"]])
def test_a_move_made_by_hand_is_committed_whole(repository, move):
    repository.new("earlier", "old")
    repository.commit_all()
    repository.write("a", {"old.md": memory("old", superseded_by="new.md"), "new.md": memory("new", updates="old.md")})
    run(*move, "old.md", "archive", home=repository.home, cwd=repository.folder)
    assert repository.memvet("a", "closeout").returncode == 0
    assert repository.committed() == {"old.md", "archive/old.md", "new.md"}


def test_a_repository_with_no_commit_yet(home):
    repository = Repository(home)
    write(repository.folder, {"staged.txt": ""})
    repository.git("add", "staged.txt")
    repository.new("a", "first")
    repository.new("b", "theirs")
    assert repository.memvet("a", "closeout").returncode == 0
    assert repository.committed() == {"first.md", "MEMORY.md", "log.md", ".gitattributes"}
    assert repository.git("diff", "--cached", "--name-only") == "staged.txt"


def test_names_are_never_patterns_or_options(repository):
    odd = ["*.md", ":(top)a.md", "--amend.md", 'é "b".md']
    repository.write("a", {name: memory("a") for name in odd})
    repository.write("b", {"theirs.md": memory("theirs")})
    assert repository.memvet("a", "closeout").returncode == 0
    assert repository.committed() == set(odd)


def test_the_last_writer_holds_the_claim(repository):
    repository.write("a", {"shared.md": memory("shared")})
    repository.write("b", {"shared.md": memory("shared", "Half a thought")})
    assert "Nothing to commit." in repository.memvet("a", "closeout").stdout
    assert repository.memvet("", "closeout", "--session=b").returncode == 0
    assert repository.committed() == {"shared.md"}


def test_the_write_hook_claims_for_its_session(repository):
    write(repository.folder, {"a.md": memory("a")})
    event = {"session_id": "a", "tool_name": "Write", "tool_input": {"file_path": str(repository.folder / "a.md")}}
    home = repository.home
    places = (home, home / ".claude", repository.folder, home / ".local/state/memvet")
    hook = (sys.executable, "-c", "from memvet.hooks import main; main()", *places, "posttooluse")
    run(*hook, home=home, stdin=json.dumps(event))
    assert repository.memvet("a", "closeout").returncode == 0
    assert repository.committed() == {"a.md"}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.md": memory("a", TOKEN)}, "GitHub token"),
        ({"a.md": memory("a", TOKEN), "memvet.toml": 'ignore = ["secret"]'}, "GitHub token"),
        ({"log.md": f"# Memory log\n\n## {TODAY}\n\n- added {TOKEN}\n"}, "GitHub token"),
        ({"keys.txt": TOKEN}, "GitHub token"),
        ({"a.md": memory("a", "<<<<<<< HEAD\nx\n=======\ny\n>>>>>>> theirs")}, "conflict"),
    ],
)
def test_an_error_or_a_secret_stops_the_commit(repository, files, cause):
    repository.write("a", files)
    before = repository.state()
    done = repository.memvet("a", "closeout")
    assert (done.returncode, repository.state()) == (2, before)
    assert cause in done.stdout + done.stderr
    assert TOKEN not in done.stdout + done.stderr


def test_another_sessions_error_does_not(repository):
    repository.write("b", {"b.md": memory("b", TOKEN)})
    repository.new("a", "mine")
    assert repository.memvet("a", "closeout").returncode == 0


def test_a_dry_run_changes_nothing(repository):
    repository.new("a", "mine")
    before = repository.state()
    assert "Would commit 3 files." in repository.memvet("a", "closeout", "--dry-run").stdout
    assert repository.state() == before
    assert "Committed 3 files" in repository.memvet("a", "closeout").stdout


def test_the_users_git_hook_can_refuse_and_the_claims_are_kept(repository):
    hook = repository.top / ".git/hooks/pre-commit"
    write(hook.parent, {hook.name: "#!/bin/sh\necho not today; exit 1\n"})
    hook.chmod(0o755)
    repository.new("a", "mine")
    before = repository.state()
    done = repository.memvet("a", "closeout")
    assert (done.returncode, repository.state()) == (2, before)
    assert "not today" in done.stderr
    hook.unlink()
    assert "Committed 3 files" in repository.memvet("a", "closeout").stdout


def test_the_users_filters_run_and_nothing_is_pushed(repository, tmp_path):
    git("init", "--bare", "remote", cwd=tmp_path)
    repository.git("remote", "add", "origin", tmp_path / "remote")
    repository.git("config", "filter.loud.clean", "tr a-z A-Z")
    write(repository.top, {".git/info/attributes": "mine.md filter=loud\n"})
    repository.new("a", "mine")
    assert repository.memvet("a", "closeout").returncode == 0
    assert "ABOUT MINE" in repository.git("show", "HEAD:mine.md")
    os.utime(repository.folder / "mine.md", (0, 0))  # makes git compare the content, which needs the filter
    assert "Nothing to commit." in repository.memvet("", "closeout", "--all").stdout
    assert git("for-each-ref", cwd=tmp_path / "remote") == ""


def test_a_detached_head_is_refused(repository):
    repository.git("switch", "--detach")
    repository.new("a", "mine")
    assert "not on a branch" in repository.memvet("a", "closeout").stderr


@pytest.mark.parametrize("ignored", [False, True])
def test_a_folder_that_git_does_not_keep_is_refused(home, ignored):
    harness_folder(home)
    if ignored:
        git("init", cwd=home)
        write(home, {".gitignore": ".claude/\n"})
    done = memvet("closeout", "--all", home=home)
    assert done.returncode == 2
    assert "is not kept in git" in done.stderr


def test_a_commit_beside_another_session_lints_clean_by_itself(anywhere, tmp_path):
    def findings_in_the_commit():
        clone = tmp_path / anywhere.git("rev-parse", "HEAD")
        git("clone", "-q", anywhere.top, clone, cwd=tmp_path)
        folder = clone / anywhere.folder.relative_to(anywhere.top)
        done = anywhere.memvet("", "lint", f"--memory-dir={folder}", "--format=json")
        return [each["message"] for each in json.loads(done.stdout)["findings"] if each["severity"] != "note"]

    anywhere.new("earlier", "old")
    anywhere.commit_all()
    anywhere.new("b", "theirs", "--updates=old.md")
    anywhere.new("a", "mine")
    assert anywhere.memvet("a", "closeout").returncode == 0
    assert "theirs" not in anywhere.git("show")
    assert findings_in_the_commit() == []
    assert anywhere.memvet("b", "closeout").returncode == 0
    assert (findings_in_the_commit(), anywhere.state()[1]) == ([], "")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_text_that_cannot_be_searched_is_not_committed(repository, encoding):
    write(repository.folder, {"notes.txt": f"Use {TOKEN}\n".encode(encoding)})
    before = repository.state()
    assert "notes.txt is not UTF-8" in repository.memvet("", "closeout", "--all").stderr
    assert repository.state() == before
