from tests.support.folders import memory, write
from tests.support.processes import memvet


def test_a_terminal_without_a_character_gets_its_escape(home):
    write(home, {"notes/a.md": memory("Café", "The café opens at nine.")})
    done = memvet("search", "opens", f"--memory-dir={home}/notes", home=home, env={"PYTHONIOENCODING": "ascii"})
    assert "caf\\xe9 opens" in done.stdout
