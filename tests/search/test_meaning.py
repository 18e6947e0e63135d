"""The `semantic` extra: with a model, search matches by meaning, and without one it works as before."""

import json
import os
import shutil

import pytest

from tests.support.components import missing
from tests.support.folders import harness_folder, memory, write
from tests.support.processes import memvet

pytest.importorskip("onnxruntime")

HUB = {name: value for name, value in os.environ.items() if name.startswith("HF_HUB_")}  # read before it is cleared
FACTS = {
    "hosting.md": memory("Netlify", "Our website is hosted on Netlify.", description="Hosting provider"),
    "tests.md": memory("Pytest", "Run the unit tests with `max_retry_count` set.", description="Testing"),
    "pets.md": memory("Dog", "The office dog is called Rex.", description="Pets"),
}


def found(home, *words):
    done = memvet("search", "--format=json", *words, home=home)
    assert done.returncode == 0, done.stderr
    return [hit["path"] for hit in json.loads(done.stdout)["results"]], done.stderr


def test_without_a_model_search_says_so_once(home):
    write(harness_folder(home), FACTS)
    paths, notice = found(home, "dog")
    assert (paths, "`memvet model`" in notice) == (["pets.md"], True)
    assert found(home, "dog") == (["pets.md"], "")


@pytest.mark.parametrize("files", [{"a.txt": ""}, {"tokenizer.json": "{", "model.onnx": "text"}])
def test_a_folder_with_no_working_model_is_refused(home, files):
    write(home / "model", files)
    done = memvet("model", home / "model", home=home)
    assert (done.returncode, done.stderr.count("\n"), str(home / "model") in done.stderr) == (2, 1, True)
    assert not (home / ".local/state/memvet/model.json").exists()


@pytest.mark.integration
def test_with_the_real_model(home):
    folder = harness_folder(home)
    write(folder, FACTS)
    if (done := memvet("model", home=home, env=HUB)).returncode:
        missing(done.stderr)
    assert found(home, "puppy") == (["pets.md"], "")
    assert found(home, "max_retry_count")[0][0] == "tests.md"

    labels = ("--type=project", "--name=Cloudflare", "--description=Moved to Cloudflare")
    done = memvet("new", *labels, "--body=We moved to Cloudflare Pages.", home=home)
    assert ["hosting.md" in done.stdout, "pets.md" in done.stdout] == [True, False]

    for vectors in (home / ".cache/memvet").glob("meaning-*"):
        vectors.write_bytes(vectors.read_bytes()[:500])
    assert found(home, "puppy") == (["pets.md"], "")

    [snapshot] = (home / ".cache/memvet/models").glob("*/snapshots/*")
    shutil.copytree(snapshot, home / "my model")
    shutil.rmtree(home / ".cache")
    assert "words alone" in found(home, "puppy")[1]
    assert found(home, "puppy") == ([], "")
    assert memvet("model", "my model", home=home).returncode == 0
    assert found(home, "puppy") == (["pets.md"], "")
    assert memvet("model", "--off", home=home).returncode == 0
    assert found(home, "puppy") == ([], "")
