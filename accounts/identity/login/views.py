from typing import Any

from allauth.account import views as allauth
from allauth.account.adapter import get_adapter
from allauth.account.utils import perform_login
from allauth.core import ratelimit
from django.contrib import admin, messages
from django.contrib.auth.views import LoginView, redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from accounts.controls import admission
from accounts.core.rates import allowances
from accounts.core.refusals import Refusal
from accounts.core.web import mark_wait
from accounts.identity.login.emails import awaiting_confirmation
from accounts.identity.login.forms import SignupForm, StaffLoginForm
from accounts.models.people import name_key


class Signup(allauth.SignupView):
    def is_open(self) -> bool:
        return admission.is_sign_up_open()

    def closed(self) -> HttpResponse:
        status = 403 if self.request.method == "POST" else 200
        return render(self.request, "account/signup_closed.html", status=status)

    def get_initial(self) -> dict[str, Any]:
        """Someone who comes back to correct their address finds the rest filled in."""
        newcomer = awaiting_confirmation(self.request)
        fields = ("username", "email", "date_of_birth") if newcomer else ()
        return {name: str(getattr(newcomer, name) or "") for name in fields} | super().get_initial()

    def form_valid(self, form: SignupForm) -> Any:
        # A correction checks a password, so this form must be no faster a way to guess than signing in.
        if not ratelimit.consume(
            self.request, action="signup_name", key=name_key(form.cleaned_data["username"])
        ):
            form.add_error("username", get_adapter().validation_error("too_many_login_attempts"))
            return self.form_invalid(form)
        try:
            allowances.spend(self.request.META.get("REMOTE_ADDR", ""), allowances.SIGN_UPS)
            return super().form_valid(form)
        except Refusal as refusal:
            form.add_error(refusal.field if refusal.field in form.fields else None, refusal.detail)
            return mark_wait(self.form_invalid(form), refusal)


class ConfirmationSent(allauth.EmailVerificationSentView):
    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context) | {"newcomer": awaiting_confirmation(self.request)}


class ConfirmEmail(allauth.ConfirmEmailView):
    """Confirming needs the password as well as the link, because the link may have gone to a stranger."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            owner = self.get_object().email_address.user  # type: ignore[no-untyped-call]
        except Http404:
            return self.get() if request.method == "POST" else super().dispatch(request, *args, **kwargs)
        if owner not in (request.user, awaiting_confirmation(request)):
            messages.info(request, _("To confirm this address, first sign in to the account that gave it."))
            return redirect_to_login(request.path)
        return super().dispatch(request, *args, **kwargs)


class ChangeEmail(allauth.EmailView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if "action_primary" in request.POST:  # It can make an address the account's own without its link.
            raise Http404
        return super().post(request, *args, **kwargs)


class StaffLogin(LoginView):
    """The back office's page, leading into allauth's steps. Django's own would skip the second factor."""

    template_name = "admin/login.html"
    authentication_form = StaffLoginForm
    next_page = "admin:index"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        page = {"title": "Log in", "app_path": self.request.get_full_path()}  # not translated
        return super().get_context_data(**context) | admin.site.each_context(self.request) | page

    def form_valid(self, form: Any) -> HttpResponse:
        response: HttpResponse = perform_login(
            self.request, form.get_user(), redirect_url=self.get_success_url()
        )
        return response
