"""The page to which an invitation leads."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.hashers import make_password
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from accounts.branding import terms
from accounts.core import languages
from accounts.core.refusals import Refusal
from accounts.identity import invitations
from accounts.identity.login import language
from accounts.identity.login.forms import AcceptsTerms
from accounts.models import User


class InvitationForm(AcceptsTerms, SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, user: User, data: Any) -> None:
        super().__init__(user, data)
        self.fields["new_password1"].label = _("Password")
        self.fields["new_password2"].label = _("Password (again)")
        self.fields["new_password2"].help_text = ""
        if user.is_player:
            self.ask_for_terms()


@sensitive_post_parameters()
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, token: str) -> HttpResponse:
    """It leads on to the sign-in page, so that staff meet the second factor as at any other time."""
    user = invitations.invited_by(token)
    if user is None:
        return render(request, "account/invitation.html")
    language.follow(request, user)
    form = InvitationForm(user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        password = make_password(form.cleaned_data["new_password1"])  # Slow, so before the transaction.
        try:
            invitations.accept(token, password, form.cleaned_data.get(terms.FIELD), languages.current())
        except Refusal as refusal:
            form.add_error(None, refusal.detail)
        else:
            messages.success(
                request, _("Your password is set. Sign in as {name}.").format(name=user.username)
            )
            return redirect("staff_login" if user.is_staff else "account_login")
    return render(request, "account/invitation.html", {"form": form, "invited": user})
