"""A write names the memories that it may have made wrong."""

import pytest

from memvet.commands.related import nearest_lines, still_holding_lines
from memvet.commands.scopes import Scopes
from memvet.host.places import Where, find_places
from memvet.search.related import Text, dropped_values
from tests.support.folders import harness_folder, memory, write
from tests.support.processes import memvet

OTHERS = {
    "hosting.md": memory("Hosting", "The site is hosted on Netlify.", description="Where the site runs"),
    "previews.md": memory("Previews", "Intro.\nEach branch gets a Netlify preview."),
    "history.md": memory("Billing", "Invoices are sent monthly."),
    "archive/older.md": memory("Hosting", "The site is hosted on Netlify."),
}


@pytest.fixture
def folder(home):
    write(harness_folder(home), OTHERS)
    return harness_folder(home)


@pytest.fixture
def scopes(home):
    return Scopes(find_places(Where(home=str(home))), None)


def test_a_new_memory_meets_its_nearest_live_ones(folder, scopes):
    write(folder, {"move.md": memory("Site moved", "The site moved to Cloudflare."), "cat.md": memory("Cat", "Purrs.")})
    assert nearest_lines(scopes, f"{folder}/move.md")[1:] == [f"  {folder}/hosting.md: Where the site runs"]
    assert nearest_lines(scopes, f"{folder}/cat.md") == []


def test_a_supersession_names_those_that_still_hold_the_old_value(folder, scopes):
    write(folder, {"move.md": memory("Site moved", "We moved the site from Netlify to Cloudflare.")})
    (folder / "hosting.md").unlink()
    lines = still_holding_lines(scopes, f"{folder}/archive/older.md", f"{folder}/move.md")
    assert lines[1:] == [f"  {folder}/previews.md:9 has “Netlify”"]


@pytest.mark.parametrize(
    ("old", "new", "values"),
    [
        ("Install packages with npm.", "Install packages with pnpm.", ["npm"]),
        ("The server listens on port 3000.", "We now use 8080 for the server.", ["3000"]),
        ("Run `make deploy` to ship.", "Shipping happens in the pipeline.", ["make deploy"]),
        ("We chose Postgres on 2026-01-01.", "We still use Postgres, as of 2026-05-01.", []),
        ("# Control Bus Notes\n\nA well-known fault.", "It is mended.", []),
        ("Deploys are slow. Nobody minds.", "Everything about shipping is fine.", []),
    ],
)
def test_a_value_is_what_only_the_old_text_states(old, new, values):
    texts = (Text(("", ""), "", "", body, 1) for body in (old, new))
    assert [fact.text for fact in dropped_values(*texts)] == values


def test_the_commands_print_both(folder, home):
    labels = ("--type=project", "--name=Site moved", "--description=The site moved")
    created = memvet("new", *labels, "--body=The site is now on Cloudflare.", home=home).stdout
    assert f"{folder}/hosting.md" in created
    superseded = memvet("supersede", "hosting.md", "project_site_moved.md", home=home).stdout
    assert f"{folder}/previews.md:9 has “Netlify”" in superseded
