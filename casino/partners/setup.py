"""Adding and changing partners. Where there is no administrator, the caller is the command line."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import connection

from accounts import audit
from accounts.calendar import days
from accounts.core import money, rights
from accounts.core.actions import action
from accounts.core.money import Amount
from accounts.core.refusals import Code, Refusal
from accounts.core.typed.text import require_line
from accounts.models import User
from casino.partners import addresses
from casino.partners.launches import sessions
from casino.partners.models import Partner
from casino.partners.models.partners import new_webhook_secret

ADD, CHANGE = "partners.add_partner", "partners.change_partner"
EDITABLE = ("origins", "webhook_url", "daily_cap", "is_active")
MAX_NAME_LENGTH = 60
MAX_ORIGINS = 20
SECRETS_OVERLAP = timedelta(hours=24)


def lock(partner_id: int) -> Partner:
    """Nothing that a partner or its players do waits for this lock."""
    return Partner.objects.select_for_update(no_key=True).get(pk=partner_id)


def lock_name(name: str) -> Partner | None:
    """The partner of this name, in any letter case. If there is none, nobody else can add it meanwhile."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('partners'), 0)")
    return Partner.objects.filter(name__iexact=_name(name)).first()


def stored(partner: Partner) -> dict[str, Any]:
    return {name: getattr(partner, name) for name in EDITABLE}


@action
def add(administrator: User | None, name: str, values: Mapping[str, Any], reason: str = "") -> Partner:
    authorise(administrator, ADD)
    if lock_name(name):
        raise Refusal(Code.INVALID, "That name is taken.", field="name")
    partner = Partner.objects.create(name=_name(name), **_cleaned(values))
    audit.record(administrator, "partner_added", partner, reason, after=_summary(partner))
    return partner


@action
def change(
    administrator: User | None, partner_id: int, values: Mapping[str, Any], reason: str = ""
) -> Partner:
    """Store any of the `EDITABLE` values. The others stay as they are."""
    authorise(administrator, CHANGE)
    partner = lock(partner_id)
    earlier, before = stored(partner), _summary(partner)
    for name, value in _cleaned(values).items():
        setattr(partner, name, value)
    if stored(partner) != earlier:
        partner.save(update_fields=EDITABLE)
        sessions.end_disallowed(partner)
        after = _summary(partner)
        if partner.webhook_url != earlier["webhook_url"] and after["webhook_url"] == before["webhook_url"]:
            after["webhook_query"] = "changed"
        audit.record(administrator, "partner_changed", partner, reason, before, after)
    return partner


@action
def show_secret(administrator: User, partner: Partner) -> str:
    authorise(administrator, CHANGE)
    audit.record(administrator, "partner_secret_shown", partner)
    return partner.webhook_secret


@action
def replace_secret(administrator: User, partner_id: int, reason: str, *, overlap: bool) -> Partner:
    """With `overlap`, the old secret also signs for a day, so that the partner can change over with no gap."""
    authorise(administrator, CHANGE)
    partner, reason = lock(partner_id), audit.require_reason(reason)
    partner.old_webhook_secret = partner.webhook_secret if overlap else ""
    partner.old_secret_until = days.now() + SECRETS_OVERLAP if overlap else None
    partner.webhook_secret = new_webhook_secret()
    partner.save(update_fields=["webhook_secret", "old_webhook_secret", "old_secret_until"])
    after = {"old_secret_until": partner.old_secret_until}
    audit.record(administrator, "partner_secret_replaced", partner, reason, after=after)
    return partner


def authorise(administrator: User | None, permission: str) -> None:
    if administrator:
        rights.require(administrator, permission)


def _name(typed: str) -> str:
    message = "Give a name of at most {most} characters, which starts with a letter or a digit."
    # Reports put what is no partner's in brackets.
    return require_line(typed if typed.strip()[:1].isalnum() else "", "name", MAX_NAME_LENGTH, message)


def _cleaned(values: Mapping[str, Any]) -> dict[str, Any]:
    cleaned = {name: values[name] for name in EDITABLE if name in values}
    if "origins" in cleaned:
        cleaned["origins"] = list(dict.fromkeys(map(addresses.origin, cleaned["origins"])))
        if len(cleaned["origins"]) > MAX_ORIGINS:
            raise Refusal(Code.INVALID, "List at most {most} sites.", field="origins", most=MAX_ORIGINS)
    if "webhook_url" in cleaned:
        cleaned["webhook_url"] = addresses.webhook(cleaned["webhook_url"])
    if not 0 <= (cleaned.get("daily_cap") or 0) <= money.MAX_AMOUNT:
        message = "The cap runs from zero to {most}."
        raise Refusal(Code.INVALID_AMOUNT, message, field="daily_cap", most=Amount(money.MAX_AMOUNT))
    return cleaned


def _summary(partner: Partner) -> dict[str, Any]:
    cap = partner.daily_cap
    return stored(partner) | {
        "webhook_url": addresses.without_query(partner.webhook_url),
        "daily_cap": None if cap is None else money.to_text(cap),
    }
