"""Static files that are collected once, for every casino whose first start is not what a test is about."""

import subprocess
import sys

from casino.http import assets
from tests.support import kept
from tests.support.stack import CHECKOUT, clean_environment

COLLECT = "from casino.http import assets; assets.collect_if_changed()"


def furnish(home):
    """Make this data folder, with only the static files in it. `casino prepare` then finds them up to date."""
    kept.copy("static", assets._fingerprint(), _collect, to=home)


def _collect(home):
    home.mkdir(mode=0o700)
    env = clean_environment() | {"CASINO_HOME": str(home), "CASINO_MODE": "local", "CASINO_SECRET_KEY": "x"}
    subprocess.run(
        [sys.executable, CHECKOUT / "manage.py", "shell", "--no-imports", "-c", COLLECT], env=env, check=True
    )
