"""Secrets, hosts and what a browser may load."""

import re

from django.core.exceptions import ImproperlyConfigured

from casino.ops import home
from casino.settings.environment import LOCAL, env


def _listed(name: str, default: str = "") -> list[str]:
    return str(env.str(name, default)).replace(",", " ").split()


SECRET_KEY = env.str("CASINO_SECRET_KEY", "") or (home.stored(home.SECRET_KEY_FILE) if LOCAL else "")
CASINO_SEAL_KEY = env.str("CASINO_SEAL_KEY", "")
ALLOWED_HOSTS = _listed("CASINO_ALLOWED_HOSTS", "localhost,127.0.0.1,[::1]" if LOCAL else "")
# A job has no request to take the site's address from, for the links in its mail.
_local_site = (home.stored(home.SITE_URL_FILE) or "http://127.0.0.1:8000").rstrip("/")
_site = _local_site if LOCAL else f"https://{next(iter(ALLOWED_HOSTS), '').lstrip('.')}"
CASINO_SITE_URL = env.str("CASINO_SITE_URL", "").rstrip("/") or _site
if not re.fullmatch(r"https?://[^\s/?#]*", CASINO_SITE_URL):
    raise ImproperlyConfigured(
        "CASINO_SITE_URL must be an address with no path, such as https://casino.example."
    )
CSRF_TRUSTED_ORIGINS = _listed("CASINO_TRUSTED_ORIGINS")
# The server takes X-Forwarded-Proto and -For from these alone. SECURE_PROXY_SSL_HEADER would believe anyone.
CASINO_TRUSTED_PROXIES = _listed("CASINO_TRUSTED_PROXIES", "127.0.0.1,::1")

SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = not LOCAL
SECURE_HSTS_SECONDS = 0 if LOCAL else 365 * 24 * 60 * 60
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = not LOCAL

DATA_UPLOAD_MAX_MEMORY_SIZE = 256 * 1024
# A whole request to one of staff's upload routes: see casino.http.bodies. No such file is written to disk.
FILE_UPLOAD_MAX_MEMORY_SIZE = 8 * 1024 * 1024 + DATA_UPLOAD_MAX_MEMORY_SIZE

CSRF_FAILURE_VIEW = "casino.http.errors.stale_form"

CONTENT_SECURITY_POLICY = {
    # Admin's theme evaluates inline expressions, and JSON needs no policy.
    "EXCLUDE_URL_PREFIXES": ["/admin/", "/api/"],
    "DIRECTIVES": {
        "default-src": ["'none'"],
        "script-src": ["'self'"],
        "style-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "media-src": ["'self'"],
        "manifest-src": ["'self'"],
        "connect-src": ["'self'"],
        "form-action": ["'self'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    },
}
