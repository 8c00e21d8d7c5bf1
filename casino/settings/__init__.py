"""Django settings, one module per subject. docs/operators/settings.md lists the environment variables."""

import django_stubs_ext

from casino.settings.accounts import *  # noqa: F403
from casino.settings.admin import *  # noqa: F403
from casino.settings.api import *  # noqa: F403
from casino.settings.core import *  # noqa: F403
from casino.settings.monitoring import *  # noqa: F403
from casino.settings.roles import *  # noqa: F403
from casino.settings.security import *  # noqa: F403
from casino.settings.services import *  # noqa: F403
from casino.settings.webhooks import *  # noqa: F403

django_stubs_ext.monkeypatch()
