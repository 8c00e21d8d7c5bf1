"""People and money in the back office, and the parts that all its pages are built from."""

from importlib import import_module

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.contrib import admin
from django.contrib.auth.models import Group

from accounts.admin import approvals, audit, branding, cash, house, imports, mail, tiers, users, wallets

__all__ = ["approvals", "audit", "branding", "cash", "house", "imports", "mail", "tiers", "users", "wallets"]

# Rights follow from the role alone.
import_module("django.contrib.auth.admin")
admin.site.unregister(Group)
# These would show an authenticator's secret, and change a login with no audit.
import_module("allauth.account.admin")
import_module("allauth.mfa.admin")
admin.site.unregister([Authenticator, EmailAddress])
