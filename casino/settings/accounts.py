"""Signing up, signing in, and the mail that they send."""

from django.core.exceptions import ImproperlyConfigured

from casino.settings.environment import env

CASINO_MINIMUM_AGE = env.int("CASINO_MINIMUM_AGE", 18)
CASINO_IDLE_MINUTES = env.int("CASINO_IDLE_MINUTES", 30)
if CASINO_IDLE_MINUTES < 2:
    raise ImproperlyConfigured("CASINO_IDLE_MINUTES must be at least 2.")

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["accounts.roles.RoleBackend"]
SESSION_ENGINE = "accounts.identity.login.sessions"
LOGIN_URL = "/accounts/login/"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "/"
PASSWORD_RESET_TIMEOUT = 60 * 60
_VALIDATORS = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_VALIDATORS}.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "accounts.identity.login.passwords.SimilarityValidator"},
    {"NAME": f"{_VALIDATORS}.CommonPasswordValidator"},
    {"NAME": f"{_VALIDATORS}.NumericPasswordValidator"},
]

ACCOUNT_ADAPTER = "accounts.identity.login.adapters.AccountAdapter"
ACCOUNT_FORMS = {
    "login": "accounts.identity.login.forms.LoginForm",
    "signup": "accounts.identity.login.forms.SignupForm",
    "add_email": "accounts.identity.login.forms.ChangeEmailForm",
    "reset_password": "accounts.identity.login.forms.ResetPasswordForm",
    "reset_password_from_key": "accounts.identity.login.forms.NewPasswordForm",
    "user_token": "accounts.identity.login.forms.ResetLinkForm",
}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*", "password2*"]
ACCOUNT_EMAIL_VERIFICATION = "mandatory"
ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = True  # Only in the browser that has just given the password.
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_EMAIL_NOTIFICATIONS = True
ACCOUNT_SESSION_REMEMBER = True  # Hides "Remember me": the idle limit ends a login either way.
ACCOUNT_AUTHENTICATED_LOGIN_REDIRECTS = False
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
ACCOUNT_RATE_LIMITS = {
    "login": "120/m/ip",
    "login_failed": "20/m/ip,5/5m/key",
    "signup_name": "5/5m/key",
    # allauth's own limit drops a mail silently. accounts.identity.login.emails applies the next two, and says so.
    "confirm_email": None,
    "mail_link": "1/3m/key",
    "mail_address": "5/15m/key",
}

MFA_ADAPTER = "accounts.identity.login.adapters.TwoFactorAdapter"
MFA_FORMS = {
    "authenticate": "accounts.identity.login.codes.AuthenticateForm",
    "reauthenticate": "accounts.identity.login.codes.ReauthenticateForm",
    "activate_totp": "accounts.identity.login.codes.ActivateForm",
}
MFA_TOTP_TOLERANCE = 1
# allauth's guard is meant for unverified sign-ups, who cannot sign in here. It would also forbid changing an address.
MFA_ALLOW_UNVERIFIED_EMAIL = True

# allauth counts attempts and spent codes here, so every process must see the same cache.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "accounts_cacheentry",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    }
}

_mail = env.email_url_config(env.str("CASINO_EMAIL_URL", "") or "consolemail://")
EMAIL_BACKEND = _mail["EMAIL_BACKEND"]
EMAIL_USE_TLS = _mail.get("EMAIL_USE_TLS", False)
EMAIL_USE_SSL = _mail.get("EMAIL_USE_SSL", False)
EMAIL_HOST = _mail["EMAIL_HOST"]
EMAIL_PORT = _mail["EMAIL_PORT"] or (465 if EMAIL_USE_SSL else 587 if EMAIL_USE_TLS else 25)
EMAIL_HOST_USER = _mail["EMAIL_HOST_USER"] or ""
EMAIL_HOST_PASSWORD = _mail["EMAIL_HOST_PASSWORD"] or ""
EMAIL_TIMEOUT = 5
DEFAULT_FROM_EMAIL = env.str("CASINO_EMAIL_FROM", "casino@localhost")
