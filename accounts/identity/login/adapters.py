import logging
from contextlib import suppress
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.shortcuts import render
from django.utils import translation
from django.utils.translation import gettext, gettext_lazy

from accounts import audit
from accounts.branding import brand
from accounts.core import languages
from accounts.core.actions import action
from accounts.core.refusals import Refusal
from accounts.identity import addresses, failed_logins, signup, two_factor
from accounts.identity.login import emails
from accounts.models import User
from accounts.models.people import name_key

logger = logging.getLogger(__name__)


class MailFailed(ImmediateHttpResponse):
    """Answers with a page that says so, in place of allauth's "we have sent you an email"."""


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_taken": gettext_lazy("That name is taken."),
        "username_password_mismatch": gettext_lazy("That username and password do not match."),
        "too_many_login_attempts": gettext_lazy("Too many failed attempts. Try again in five minutes."),
    }

    def clean_username(self, username: str, shallow: bool = False) -> str:
        super().clean_username(username, shallow=True)
        named = User.objects.filter(username_key=name_key(username))
        if not shallow and named.exclude(pk__in=signup.unconfirmed()).exists():
            raise self.validation_error("username_taken")
        return username

    def clean_email(self, email: str) -> str:
        return addresses.normalise(email)

    def can_delete_email(self, email_address: EmailAddress) -> bool:
        """A confirmed address can only be replaced. Dropping it would free its mailbox for a second account."""
        return not email_address.verified

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        try:
            addresses.confirm(email_address)
        except Refusal as refusal:
            messages.error(request, refusal.detail)
            return False
        return super().confirm_email(request, email_address)  # Drops the old address, and mails it.

    def get_login_stages(self) -> list[str]:
        return [
            "accounts.identity.login.emails.EmailVerificationStage",
            "allauth.mfa.stages.AuthenticateStage",
            "accounts.identity.login.first_sign_in.TermsStage",
        ]

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        """allauth's own key would give each spelling of a name, at each host name, its own five guesses."""
        # A password reset passes each of the user's addresses in place of a name, even unconfirmed ones.
        if "username" not in credentials:
            return "nobody"
        return failed_logins.counter_of(credentials["username"])

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        try:
            super().pre_authenticate(request, **credentials)
        except ValidationError:
            failed_logins.record_slowed(credentials, request)
            raise

    def pre_login(self, request: HttpRequest, user: Any, **details: Any) -> Any:
        if request.user.is_authenticated:  # allauth asks only a signed-out visitor for a code.
            self.logout(request)
        return super().pre_login(request, user, **details)

    def login(self, request: HttpRequest, user: Any) -> None:
        user.previous_login = user.last_login
        user.save(update_fields=["previous_login"])
        super().login(request, user)

    @action
    def set_password(self, user: Any, password: str) -> None:
        user.set_password(password)
        user.save(update_fields=["password"])
        if user.is_staff:
            was_known = self.request.resolver_match.url_name == "account_change_password"
            audit.record(user, "password_changed" if was_known else "password_reset", user)

    def format_email_subject(self, subject: str) -> str:
        return f"[{brand.of(self.request).name}] {subject}"

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        branding = brand.of(self.request)
        house = {
            "brand": branding,
            "current_site": {"name": branding.name, "domain": self.request.get_host()},
        }
        try:
            with translation.override(_language_of_mail(template_prefix, email, context.get("user"))):
                super().send_mail(template_prefix, email, context | house)
        except OSError as error:
            logger.error("Mail could not be sent: %s", type(error).__name__)
            raise MailFailed(render(self.request, "account/mail_failed.html", status=503)) from error

    def send_confirmation_mail(self, request: HttpRequest, emailconfirmation: Any, signup: bool) -> None:
        """The page says the same whether or not the mailbox is taken. Only the mail differs."""
        address = emailconfirmation.email_address
        if why := emails.why_held_back(request, address):
            messages.warning(request, why)
            return
        try:
            if addresses.is_taken(address.email, address.user):
                self.send_account_already_exists_mail(address.email)
            else:
                super().send_confirmation_mail(request, emailconfirmation, signup)
        except MailFailed:
            emails.forget_attempt(request, address)
            raise
        messages.info(request, gettext("We have sent an email to {email}.").format(email=address.email))

    def send_password_reset_mail(self, user: Any, email: str, context: dict[str, Any]) -> None:
        """To the address that was confirmed, whichever spelling of it was typed."""
        super().send_password_reset_mail(user, user.email, context)

    def send_notification_mail(
        self, template_prefix: str, user: Any, context: dict[str, Any] | None = None, email: str | None = None
    ) -> None:
        # The change is already made, so a lost notice must not look like a failure.
        with suppress(MailFailed):
            super().send_notification_mail(template_prefix, user, (context or {}) | {"user": user}, email)


def _language_of_mail(template_prefix: str, email: str, user: User | None) -> str:
    """The recipient's own choice. Without one, a mail that they asked for is in the language of their page."""
    if template_prefix.endswith("account_already_exists") and (owner := addresses.owners(email).first()):
        return languages.of(owner)  # Someone else may have typed their address.
    return languages.of(user) if user and user.language else languages.current()


class TwoFactorAdapter(DefaultMFAAdapter):
    error_messages = DefaultMFAAdapter.error_messages | {
        "cannot_delete_authenticator": gettext_lazy(
            "Staff must keep two-factor login. An administrator can reset it."
        ),
    }

    def can_delete_authenticator(self, authenticator: Authenticator) -> bool:
        return not two_factor.is_required(authenticator.user)

    def get_totp_issuer(self) -> str:
        """Authenticator apps take a colon for the end of the issuer."""
        return brand.current().name.replace(":", "")

    def get_totp_label(self, user: Any) -> str:
        return str(user.username)
