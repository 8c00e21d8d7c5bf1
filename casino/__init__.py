"""The Django project: settings, processes and the commands that run them."""

from accounts.core.aliases import install
from casino.aliases import MOVED

# Imported here so that every `shared_task` is bound to it.
from casino.celery import app as celery_app

__all__ = ["celery_app"]

install(MOVED)
