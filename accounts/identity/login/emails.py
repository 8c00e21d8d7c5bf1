"""Mailed links: who is sent one, how often, and what it takes to use one."""

from typing import Any
from urllib.parse import urlsplit

from allauth.account import stages
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from allauth.core import ratelimit
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.http import HttpRequest, HttpResponseRedirect
from django.urls import Resolver404, resolve
from django.utils.translation import gettext as _

from accounts.identity import addresses


class EmailVerificationStage(stages.EmailVerificationStage):
    def handle(self) -> Any:
        user: Any = self.login.user
        if user and (user.is_staff or not user.email):  # Neither can come from the sign-up form.
            return None, True
        link = self.login.redirect_url or ""
        address = _address_behind(link)
        if address and address.user == user and not user.emailaddress_set.filter(verified=True).exists():
            # They are signing in to use the link that they already have, so it is not mailed again.
            self.login.redirect_url = None
            return HttpResponseRedirect(link), True
        return super().handle()  # type: ignore[no-untyped-call]


class ResetTokens(PasswordResetTokenGenerator):
    # A salt, not an import path: changing it breaks every link already mailed. It differs from Django's,
    # because links with that salt were once mailed to unconfirmed addresses.
    key_salt = "accounts.login.emails.ResetTokens"

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        """A link ends with the user's sessions, and when their confirmed address changes."""
        is_confirmed = addresses.confirmed_users().filter(pk=user.pk).exists()
        return f"{super()._make_hash_value(user, timestamp)}|{user.session_generation}|{is_confirmed}"


def awaiting_confirmation(request: HttpRequest) -> Any:
    """The user whose password this browser has given, and who is kept out only by an unconfirmed address."""
    stage = stages.LoginStageController.enter(request, EmailVerificationStage.key)
    return stage.login.user if stage else None


def why_held_back(request: HttpRequest, address: EmailAddress) -> str:
    """Count one mail, or say why it may not be sent now.

    The short limit is for each link, so that a stranger who mistypes an address cannot delay its owner.
    """
    if not ratelimit.consume(request, action="mail_link", key=str(address.pk)):
        return _(
            "We sent no new email, because one went to {email} less than three minutes ago. "
            "Use that one, or ask again when the three minutes are up."
        ).format(email=address.email)
    if not ratelimit.consume(request, action="mail_address", key=address.email):
        ratelimit.clear(request, action="mail_link", key=str(address.pk))
        why = _("We sent no email, because several have just gone to {email}. Ask again in 15 minutes.")
        return why.format(email=address.email)
    return ""


def forget_attempt(request: HttpRequest, address: EmailAddress) -> None:
    ratelimit.clear(request, action="mail_link", key=str(address.pk))
    ratelimit.clear(request, action="mail_address", key=address.email)


def _address_behind(url: str) -> EmailAddress | None:
    try:
        page = resolve(urlsplit(url).path)
    except Resolver404:
        return None
    is_link = page.url_name == "account_confirm_email"
    confirmation = EmailConfirmationHMAC.from_key(page.kwargs["key"]) if is_link else None
    return confirmation.email_address if confirmation else None
