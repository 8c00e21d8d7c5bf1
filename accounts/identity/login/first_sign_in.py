"""A player whom staff gave a password has met no form with the terms, so their first sign-in asks."""

from typing import Any

from allauth.account.stages import LoginStage, LoginStageController
from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.branding import brand, terms
from accounts.identity.login import language
from accounts.identity.login.forms import AcceptsTerms


class TermsStage(LoginStage):
    key = "terms"
    urlname = "account_accept_terms"

    def handle(self) -> tuple[HttpResponse | None, bool]:
        user: Any = self.login.user
        is_new = user and user.is_player and not user.last_login
        if is_new and brand.current().terms_version and not terms.last_accepted(user.pk):
            return redirect(self.urlname), True
        return None, True

    def is_resumable(self, request: HttpRequest) -> bool:
        """Someone who declines must be able to leave the sign-in page to the next person."""
        return False


class AcceptanceForm(AcceptsTerms, forms.Form):
    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.ask_for_terms()


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    stage = LoginStageController.enter(request, TermsStage.key)
    if stage is None:
        return redirect(settings.LOGIN_REDIRECT_URL if request.user.is_authenticated else "account_login")
    player = stage.login.user
    if not language.just_chosen(request):
        language.follow(request, player)
    form = AcceptanceForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        form.record_acceptance(player)
        response: HttpResponse = stage.exit()
        return response
    return render(request, "account/accept_terms.html", {"form": form})
