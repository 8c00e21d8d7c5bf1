from allauth.account.urls import urlpatterns as allauth_pages
from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from accounts.identity.login import first_sign_in, invited, views

_ours = [
    path("signup/", views.Signup.as_view(), name="account_signup"),
    re_path(r"^invitation/(?P<token>[-:\w]+)/$", invited.page, name="account_invitation"),
    path("terms/", first_sign_in.page, name="account_accept_terms"),
    path("email/", views.ChangeEmail.as_view(), name="account_email"),
    path("confirm-email/", views.ConfirmationSent.as_view(), name="account_email_verification_sent"),
    re_path(r"^confirm-email/(?P<key>[-:\w]+)/$", views.ConfirmEmail.as_view(), name="account_confirm_email"),
]
_replaced = {page.name for page in _ours}
# Nothing here is done by a mailed code.
_theirs = [
    page for page in allauth_pages if page.name not in _replaced and not str(page.name).endswith("_code")
]
_change_password = RedirectView.as_view(pattern_name="account_change_password")

urlpatterns = [
    path("accounts/", include(_ours + _theirs)),
    path("accounts/2fa/", include("allauth.mfa.urls")),
    # These two take the place of admin's own.
    path("admin/login/", views.StaffLogin.as_view(), name="staff_login"),
    path("admin/password_change/", admin.site.admin_view(_change_password)),
]
