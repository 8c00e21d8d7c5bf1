"""The buttons on a partner's page for its tokens and its webhook secret."""

import uuid
from abc import abstractmethod
from typing import Any, ClassVar

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from accounts.admin.common.actions import FormAction, attempt
from accounts.admin.common.columns import admin_url
from accounts.core.refusals import Code, Refusal
from accounts.core.web import signed_in
from accounts.models import User
from casino.partners import setup, tokens
from casino.partners.admin.forms import ReplaceSecretForm, RevokeForm
from casino.partners.models import Partner


class _KeyForm(forms.Form):
    key = forms.CharField(min_length=32, widget=forms.HiddenInput)


class _Reveal(FormAction):
    """Answers with the secret itself. Any other action's outcome is stored, and passes through the session."""

    permission, form_class = setup.CHANGE, _KeyForm
    heading: ClassVar[str]
    advice: ClassVar[str]

    @abstractmethod
    def perform(self, request: HttpRequest, record: Partner, values: dict[str, Any]) -> str: ...

    def view(self, request: HttpRequest, object_id: str, model_admin: Any) -> Any:
        if not signed_in(request).has_perm(self.permission):
            raise PermissionDenied
        partner = model_admin.get_record(request, object_id)
        form = _KeyForm(request.POST if request.method == "POST" else None)
        return model_admin.render(
            request,
            "admin/partners/secret.html",
            partner,
            secret=attempt(form, lambda: self.perform(request, partner, form.cleaned_data)),
            title=f"{self.label}: {partner}",
            action=self,
            description=self.describe(partner),
            form=form,
            key=uuid.uuid4().hex,
            back=admin_url("partners.partner", "change", partner.pk),
        )


class NewToken(_Reveal):
    name, label, heading = "new_token", "Make a token", "The new token"
    advice = "Copy it now, and give it to the partner. Only its hash is stored, so it cannot be shown again."

    def describe(self, record: Partner) -> str:
        return (
            "Earlier tokens keep working until you revoke them, so the partner can change over with no gap."
        )

    def perform(self, request: HttpRequest, record: Partner, values: dict[str, Any]) -> str:
        return tokens.issue_once(signed_in(request), record.pk, values["key"])


class ShowSecret(_Reveal):
    name, label, heading = "show_secret", "Show the webhook secret", "The webhook secret"
    advice = "The partner checks each webhook's signature with it."

    def describe(self, record: Partner) -> str:
        return "Whoever has it can forge webhooks to the partner. The audit log records that you saw it."

    def perform(self, request: HttpRequest, record: Partner, values: dict[str, Any]) -> str:
        return setup.show_secret(signed_in(request), record)


class RevokeToken(FormAction):
    name, label, permission, form_class = "revoke_token", "Revoke a token", setup.CHANGE, RevokeForm

    def describe(self, record: Partner) -> str:
        return "It stops working at once, and for good."

    def obstacle(self, user: User, record: Partner) -> Refusal | None:
        if record.tokens.exists():
            return None
        return Refusal(Code.WRONG_STATE, "{partner} has no token.", partner=record)

    def get_form(self, record: Partner, data: Any) -> forms.Form:
        return RevokeForm(data, record)

    def perform(self, request: HttpRequest, record: Partner, values: dict[str, Any]) -> str:
        tokens.revoke(signed_in(request), record.pk, values["token"], values["reason"])
        return "The token is revoked."


class ReplaceSecret(FormAction):
    name, label = "replace_secret", "Replace the webhook secret"
    permission, form_class = setup.CHANGE, ReplaceSecretForm

    def describe(self, record: Partner) -> str:
        return "Webhooks are signed with the new secret from now on."

    def perform(self, request: HttpRequest, record: Partner, values: dict[str, Any]) -> str:
        setup.replace_secret(signed_in(request), record.pk, values["reason"], overlap=values["overlap"])
        return f"The secret is replaced. Press “{ShowSecret.label}” to copy the new one."
