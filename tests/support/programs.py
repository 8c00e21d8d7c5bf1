"""The programs that `scripts/test` installs for the tests."""

import os
import shutil
import sys
from pathlib import Path


def installed(program, folder, *other_names):
    """The program's path. `folder` is where in .venv the script puts it, if it was not on PATH."""
    path = os.pathsep.join([str(Path(sys.prefix) / folder / "bin"), os.environ["PATH"], "/usr/sbin"])
    for name in (program, *other_names):
        if found := shutil.which(name, path=path):
            return found
    raise RuntimeError(f"{program} is not installed. Run scripts/test, which installs it.")
