from datetime import date
from typing import Any

from allauth.account import forms as allauth
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from django import forms
from django.contrib.auth.forms import UsernameField
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext, gettext_lazy
from unfold.forms import AuthenticationForm

from accounts.branding import brand, terms
from accounts.core import languages
from accounts.core.refusals import Refusal
from accounts.identity import addresses, signup
from accounts.identity.login import language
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


class TermsBox(forms.CheckboxInput):
    """Its value is the version on the page, so a tick given to an earlier version does not count."""

    def __init__(self, version: int) -> None:
        super().__init__(
            {"value": version, "required": True}, check_test=lambda ticked: ticked == str(version)
        )

    def format_value(self, value: Any) -> None:
        return None

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        return data.get(name)


class AcceptsTerms:
    """For a form that opens a player's account."""

    fields: dict[str, forms.Field]
    cleaned_data: dict[str, Any]

    def ask_for_terms(self) -> None:
        if version := brand.current().terms_version:
            label = gettext('I accept the <a href="{address}" target="_blank">terms and conditions</a>.')
            self.fields[terms.FIELD] = forms.IntegerField(
                label=format_html(label, address=reverse("terms", args=[version])),
                widget=TermsBox(version),
                required=False,
            )

    def clean_accept_terms(self) -> int | None:
        ticked: int | None = self.cleaned_data[terms.FIELD]
        try:
            terms.require_accepted(ticked)
        except Refusal as refusal:
            raise forms.ValidationError(refusal.detail) from None
        return ticked

    def record_acceptance(self, player: User) -> None:
        if accepted := terms.numbered(self.cleaned_data.get(terms.FIELD)):
            terms.record_acceptance(player, accepted, languages.current())


class SignupForm(AcceptsTerms, allauth.SignupForm):
    username = UsernameField(label=gettext_lazy("Username"), max_length=150)
    date_of_birth = forms.DateField(
        label=gettext_lazy("Date of birth"), widget=forms.DateInput({"type": "date", "autocomplete": "bday"})
    )
    field_order = ["username", "email", "date_of_birth", "password1", "password2"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.ask_for_terms()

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
        player = User(language=language.just_chosen(request))
        get_adapter().save_user(request, player, self, commit=False)  # Hashes, before the transaction.
        born, password = self.cleaned_data["date_of_birth"], self.cleaned_data["password1"]
        return signup.submit(
            player,
            born,
            password,
            own=awaiting_confirmation(request),
            terms_version=self.cleaned_data.get(terms.FIELD),
            language=languages.current(),
        )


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


class NewPasswordForm(AcceptsTerms, allauth.ResetPasswordKeyForm):
    """A player's first password opens their account, as accepting an invitation does."""

    user: User

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.user and self.user.is_player and not self.user.has_usable_password():
            self.ask_for_terms()

    def save(self) -> None:
        self.record_acceptance(self.user)
        super().save()


class ResetLinkForm(allauth.UserTokenForm):
    token_generator = ResetTokens()
