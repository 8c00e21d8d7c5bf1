"""What the casino assumes of allauth beyond its documented settings. An upgrade that renames a hook fails here."""

import inspect

import pytest
from django.test import Client

from accounts.identity.login import adapters, codes, emails, first_sign_in, forms, sessions, views
from accounts.models import CacheEntry
from tests.accounts.identity.login.support import NEW_PASSWORD, is_signed_in, join, reset_password, sign_in

OWN_FIELDS = ("clean_date_of_birth", "clean_accept_terms", "ask_for_terms", "record_acceptance")


def overrides():
    """Every method of these classes is a hook, except those for a field of our own."""
    for module in (adapters, codes, emails, first_sign_in, forms, sessions, views):
        for cls in vars(module).values():
            if inspect.isclass(cls) and cls.__module__ == module.__name__:
                for name, method in vars(cls).items():
                    if inspect.isfunction(method) and name not in OWN_FIELDS:
                        yield pytest.param(super(cls, cls), name, method, id=f"{cls.__name__}.{name}")


@pytest.mark.parametrize(("base", "name", "ours"), list(overrides()))
def test_each_override_still_has_a_hook_whose_arguments_it_takes(base, name, ours):
    theirs = inspect.signature(getattr(base, name)).parameters.values()
    required = [each for each in theirs if each.default is each.empty]
    positional = [each.name for each in required if each.kind is each.POSITIONAL_OR_KEYWORD]
    named = {each.name: None for each in required if each.kind is each.KEYWORD_ONLY}
    assert inspect.signature(ours).bind_partial(*positional, **named)


@pytest.mark.django_db
def test_allauth_counts_failed_logins_under_our_key_and_a_reset_clears_it(client, mailoutbox):
    join()
    CacheEntry.objects.all().delete()
    for name in ("Zoë", "ZOË", "zoe\u0308", "\uff3aoë", "zoË"):
        sign_in(client, name, "a guess")
    assert "Too many failed attempts" in sign_in(client, "Zoë").text
    reset_password(Client(), "zoe@example.com", mailoutbox)
    sign_in(client, "Zoë", NEW_PASSWORD)
    assert is_signed_in(client)
