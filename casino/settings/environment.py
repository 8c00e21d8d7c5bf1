"""Where settings come from: the environment first, then `casino.env` in the data folder."""

import environ
from django.core.exceptions import ImproperlyConfigured

from casino.ops import home

HOME = home.home()
if home.stored(home.SETTINGS_FILE):
    environ.Env.read_env(HOME / home.SETTINGS_FILE)
env = environ.Env()

# Local mode relaxes what needs HTTPS. It is never assumed: only `casino up` leaves a key in the data folder.
_made_by_up = bool(home.stored(home.SECRET_KEY_FILE)) and not env.str("CASINO_SECRET_KEY", "")
_mode = env.str("CASINO_MODE", "") or ("local" if _made_by_up else "production")
if _mode not in ("local", "production"):
    raise ImproperlyConfigured(f"CASINO_MODE must be local or production, not {_mode!r}.")
LOCAL = _mode == "local"
