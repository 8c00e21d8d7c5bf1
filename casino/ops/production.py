"""What a server needs before it starts outside local mode."""

from django.conf import settings
from django.core.checks.security.base import check_secret_key
from django.core.exceptions import ImproperlyConfigured


def require_safe_settings() -> None:
    if settings.CASINO_LOCAL:
        return
    if check_secret_key(None):
        raise ImproperlyConfigured(
            "Set CASINO_SECRET_KEY to 50 or more random characters, as from `openssl rand -hex 32`."
        )
    if not settings.ALLOWED_HOSTS or "*" in settings.ALLOWED_HOSTS:
        raise ImproperlyConfigured("Set CASINO_ALLOWED_HOSTS to the site's host names; * is not accepted.")
