"""The page where people make and revoke their API tokens."""

import secrets

from allauth.account.decorators import reauthentication_required
from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.core.refusals import Refusal
from accounts.core.web import posted_from, signed_in
from accounts.identity import tokens


class TokenForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name of a new token"), max_length=tokens.MAX_NAME_LENGTH)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@login_required
# A token outlasts the login that made it.
@reauthentication_required(allow_get=True)  # type: ignore[untyped-decorator]
def page(request: HttpRequest) -> HttpResponse:
    """A new token goes in this answer, not through a redirect, which would store it in a session or cookie."""
    user, secret = signed_in(request), None
    form = TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        key = request.POST.get("key") or secrets.token_hex()
        try:
            secret, form = tokens.make_once(user, form.cleaned_data["name"], key), TokenForm()
        except Refusal as refusal:
            form.add_error("name", refusal.detail)
    context = {"form": form, "secret": secret, "tokens": tokens.of(user), "most": tokens.MAX_TOKENS}
    return render(request, "profile/tokens.html", context | {"key": secrets.token_hex()})


@posted_from("tokens")
@login_required
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    name = tokens.revoke(signed_in(request), token_id)
    messages.success(request, _("“{name}” no longer works.").format(name=name))
    return redirect("tokens")
