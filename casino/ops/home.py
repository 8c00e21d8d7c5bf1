"""The data folder, and the files in it through which commands find a running `casino up`."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
CHECKOUT = PACKAGE.parent if (PACKAGE.parent / "manage.py").is_file() else None

SECRET_KEY_FILE = "secret.key"
DATABASE_URL_FILE = "database.url"
SITE_URL_FILE = "site.url"
SETTINGS_FILE = "casino.env"


def home() -> Path:
    if chosen := os.environ.get("CASINO_HOME"):
        return Path(chosen).expanduser().absolute()
    if CHECKOUT:
        return CHECKOUT / ".casino"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "open-baccarat"


def stored(name: str) -> str:
    """What `casino up` wrote to this file of the data folder, or nothing if it has not."""
    try:
        return (home() / name).read_text().strip()
    except (FileNotFoundError, NotADirectoryError):
        return ""
