"""The button that mails an invitation, on a user's page and on a player's."""

from typing import Any

from django import forms
from django.http import HttpRequest

from accounts.admin.common.actions import FormAction
from accounts.admin.common.columns import time_text
from accounts.core.refusals import Refusal
from accounts.core.web import signed_in
from accounts.identity import invitations
from accounts.models import User, Wallet


def latest_invitation(user: User) -> str:
    if user.has_usable_password() or not user.is_active:
        return ""
    mail = user.mails.filter(kind=invitations.KIND).order_by("pk").last()
    if mail is None:
        return "None has been sent."
    problem = f" ({mail.problem})" if mail.problem else ""
    return f"{mail.get_status_display()}, {time_text(mail.finished_at or mail.queued_at)}{problem}."


def _person(record: User | Wallet) -> User:
    return record.player if isinstance(record, Wallet) else record


class Invite(FormAction):
    name = "invite"
    label = "Send invitation"
    permission = "accounts.invite_player"
    form_class = forms.Form

    def obstacle(self, user: User, record: User | Wallet) -> Refusal | None:
        return invitations.why_not(_person(record))

    def describe(self, record: User | Wallet) -> str:
        user = _person(record)
        return (
            f"Mails {user.email} a link with which to choose a password. It works once, for "
            f"{invitations.LASTS.days} days. Latest invitation: {latest_invitation(user)}"
        )

    def perform(self, request: HttpRequest, record: User | Wallet, values: dict[str, Any]) -> str:
        invitations.send(signed_in(request), _person(record))
        return f"An invitation is on its way to {record}."
