"""The embedding model of the `semantic` extra: choosing one, and loading it. Only `choose` downloads anything."""

import json
import os
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from memvet.atomic import replacing
from memvet.display import displayable
from memvet.errors import Refused
from memvet.probe.files import json_object
from memvet.search.view import View

if TYPE_CHECKING:
    from memvet.search.meaning import Model

DEFAULT = "Xenova/all-MiniLM-L6-v2"  # Apache-2.0, 23 MB
NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # the first that a model has is used
_LONGEST_WAIT = 86_400  # seconds
_CHOICE = "model.json"
_NO_EXTRA = "the `semantic` extra is not installed. Run `memvet install --semantic`, or install `memvet[semantic]`"


def choose(name: str, state_dir: Path, cache_dir: Path) -> None:
    """Use a model from now on, once it has been seen to work. `name` is a folder, or a name on the hub."""
    if not _has_extra():
        raise Refused(f"No model can be used, because {_NO_EXTRA}.")
    path = os.path.abspath(os.path.expanduser(name))
    is_folder = os.path.isdir(path) or name.startswith(("/", ".", "~"))
    folder = path if is_folder else _download(name, cache_dir)
    _load(folder)
    _record({"folder": folder}, state_dir)
    (cache_dir / "no-model").unlink(missing_ok=True)


def turn_off(state_dir: Path) -> None:
    _record({"folder": ""}, state_dir)


def model_for(view: View, *, quietly: bool = False) -> Model | None:
    """The chosen model. If it is missing or broken, that is said once, and the caller goes on without."""
    folder = json_object(f"{view.state_dir}/{_CHOICE}").get("folder")
    if folder == "" or (folder is None and not _has_extra()):
        return None
    if not _has_extra():
        reason = f"{_NO_EXTRA}."
    elif not isinstance(folder, str):
        reason = "no model has been chosen. `memvet model` downloads one."
    else:
        try:
            return _load(folder)
        except Refused as error:
            reason = f"{error} `memvet model` downloads it again."
    if quietly:
        return None
    with suppress(OSError):  # it has been said before, or could only be said every time
        os.makedirs(view.cache_dir, 0o700, exist_ok=True)
        Path(view.cache_dir, "no-model").touch(0o600, exist_ok=False)
        print(displayable(f"Matching by words alone: {reason}"), file=sys.stderr)
    return None


def _has_extra() -> bool:
    return all(map(find_spec, ("onnxruntime", "tokenizers", "numpy", "huggingface_hub")))


def _load(folder: str) -> Model:
    network = next((path for name in NETWORKS if os.path.isfile(path := f"{folder}/{name}")), None)
    if not network or not os.path.isfile(f"{folder}/tokenizer.json"):
        raise Refused(f"{folder} lacks tokenizer.json, or has none of {', '.join(NETWORKS)}.")
    try:
        from memvet.search.meaning import Model

        return Model(network, f"{folder}/tokenizer.json")
    except Exception as error:  # the runtime's errors share no narrower class
        raise Refused(f"{folder} holds no model that can be run ({' '.join(str(error).split())[:200]}).") from None


def _download(name: str, cache_dir: Path) -> str:
    from huggingface_hub import constants, snapshot_download

    # Behind a mirror this is often set to years, which overflows the HTTP library's wait for a connection.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    cache_dir.mkdir(0o700, parents=True, exist_ok=True)
    for network in NETWORKS:
        try:
            folder = snapshot_download(name, allow_patterns=["tokenizer.json", network], cache_dir=cache_dir / "models")
        except Exception as error:  # of the hub, the network or the name
            raise Refused(f"{name} is not a folder, and could not be downloaded: {error}") from None
        if os.path.isfile(f"{folder}/{network}"):
            break
    return str(folder)


def _record(choice: dict[str, str], state_dir: Path) -> None:
    state_dir.mkdir(0o700, parents=True, exist_ok=True)
    with replacing(state_dir / _CHOICE) as draft:
        Path(draft).write_text(json.dumps(choice))
