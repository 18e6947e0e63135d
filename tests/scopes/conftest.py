import json

import pytest

from tests.support.installed import Installed
from tests.support.processes import memvet, run


class Home(Installed):
    """An install beside two repositories, shop and blog."""

    def __init__(self, home, *options):
        super().__init__(home, "--no-seed-memories", *options)
        self.shop, self.blog = self.project, self.repository("blog")

    def agent(self, *arguments, cwd, env=None):
        return run(self.home / ".claude/memvet/memvet-agent", *arguments, home=self.home, cwd=cwd, env=env)

    def memvet(self, *arguments, cwd=None, env=None):
        return memvet(*arguments, home=self.home, cwd=cwd, env=env)

    def save(self, name, body, *options, cwd, type="feedback", env=None):
        labels = (f"--type={type}", f"--name={name}", f"--description=About {name}", f"--body={body}")
        return self.agent("new", *labels, *options, cwd=cwd, env=env)

    def found(self, *arguments, cwd):
        done = self.agent("search", "--format=json", *arguments, cwd=cwd)
        assert done.returncode == 0, done.stderr
        return sorted((hit["project"] or "shared", hit["snippet"]) for hit in json.loads(done.stdout)["results"])


@pytest.fixture
def make_home(home):
    return lambda *options: Home(home, *options)


@pytest.fixture
def two(make_home):
    return make_home()
