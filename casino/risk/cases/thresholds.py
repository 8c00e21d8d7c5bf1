"""Changing when alerts are raised."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError

from accounts import audit
from accounts.core import money, rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.sql import prepared
from accounts.models import User
from casino.risk.models import Thresholds

READ = "risk.view_thresholds"
PERMISSION = "risk.change_thresholds"
FIELDS = [field for field in Thresholds._meta.fields if field.editable]


def values(thresholds: Thresholds) -> dict[str, int]:
    return {field.name: getattr(thresholds, field.name) for field in FIELDS}


def lock() -> Thresholds:
    """An advisory lock, because there is no row until the first change."""
    prepared.rows("SELECT pg_advisory_xact_lock(hashtext('alert thresholds'), 0)")
    return Thresholds.current()


@action
def change(user: User, wanted: Mapping[str, int], reason: str) -> None:
    rights.require(user, PERMISSION)
    reason, before = audit.require_reason(reason), values(lock())
    after = {name: wanted.get(name, value) for name, value in before.items()}
    if before == after:
        raise Refusal(Code.INVALID, "Those are the thresholds already in force.")
    thresholds = Thresholds(**after)
    try:
        thresholds.clean_fields()
    except ValidationError as error:
        raise Refusal(
            Code.INVALID, "That value is out of range.", field=next(iter(error.error_dict))
        ) from None
    thresholds.save()
    audit.record(user, "alert_thresholds_changed", thresholds, reason, _as_text(before), _as_text(after))


def _as_text(values: Mapping[str, int]) -> dict[str, object]:
    return {
        name: money.to_text(each) if name in Thresholds.AMOUNTS else each for name, each in values.items()
    }
