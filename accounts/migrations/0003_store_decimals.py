"""Store the number of decimals that existing books were kept with. Until now it came from Babel at run time."""

import re
from typing import Any

from django.db import migrations, models

# What Babel 2.19, the pinned version, gave. Every other code, known or not, had two decimals.
BABEL = {
    0: """ADP AFN ALL BIF BYR CLP COP DJF ESP GNF HUF IDR IQD IRR ISK ITL JPY KMF KPW KRW LAK LBP LUF MGA MGF
        MMK MRO PYG RWF SLL SOS STD SYP TMM TRL UGX UYI VND VUV XAF XOF XPF YER ZMK ZWD""",
    3: "BHD JOD KWD LYD OMR TND",
    4: "CLF UYW",
}
# An audit event wrote these as plain decimals, with every decimal of the currency.
PLAIN = re.compile(r"amount|balance|stake|returned|stakes_returned|differential|\w+_threshold|\w+_limits")
# A player's limits were written as on a page, such as $1,000.00.
SHOWN = re.compile(r"(daily|weekly|monthly)_(deposit|wager|loss)(_imposed|_pending)?")


def decimals_written(AuditEvent: Any) -> int | None:
    """The earliest amount decides, since a later Babel may have misread the books already."""
    for after in AuditEvent.objects.order_by("pk").values_list("after", flat=True).iterator():
        for name, value in after.items():
            is_amount = isinstance(value, str) and (PLAIN.fullmatch(name) or SHOWN.fullmatch(name))
            if is_amount and (end := re.search(r"[0-9](?:\.([0-9]+))?$", value)):
                return len(end[1] or "")
    return None


def store_decimals(apps: Any, schema_editor: Any) -> None:
    House = apps.get_model("accounts", "House")
    for house in House.objects.all():
        decimals = decimals_written(apps.get_model("accounts", "AuditEvent"))
        if decimals is None:
            decimals = next((places for places, codes in BABEL.items() if house.currency in codes.split()), 2)
        House.objects.update(decimals=decimals)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_harden_triggers")]

    operations = [
        migrations.AddField(
            model_name="house",
            name="decimals",
            field=models.PositiveSmallIntegerField(db_default=2, editable=False),
        ),
        migrations.RunPython(store_decimals, migrations.RunPython.noop),
    ]
