"""Apps, templates, static files, and the casino's currency and calendar."""

import json
from datetime import time
from pathlib import Path

from casino.ops import home
from casino.settings.environment import HOME, LOCAL, env

CASINO_HOME = HOME
CASINO_LOCAL = LOCAL
CASINO_NAME = env.str("CASINO_NAME", "Open Baccarat")
CASINO_HELPLINE = env.str("CASINO_HELPLINE", "")
CASINO_CURRENCY = env.str("CASINO_CURRENCY", "USD").upper()
CASINO_DAY_START = time.fromisoformat(env.str("CASINO_DAY_START", "06:00"))
TIME_ZONE = env.str("CASINO_TIME_ZONE", "UTC")
USE_TZ = True
USE_I18N = True
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文"), ("zh-hant", "繁體中文")]
# Outside a request everything is in English, whatever the house speaks, since some of it is stored.
LANGUAGE_CODE = "en"
CASINO_LANGUAGE = env.str("CASINO_LANGUAGE", "").lower() or LANGUAGE_CODE
if CASINO_LANGUAGE not in dict(LANGUAGES):
    raise ValueError(f"CASINO_LANGUAGE must be one of {', '.join(dict(LANGUAGES))}.")
FORMAT_MODULE_PATH = "casino.formats"

DEBUG = False
ROOT_URLCONF = "casino.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "casino",
    "unfold",
    "unfold.contrib.filters",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.postgres",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "knox",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "pgtrigger",
    "accounts",
    "baccarat",
    "casino.journal",
    "casino.reports",
    "casino.revenue",
    "casino.packs",
    "casino.risk",
    "casino.seals",
    "casino.delivery",
    "casino.partners",
]

MIDDLEWARE = [
    "casino.monitoring.health.answer_probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "casino.http.launches.LaunchCookies",
    "casino.http.language.Language",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "casino.http.middleware.Common",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "casino.http.middleware.ContentSecurityPolicy",
    "django_htmx.middleware.HtmxMiddleware",
    "accounts.identity.login.middleware.GuardLogin",
    "allauth.account.middleware.AccountMiddleware",
    "casino.http.page_rate.PageRate",
    "casino.http.launches.GuardLaunch",
    "casino.http.middleware.Answers",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the checkout's templates/ inside the package.
        "DIRS": [(home.CHECKOUT or home.PACKAGE) / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATIC_ROOT = HOME / "static"
MEDIA_ROOT = Path(env.str("CASINO_FILES", "") or HOME / "files").expanduser().absolute()
STORAGES = {
    "default": {
        "BACKEND": env.str("CASINO_STORAGE", "") or "django.core.files.storage.FileSystemStorage",
        "OPTIONS": json.loads(env.str("CASINO_STORAGE_OPTIONS", "") or "{}"),
    },
    "staticfiles": {"BACKEND": "casino.http.assets.HashedStorage"},
}
