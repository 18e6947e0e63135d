"""Start the installer. Any Python must be able to parse this file, so that an old one can be told that it is old."""

import os
import sys
from importlib import import_module
from types import ModuleType

if sys.platform == "win32":
    sys.stderr.write("memvet does not run on native Windows. Run it, and Claude Code, in WSL: wsl --install\n")
    sys.exit(2)

if __name__ == "__main__":
    sys.dont_write_bytecode = True  # a dry run writes nothing, not even in the clone

# `installer` is another project's import name, so this folder becomes a package under a name of its own.
package = sys.modules["memvet_installer"] = ModuleType("memvet_installer")
package.__path__ = [os.path.dirname(os.path.realpath(__file__))]

if sys.version_info < (3, 14):
    sys.stderr.write("install.py: " + sys.executable + " is Python " + sys.version.split()[0] + ", ")
    sys.stderr.write("and memvet needs 3.14 or newer.\n")
    if sys.version_info >= (3, 6):  # noqa: UP036
        import_module("memvet_installer.newer").hand_over(os.path.realpath(__file__))
    sys.exit(2)

cli = import_module("memvet_installer.cli")

if __name__ == "__main__":
    sys.exit(cli.main())
