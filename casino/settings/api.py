"""The JSON API, and the rate limits of the API and the pages."""

import re

from django.core.exceptions import ImproperlyConfigured

from casino.settings.environment import env

_PERIODS = {"s sec second": 1, "m min minute": 60, "h hour": 3600, "d day": 86400}


def _rate(text: str, name: str = "CASINO_API_RATE") -> tuple[int, int] | None:
    """So many requests in so many seconds."""
    if not text:
        return None
    if match := re.fullmatch(r"([1-9][0-9]{0,8})/([a-z]+)", text):
        for names, seconds in _PERIODS.items():
            if match[2] in names.split():
                return int(match[1]), seconds
    raise ImproperlyConfigured(
        f"{name} must look like 20/s, 600/min, 5000/hour or 50000/day, or be empty, not {text!r}."
    )


CASINO_API_RATE = _rate(env.str("CASINO_API_RATE", "20/s").strip())
CASINO_PAGE_RATE = _rate(env.str("CASINO_PAGE_RATE", "1800/min").strip(), "CASINO_PAGE_RATE")
CASINO_PARTNER_RATE = _rate(env.str("CASINO_PARTNER_RATE", "500/s").strip(), "CASINO_PARTNER_RATE")

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.identity.authentication.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["accounts.core.api.rate.UserThrottle"],
    "DEFAULT_PARSER_CLASSES": ["accounts.core.api.json.Parser"],
    "DEFAULT_RENDERER_CLASSES": ["accounts.core.api.json.Renderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "accounts.core.api.json.Negotiation",
    "DEFAULT_SCHEMA_CLASS": "accounts.core.api.schema.SchemaWithProblems",
    "EXCEPTION_HANDLER": "accounts.core.api.problems.handle",
}
REST_KNOX = {"TOKEN_TTL": None}
KNOX_TOKEN_MODEL = "accounts.ApiToken"
# Knox's migrations would make the table of the model that ours replaces.
MIGRATION_MODULES = {"knox": None}
SPECTACULAR_SETTINGS = {
    "TITLE": "Open Baccarat",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    # Several fields share a name, such as `status`, so each lists its own choices.
    "POSTPROCESSING_HOOKS": ["casino.partners.events.schema.add_webhook"],
}
