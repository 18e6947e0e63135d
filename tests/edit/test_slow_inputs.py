"""Writers take time in proportion to their input. Each limit is far above that, and far below its square."""

import random
import shutil
import string
import time

import pytest

from memvet.secrets import MASK, without_secrets
from tests.edit.driver import prose
from tests.support.folders import harness_folder, index, memory, write


def unfinished_supersessions(cli, count):
    """Every fourth is damaged, and so is left out."""
    files = {f"o{n}.md": memory(f"o{n}", prose(n)) if n % 4 else "---\nname: open\n" for n in range(count)}
    files |= {f"n{n}.md": memory(f"n{n}", f"[Before](o{n}.md)", updates=f"[o{n}.md]") for n in range(count)}
    write(cli.folder, files | {"MEMORY.md": index(reference=list(files))})
    return lambda: cli("fix", "--all").out.count("Left alone") == count // 4


def links(cli, count):
    cli.seed("a", "b", c=memory("c", " ".join(f"[{n}](a.md#{n})" + "\n" * (n % 2) for n in range(count))))
    return lambda: cli.ok("supersede", "a", "b") and cli.read("c.md").count("archive/a.md") == count


def tokens(cli, count):
    letters = random.Random(1).choices
    text = "\n".join("gh" + "p_" + "".join(letters(string.hexdigits, k=36)) for _ in range(count))
    return lambda: without_secrets(text).count(MASK) == count


@pytest.mark.parametrize(("lay_out", "count"), [(unfinished_supersessions, 24), (links, 1000), (tokens, 1000)])
def test_eight_times_the_input_takes_less_than_twenty_times_as_long(cli, monkeypatch, lay_out, count):
    monkeypatch.setattr("os.fsync", lambda file: None)
    seconds = []
    for size in (count, 8 * count):
        shutil.rmtree(cli.home)
        harness_folder(cli.home)
        job, start = lay_out(cli, size), time.process_time()
        assert job()
        seconds.append(time.process_time() - start)
    assert seconds[1] < 20 * seconds[0] + 0.2
