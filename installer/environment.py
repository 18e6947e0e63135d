"""Build memvet's own virtual environment, so that the harness keeps working when the clone or tool is deleted.

The running code is packed into a wheel, whether it is in a checkout or was itself installed, so neither a build
backend nor the original download is needed. `env` is a link to a folder named after a hash of that wheel. An upgrade
is built beside the old environment, and takes over in one step when the link changes.
"""

import atexit
import hashlib
import re
import runpy
import shutil
import sys
import tomllib
from dataclasses import dataclass
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from zipfile import ZipFile

from . import disk
from .disk import Command, Refused

_DATA = Path(__file__).parents[1]
_IS_CHECKOUT = _DATA.name != "_data"
_PACKAGE = _DATA / "memvet" if _IS_CHECKOUT else _DATA.parent
VERSION: str = runpy.run_path(str(_PACKAGE / "__init__.py"))["__version__"]
_SEMANTIC_PYTHON = "3.14"  # the newest for which onnxruntime is known to have a build


@dataclass(frozen=True)
class Environment:
    """A virtual environment to build, and the files of the wheel to install in it."""

    folder: Path
    wheel: dict[str, bytes]
    is_semantic: bool  # with the packages for search by meaning
    uv: str | None  # the program that fills it, if this Python comes without pip


def python_in(data_dir: Path) -> Path:
    return data_dir / "env/bin/python"


def source(recorded: str | None, data_dir: Path) -> Path:
    """Return the folder that holds installer/, from which the launcher can rebuild a deleted environment."""
    return Path(recorded) if recorded and is_running_from(data_dir) else _DATA


def is_running_from(data_dir: Path) -> bool:
    return _DATA.is_relative_to(data_dir.resolve())


def has_this_code(data_dir: Path, is_semantic: bool) -> bool:
    """Tell whether the environment in use was built from the code that is running."""
    return (data_dir / "env").resolve().name.startswith(_folder_name(_wheel(), is_semantic))


def _folder_name(wheel: dict[str, bytes], is_semantic: bool) -> str:
    return "env-" + hashlib.sha256(repr((sorted(wheel.items()), is_semantic)).encode()).hexdigest()[:12]


def choose_python(requested: str | None, recorded: str | None, data_dir: Path) -> Path:
    """Use the interpreter that the user named, now or earlier, if it has this memvet. Otherwise use memvet's own."""
    if requested:
        # Symlinks are not resolved, because a virtual environment's python links to one that lacks its packages.
        python = disk.absolute(shutil.which(requested) or requested)
        if not _has_memvet(python):
            raise Refused(f"{python} cannot import memvet {VERSION}. Install it there, or leave out --python.")
        return python
    return Path(recorded) if recorded and _has_memvet(Path(recorded)) else python_in(data_dir)


def _has_memvet(python: Path) -> bool:
    check = f"import memvet, importlib.util as u; assert memvet.__version__ == {VERSION!r} and u.find_spec('pytest')"
    return disk.succeeds([str(python), "-I", "-B", "-c", check])


def to_build(data_dir: Path, is_semantic: bool) -> Environment | None:
    """Return the environment to build, or None if the one in use works and already holds this code."""
    wheel = _wheel()
    folder, in_use = data_dir / _folder_name(wheel, is_semantic), (data_dir / "env").resolve().name
    if in_use.startswith(folder.name) and _has_memvet(python_in(data_dir)):
        return None
    if in_use == folder.name:  # it is broken, but may hold the only copy of the installer, so it must outlast a failure
        folder = data_dir / f"{folder.name}-mended"
    disk.require_writable_folder(data_dir)
    return Environment(folder, wheel, is_semantic, _uv_in_place_of_pip())


def _uv_in_place_of_pip() -> str | None:
    """Debian leaves ensurepip out of its Python, which those who use uv never notice."""
    uv = None if find_spec("ensurepip") else shutil.which("uv")
    for module in ["venv"] if uv else ["venv", "ensurepip"]:
        if not find_spec(module):
            remedy = "Install it (on Debian and Ubuntu: apt install python3-venv), or pass --python."
            raise Refused(f"{sys.executable} has no {module} module, so it cannot make an environment. {remedy}")
    return uv


def _wheel() -> dict[str, bytes]:
    """Return the files of a wheel of the running memvet, by their names in the archive."""
    folders = {"memvet": _PACKAGE}
    if _IS_CHECKOUT:
        project = tomllib.loads((_DATA / "pyproject.toml").read_text(encoding="utf-8"))
        requirements = project["project"]["dependencies"]
        semantic = project["project"]["optional-dependencies"]["semantic"]
        included = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
        folders |= {name: _DATA / source for source, name in included.items()}
    else:
        # Another Python may be running this copy, to mend the environment that holds it.
        installed = next(iter(metadata.distributions(name="memvet", path=[str(_PACKAGE.parent)])))
        requirements = [line for line in installed.requires or [] if "extra ==" not in line]
        semantic = [line.partition(";")[0] for line in installed.requires or [] if re.search("== .semantic.", line)]
    files = {
        f"{name}/{path.relative_to(folder)}": path.read_bytes()
        for name, folder in folders.items()
        for path in folder.rglob("*")
        if path.is_file() and path.parent.name != "__pycache__" and not path.name.startswith(".")
    }
    lines = [*map(_normalised, requirements), *(f'{_normalised(each)}; extra == "semantic"' for each in semantic)]
    requires = "Provides-Extra: semantic\n" + "".join(f"Requires-Dist: {line}\n" for line in sorted(lines))
    info = {
        "METADATA": f"Metadata-Version: 2.1\nName: memvet\nVersion: {VERSION}\n{requires}",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "".join(f"{name},,\n" for name in sorted(files)),
    }
    return files | {f"memvet-{VERSION}.dist-info/{name}": text.encode() for name, text in info.items()}


def _normalised(requirement: str) -> str:
    """Sort a requirement's bounds, as build tools do, so that a checkout and its wheel have one fingerprint."""
    return re.sub(r"[<>=!~][^;]*", lambda bounds: ",".join(sorted(bounds[0].split(","))), requirement.strip(), count=1)


def build(environment: Environment) -> None:
    """Build the environment and switch to it. On failure the old one stays in use, and nothing is left behind."""
    folder = environment.folder
    outermost = next(iter(disk.missing_folders(folder)), folder)
    print("Making memvet's environment, and fetching its dependencies...", file=sys.stderr)
    try:
        _populate(environment)
    except Refused as error:
        shutil.rmtree(outermost, ignore_errors=True)
        tool = "uv" if environment.uv else "pip"
        remedy = (
            f"{tool} must reach a package index, or find the dependencies' wheels through {tool.upper()}_FIND_LINKS."
        )
        if environment.is_semantic and "onnxruntime" in str(error):
            remedy += f" If onnxruntime has no build for this Python, put python{_SEMANTIC_PYTHON} on the PATH."
        raise Refused(f"could not make the environment in {folder}. {error}\n{remedy}") from None
    disk.write_link(folder.with_name("env"), folder.name)


def _populate(environment: Environment) -> None:
    folder, uv = environment.folder, environment.uv
    base = _python_for_semantic() if environment.is_semantic else sys.executable
    disk.run([base, "-I", "-m", "venv", "--clear", *(["--without-pip"] if uv else []), str(folder)])
    with TemporaryDirectory() as scratch:
        wheel = Path(scratch, f"memvet-{VERSION}-py3-none-any.whl")
        with ZipFile(wheel, "w") as archive:
            for name, content in environment.wheel.items():
                archive.writestr(name, content)
        python = str(folder / "bin/python")
        pip = [python, "-I", "-m", "pip", "--no-cache-dir", "--disable-pip-version-check", "install", "--no-user"]
        # Unlike pip, uv would leave the compiling to the first hooks, which a person waits for.
        installing = [uv, "pip", "install", "--no-cache", "--compile-bytecode", f"--python={python}"] if uv else pip
        disk.run([*installing, f"{wheel}[semantic]" if environment.is_semantic else str(wheel)])


def _python_for_semantic() -> str:
    """It has to be tried, because pyenv has a shim even for a version that is not selected."""
    known = shutil.which(f"python{_SEMANTIC_PYTHON}")
    return known if known and disk.succeeds([known, "-I", "-c", "import ensurepip"]) else sys.executable


def outdated(data_dir: Path, building: Environment | None) -> list[Path]:
    """List the earlier environments, and any that a killed run left half built."""
    in_use = building.folder if building else (data_dir / "env").resolve()
    return sorted(folder for folder in data_dir.glob("env-*") if folder.name != in_use.name)


def call_command_from_source(pythons: list[str], function: str, *arguments: object) -> Command | None:
    """Return a command that calls a function of the memvet being installed, even before it has an environment.

    The command uses the first of the interpreters that can run it, or else a throw-away environment. If none can be
    made, as without a package index, return None.
    """
    check = "import sys, pyromark, yaml; sys.exit(sys.version_info < (3, 14))"
    python = next((one for one in pythons if disk.succeeds([one, "-I", "-B", "-c", check])), None) or _throw_away()
    return call_command(python, function, *arguments, code_from=_PACKAGE.parent) if python else None


def _throw_away() -> Path | None:
    """Make an environment that lasts until the installer exits, and return its interpreter."""
    folder = Path(mkdtemp(prefix="memvet-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    print("Fetching memvet's dependencies into a temporary folder...", file=sys.stderr)
    try:
        _populate(Environment(folder, _wheel(), False, _uv_in_place_of_pip()))
    except Refused:
        return None
    return folder / "bin/python"


def call_command(python: object, function: str, *arguments: object, code_from: Path | None = None) -> Command:
    """Return a command that calls a function, given by its dotted name, with the arguments in `sys.argv`."""
    module, _, name = function.rpartition(".")
    path = f"import sys; sys.path.insert(0, {str(code_from)!r}); " if code_from else ""
    return [str(python), "-I", "-B", "-c", f"{path}from {module} import {name}; {name}()", *map(str, arguments)]
