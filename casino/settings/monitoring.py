"""Logs, metrics and signs of life."""

from django.core.exceptions import ImproperlyConfigured

from casino.settings.environment import LOCAL, env

CASINO_METRICS_TOKEN = env.str("CASINO_METRICS_TOKEN", "")
CASINO_HEARTBEAT_FILE = env.str("CASINO_HEARTBEAT_FILE", "")
CASINO_LOG_FORMAT = env.str("CASINO_LOG_FORMAT", "") or ("text" if LOCAL else "json")
if CASINO_LOG_FORMAT not in ("json", "text"):
    raise ImproperlyConfigured(f"CASINO_LOG_FORMAT must be json or text, not {CASINO_LOG_FORMAT!r}.")

LOGGING_CONFIG = "casino.monitoring.logs.configure"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {"()": "casino.monitoring.log_formats.Json"},
        "text": {"()": "casino.monitoring.log_formats.Text"},
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": CASINO_LOG_FORMAT}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # Refusals are everyday answers, not warnings.
    "loggers": {"django.request": {"level": "ERROR"}},
}
