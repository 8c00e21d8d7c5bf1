"""The programs that `scripts/test` installs for the tests."""

import os
import shutil
import sys
from pathlib import Path


def installed(program, folder):
    """The program's path. `folder` is where in .venv the script puts it, if it was not on PATH."""
    own = Path(sys.prefix) / folder / "bin"
    found = shutil.which(program, path=os.pathsep.join([str(own), os.environ["PATH"], "/usr/sbin"]))
    if not found:
        raise RuntimeError(f"{program} is not installed. Run scripts/test, which installs it.")
    return found
