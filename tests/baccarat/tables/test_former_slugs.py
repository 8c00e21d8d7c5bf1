from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection

from accounts.core.refusals import Refusal
from baccarat import tables
from baccarat.models import FormerSlug, Table
from baccarat.records import access
from tests.support.admin import office, submit


def rename(cast, table, slug):
    table = Table.objects.get(pk=table.pk)
    table.slug = slug
    tables.configure(cast.manager, table, table.rule_set.terms)


def test_every_address_a_table_has_had_leads_to_it(cast, django_assert_num_queries):
    for slug in ("second", "third"):
        rename(cast, cast.main_floor, slug)
    assert [access.table(slug).slug for slug in ("main-floor", "second")] == ["third", "third"]
    assert office(cast.player).get("/tables/main-floor/own/").status_code == 200
    with django_assert_num_queries(1):
        access.table("third")
    with pytest.raises(Refusal, match="no such table"):
        access.table("fourth")


def test_only_its_own_table_may_take_an_old_address(cast):
    manager = office(cast.manager)
    rename(cast, cast.signature, "second")
    for page in ("add", f"{cast.super_six.pk}/change"):
        refused = submit(manager, f"/admin/baccarat/table/{page}/", name="Another", slug="signature")
        assert "was the address of Signature" in refused.context["form"].errors["slug"][0]
    rename(cast, cast.signature, "signature")
    assert access.table("signature") == access.table("second") == cast.signature


def test_renames_from_before_slugs_were_kept_are_recalled(cast):
    for table, slug in [
        (cast.signature, "shared"),
        (cast.signature, "a"),
        (cast.super_six, "shared"),
        (cast.super_six, "signature"),
    ]:
        rename(cast, table, slug)
        FormerSlug.objects.all().delete()
    migration = import_module("baccarat.migrations.0003_recall_former_slugs")
    migration.recall_earlier_slugs(apps, connection.schema_editor())
    assert dict(FormerSlug.objects.values_list("slug", "table")) == dict.fromkeys(
        ("shared", "super-six"), cast.super_six.pk
    )
