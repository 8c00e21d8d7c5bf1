from typing import Any

from django.db import migrations


def recall_earlier_slugs(apps: Any, schema_editor: Any) -> None:
    """The audit log has every rename. A slug that several tables had goes to the last of them."""
    Table, FormerSlug = apps.get_model("baccarat", "Table"), apps.get_model("baccarat", "FormerSlug")
    renames = apps.get_model("accounts", "AuditEvent").objects.filter(
        action="table_changed", before__has_key="slug"
    )
    last_holders = {event.before["slug"]: int(event.subject_id) for event in renames.order_by("pk")}
    in_use = set(Table.objects.values_list("slug", flat=True))
    FormerSlug.objects.bulk_create(
        FormerSlug(slug=slug, table_id=table_id)
        for slug, table_id in last_holders.items()
        if slug not in in_use
    )
    # A restore migrates in one transaction, where a check left pending would block later changes to these tables.
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial"), ("baccarat", "0002_former_slugs")]

    operations = [migrations.RunPython(recall_earlier_slugs, migrations.RunPython.noop)]
