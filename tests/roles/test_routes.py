"""Every role against every route, as `who_may` lists them."""

import re
import uuid
from copy import deepcopy
from urllib.parse import urlsplit

import pytest
from django.apps import apps
from django.contrib import admin
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from accounts.models import Role, User
from casino.partners.models import Partner
from tests.roles import scene
from tests.roles.who_may import ANYONE, API, DOORS, PARTNER, STAFF, post
from tests.support.admin import form_values, office
from tests.support.api import Api
from tests.support.partners import PartnerApi
from tests.support.sql import run

SIGN_IN_PAGES = ("/accounts/login/", "/admin/login/")
EDIT_FORM = re.compile(
    r"/admin/.*/(thresholds|shifts|take|assign|decide|switches|admission|maximums|details|logo|terms"
    r"|limits|unblock|resume|verification|tier|tags|(user|partner)/\d+/change)/"
)
AUDIT_LOG = "accounts_auditevent"
OWN_OPTIONS = re.compile(r"preferences/|language/|multi/tables/|tables/[^/]+/favourite/")
TABLES = sorted(
    {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    - {"django_session", "accounts_apitoken", "accounts_cacheentry", "accounts_operation"}
)
# A function keeps its plan, which psycopg's prepared statements lose at every rollback.
ROW_VERSIONS = f"""
    CREATE OR REPLACE FUNCTION pg_temp.row_versions() RETURNS text[] LANGUAGE plpgsql AS $$ BEGIN
        RETURN ARRAY[{", ".join(f"ARRAY(SELECT ctid FROM {table})::text" for table in TABLES)}];
    END $$
"""


@pytest.fixture
def names(cast, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return scene.build(cast)


class Visitor:
    """Sends a request, sees which tables it changed, and undoes it."""

    def __init__(self, user, names):
        self._names = names
        if isinstance(user, Partner):
            self._browser, self._api = Client(), PartnerApi(user).client
            self._api.get("/api/v1/partner/")  # A token's first use is noted, which is a change.
        else:
            self._browser, self._api = (office(user), Api(user).client) if user else (Client(), Client())
        self._cookies = deepcopy(self._browser.cookies)
        run(ROW_VERSIONS)
        self._before = _contents()

    def knock(self, door):
        path = "/" + door.path.format(**self._names)
        body = {
            name: each.format(**self._names) if isinstance(each, str) else each
            for name, each in door.body.items()
        }
        self._browser.cookies, key = deepcopy(self._cookies), uuid.uuid4().hex
        client = self._api if path.startswith("/api/") else self._browser
        with transaction.atomic():
            if door.method == "GET":
                response = client.get(path)
            elif client is self._api:
                send = getattr(client, door.method.lower())
                response = send(path, body, "application/json", headers={"Idempotency-Key": key})
            else:
                response = client.post(path, {"key": key} | self._opened_as(path) | body)
            response.getvalue()
            changed = {table for table, rows in _contents().items() if rows != self._before[table]}
            transaction.set_rollback(True)
        return response, changed

    def _opened_as(self, path):
        """An edit form is refused without the marks that its page carries."""
        if EDIT_FORM.fullmatch(path) and (page := self._browser.get(path)).status_code == 200:
            return {"opened_as": form_values(page).get("opened_as", "")}
        return {}


def _contents():
    """Each table's row versions, which any write changes. Logins, the cache and idempotency keys are left out."""
    return dict(zip(TABLES, run("SELECT pg_temp.row_versions()")[0][0], strict=True))


def _is_refusal(response):
    location = urlsplit(response.get("Location", ""))
    return response.status_code in (401, 403, 404) or (
        location.path in SIGN_IN_PAGES and "next=" in location.query
    )


def _fault(role, door, response, changed):
    if role not in door.who:
        if changed:
            return f"is not allowed, but changed {changed}"
        is_leaving = door.path.endswith("logout/")
        return None if _is_refusal(response) or is_leaving else f"was not refused: {response.status_code}"
    if _is_refusal(response) or response.status_code >= 400:
        return f"was refused: {response.status_code}"
    if door.stores and not changed:
        return "changed nothing"
    # The log records an auditor's downloads, and their display options are their own.
    if role == "auditor" and changed - {AUDIT_LOG} and not OWN_OPTIONS.fullmatch(door.path):
        return f"let an auditor change {changed}"
    return None


@pytest.mark.parametrize("role", sorted(ANYONE | PARTNER))
def test_a_role_opens_its_doors_and_no_others(cast, names, role):
    visitor = Visitor(getattr(cast, role, None), names)
    faults = [
        f"{door.method} /{door.path} {fault}"
        for door in (API if role in PARTNER else DOORS)
        if (fault := _fault(role, door, *visitor.knock(door)))
    ]
    assert not faults, "\n".join(faults)


def _routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        if isinstance(pattern, URLResolver):
            yield from _routes(pattern.url_patterns, route)
        else:
            yield route, pattern


def test_every_route_method_and_role_is_in_the_table():
    listed = {
        (resolve("/" + re.sub(r"\{\w+\}", "1", urlsplit(door.path).path)).route, door.method)
        for door in DOORS
    }
    missing = []
    for route, pattern in _routes(get_resolver().url_patterns):
        if "model_admin" in pattern.default_args:  # A FormAction.
            missing += [f"{method} {route}" for method in ("GET", "POST") if (route, method) not in listed]
        elif api_view := getattr(pattern.callback, "cls", None):
            methods = {name.upper() for name in api_view.http_method_names if hasattr(api_view, name)}
            missing += [
                f"{method} {route}"
                for method in methods - {"OPTIONS", "HEAD"}
                if (route, method) not in listed
            ]
        elif not {(route, "GET"), (route, "POST")} & listed:
            missing.append(route)
    assert not missing, "Add to tests/roles/who_may.py:\n" + "\n".join(missing)
    assert {*Role.values, "anonymous"} == ANYONE


def test_no_list_has_a_bulk_action(cast, rf):
    """It would share the list's address, and so escape the table."""
    request = rf.get("/admin/")
    request.user = cast.admin
    assert [model for model, page in admin.site._registry.items() if page.get_actions(request)] == []


@pytest.mark.parametrize("role", sorted(STAFF))
def test_nobody_changes_their_own_rights(cast, role):
    user = getattr(cast, role)
    visitor = Visitor(user, {})
    other_role = "manager" if role == "admin" else "admin"
    own_page = post(f"admin/accounts/user/{user.pk}/change/", set(), role=other_role, is_active="on")
    assert not visitor.knock(own_page)[1]

    office(user).post("/preferences/", {"role": other_role, "is_superuser": "on"})
    assert User.objects.get(pk=user.pk).role == role
