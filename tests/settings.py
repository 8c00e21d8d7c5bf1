import gc
import os
import tempfile

from tests.support import scratch

scratch.keep_in_memory()
# At the default of 700, collecting garbage takes a quarter of the time that importing and migrating do.
gc.set_threshold(20_000)

# Nothing of the developer's own installation may reach the tests.
for name in [name for name in os.environ if name.startswith(("CASINO_", "CELERY_", "DATABASE_URL"))]:
    if name != "CASINO_POSTGRES_BIN":
        del os.environ[name]
_home = tempfile.TemporaryDirectory(prefix="casino-tests-")
os.environ.update(CASINO_HOME=_home.name, CASINO_MODE="local", CASINO_API_RATE="", CASINO_PAGE_RATE="")
os.environ.update(CASINO_PARTNER_RATE="")

from casino.settings import *  # noqa: E402, F403
from casino.settings import STORAGES  # noqa: E402

SECRET_KEY = "only for tests"
ALLOWED_HOSTS = ["testserver", "localhost", "127.0.0.1"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
STATIC_ROOT = None
WHITENOISE_USE_FINDERS = True
WHITENOISE_AUTOREFRESH = True
CELERY_BROKER_URL = "memory://"
CELERY_BROKER_TRANSPORT_OPTIONS = {}
