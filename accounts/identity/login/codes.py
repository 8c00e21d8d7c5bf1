"""The forms that ask for a one-time code."""

import re
from typing import Any

from allauth.mfa.base import forms as base
from allauth.mfa.totp import forms as totp
from django import forms
from django.utils.translation import gettext_lazy

from accounts.core.typed import numerals

_OR_RECOVERY = gettext_lazy(
    "The six digits from your authenticator app. If you have lost it, enter one of your recovery codes."
)


class CodeField(forms.CharField):
    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"autocomplete": "one-time-code", "inputmode": "numeric"}

    def to_python(self, value: Any) -> str:
        """Digits of any width or script, grouped or not."""
        return re.sub("[ -]", "", numerals.plain(super().to_python(value) or ""))


class AuthenticateForm(base.AuthenticateForm):
    code = CodeField(label=gettext_lazy("Code"), help_text=_OR_RECOVERY)


class ReauthenticateForm(base.ReauthenticateForm):
    code = CodeField(label=gettext_lazy("Code"), help_text=_OR_RECOVERY)


class ActivateForm(totp.ActivateTOTPForm):
    code = CodeField(label=gettext_lazy("Authenticator code"))
