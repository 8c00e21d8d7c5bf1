"""A dealer signs on to a table. It tells the floor who is there, and dealing does not depend on it."""

from django.db.models import Q, QuerySet

from accounts import audit
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.sql import prepared
from accounts.models import User
from baccarat import tables
from baccarat.models import SignOn, Table
from baccarat.rounds import announcements
from baccarat.staffing import shifts

DEALS = "baccarat.deal_round"
SUPERVISES = "baccarat.change_signon"


def current() -> QuerySet[SignOn]:
    return SignOn.objects.filter(ended_at=None).select_related("dealer", "table")


def at(table: Table) -> SignOn | None:
    return current().filter(table=table).first()


@action
def sign_on(dealer: User, table: Table) -> SignOn:
    """This relieves whoever was at the table, and signs the dealer off any other. A repeat changes nothing."""
    rights.require(dealer, DEALS)
    tables.require_mode(table, Table.Mode.DEALER)
    moment = _enter()
    for earlier in current().filter(Q(table=table) | Q(dealer=dealer)):
        if (earlier.table, earlier.dealer) == (table, dealer):
            return earlier
        _end(moment, dealer, earlier, "Relieved" if earlier.table == table else f"Moved to {table}")
    shift = shifts.at(moment.now, moment.day).name
    spell = SignOn.objects.create(
        table=table, dealer=dealer, shift=shift, started_at=moment.now, gaming_day=moment.day
    )
    audit.event(moment, dealer, "dealer_signed_on", spell, after={"shift": shift}).save()
    announcements.announce(table.pk)
    return spell


@action
def sign_off(dealer: User, table: Table) -> None:
    """It does nothing if the dealer has been relieved meanwhile."""
    rights.require(dealer, DEALS)
    tables.require_mode(table, Table.Mode.DEALER)
    moment = _enter()
    if spell := current().filter(table=table, dealer=dealer).first():
        _end(moment, dealer, spell, "")


@action
def sign_off_for(manager: User, sign_on_id: int, reason: str) -> None:
    """For a dealer who left without signing off."""
    rights.require(manager, SUPERVISES)
    reason, moment = audit.require_reason(reason), _enter()
    spell = SignOn.objects.get(pk=sign_on_id)
    if refusal := why_not_end(spell):
        raise refusal
    _end(moment, manager, spell, reason)


def why_not_end(spell: SignOn) -> Refusal | None:
    if spell.ended_at:
        return Refusal(Code.WRONG_STATE, "{dealer} has already signed off.", dealer=spell.dealer)
    return None


def _enter() -> days.Moment:
    """One lock serves all tables, since a move touches two, and play should wait for neither."""
    prepared.rows("SELECT pg_advisory_xact_lock(hashtext('sign-ons'), 0)")
    return days.enter()


def _end(moment: days.Moment, user: User, spell: SignOn, reason: str) -> None:
    spell.ended_at, spell.ended_day, spell.ended_by = moment.now, moment.day, user
    spell.save(update_fields=["ended_at", "ended_day", "ended_by"])
    audit.event(moment, user, "dealer_signed_off", spell, reason).save()
    announcements.announce(spell.table_id)
