from datetime import date
from typing import Any

from allauth.account import forms as allauth
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from django import forms
from django.contrib.auth.forms import UsernameField
from django.http import HttpRequest
from unfold.forms import AuthenticationForm

from accounts.core.refusals import Refusal
from accounts.identity import addresses, signup
from accounts.identity.login.emails import ResetTokens, awaiting_confirmation
from accounts.models import User


class LoginForm(allauth.LoginForm):
    def __init__(self, data: Any = None, **options: Any) -> None:
        if data and "login" not in data:  # Django's name for the field, which the back office uses.
            data = {"login": data.get("username"), "password": data.get("password")}
        super().__init__(data, **options)
        self.fields["login"].widget.attrs |= {"autofocus": True, "autocapitalize": "none"}


class StaffLoginForm(AuthenticationForm):
    """The back office's login form. Its failed attempts count towards the same limit as the site's."""

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            adapter = get_adapter()
            user = adapter.authenticate(adapter.request, **self.cleaned_data)
            if not isinstance(user, User):
                raise self.get_invalid_login_error()
            self.confirm_login_allowed(user)
            self.user_cache = user
        return dict(self.cleaned_data)


class SignupForm(allauth.SignupForm):
    username = UsernameField(max_length=150)
    date_of_birth = forms.DateField(widget=forms.DateInput({"type": "date", "autocomplete": "bday"}))
    field_order = ["username", "email", "date_of_birth", "password1", "password2"]

    def clean_date_of_birth(self) -> date:
        born: date = self.cleaned_data["date_of_birth"]
        try:
            signup.require_adult(born)
        except Refusal as refusal:
            raise forms.ValidationError(refusal.detail) from None
        return born

    def validate_unique_email(self, value: str) -> str:
        """Uniqueness is checked when the address is confirmed, so that nobody can block another's address."""
        return value

    def save(self, request: HttpRequest) -> User:
        player = User()
        get_adapter().save_user(request, player, self, commit=False)  # Hashes, before the transaction.
        born, password = self.cleaned_data["date_of_birth"], self.cleaned_data["password1"]
        return signup.submit(player, born, password, own=awaiting_confirmation(request))


class ChangeEmailForm(allauth.AddEmailForm):
    """Asking again for the address that is waiting sends its link again."""

    waiting: EmailAddress | None = None

    def clean_email(self) -> str:
        user: Any = self.user
        email = addresses.normalise(self.cleaned_data["email"])
        self.waiting = user.emailaddress_set.filter(email=email, verified=False).first()
        return email if self.waiting else super().clean_email()

    def save(self, request: HttpRequest) -> Any:
        if not self.waiting:
            return super().save(request)
        self.waiting.send_confirmation(request)
        return self.waiting


class ResetPasswordForm(allauth.ResetPasswordForm):
    def clean_email(self) -> str:
        """allauth's own would also find an address that somebody has merely typed."""
        email: str = self.cleaned_data["email"].lower()
        owners = addresses.owners(email).filter(is_active=True)
        self.users = list(owners.filter(email__iexact=email) or owners)
        return email

    def save(self, request: HttpRequest, **options: Any) -> str:
        return super().save(request, token_generator=ResetTokens())


class ResetLinkForm(allauth.UserTokenForm):
    token_generator = ResetTokens()
