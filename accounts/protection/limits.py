"""Setting a player's deposit, wager, loss and time limits. `enforcement.py` refuses what would pass them."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts import audit, ledger
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import money, rights
from accounts.core.actions import action
from accounts.core.rates import allowances
from accounts.core.refusals import Code, Refusal
from accounts.models import Limit, User, Wallet
from accounts.models.protection import MAX_MINUTES, SCOPES, Scope
from accounts.protection import usage
from accounts.protection.usage import LimitUsage

PERMISSION = "accounts.change_wallet"


def scope_of(name: str) -> Scope:
    if name not in SCOPES:
        raise Refusal(Code.INVALID, "A limit is one of: {names}.", field=name[:40], names=", ".join(SCOPES))
    return SCOPES[name]


def in_minutes(count: int) -> str:
    return ngettext("{count} minute", "{count} minutes", count).format(count=count)


def show(scope: Scope, value: int | None) -> str:
    if value is None:
        return _("no limit")
    return money.display(value) if scope.is_money else in_minutes(value)


@dataclass(frozen=True)
class Quantity:
    """An amount or a number of minutes among a refusal's values."""

    scope: Scope
    value: int | None

    def __str__(self) -> str:
        return show(self.scope, self.value)


@action
def choose(player: User, wanted: Mapping[str, int | None], reason: str = "") -> list[LimitUsage]:
    """Tighten limits at once, or ask to loosen them. None means no limit; one not named stays as it is."""
    rights.require_player(player)
    wallet, moment = ledger.lock(player.pk), days.enter()
    for name, value in wanted.items():
        limit = _limit_for(wallet, name, value)
        before, asked = _summary(limit, moment), usage.loosening_of(limit, moment)
        if limit.own is None or (value is not None and value <= limit.own):
            what = "limit_loosening_cancelled" if value == limit.own else "limit_tightened"
            limit.own, limit.loosening_to, limit.loosening_asked_at = value, None, None
            _store(limit, before, what, player, moment, reason)
        elif asked is None or asked.to != value:
            allowances.spend(player.pk, allowances.LOOSENINGS)
            limit.loosening_to, limit.loosening_asked_at = value, moment.now
            _store(limit, before, "limit_loosening_asked", player, moment, reason)
    return usage.measure(wallet, moment)


@action
def confirm(player: User, name: str, reason: str = "") -> list[LimitUsage]:
    """Put a loosening into force, once its wait is over."""
    rights.require_player(player)
    wallet, moment = ledger.lock(player.pk), days.enter()
    limit = _limit_for(wallet, name, None)
    asked, before = usage.loosening_of(limit, moment), _summary(limit, moment)
    if asked is None:
        raise Refusal(Code.WRONG_STATE, "No change to your {limit} is waiting.", field=name, limit=limit)
    if not asked.is_ready:
        detail, when = "You can confirm this change to your {limit} from {when}.", asked.confirm_from
        raise Refusal(
            Code.COOLING_OFF, detail, field=name, facts={"confirm_from": when}, limit=limit, when=when
        )
    limit.own, limit.loosening_to, limit.loosening_asked_at = asked.to, None, None
    _store(limit, before, "limit_loosened", player, moment, reason)
    return usage.measure(wallet, moment)


@action
def cancel(player: User, name: str) -> list[LimitUsage]:
    """Drop a loosening, if one is waiting."""
    rights.require_player(player)
    return choose(player, {name: _limit_for(ledger.lock(player.pk), name, None).own})


@action
def impose(staff: User, player_id: int, wanted: Mapping[str, int | None], reason: str) -> None:
    """Set or lift the casino's own limits on a player. The player's stay as they are."""
    rights.require(staff, PERMISSION)
    reason = audit.require_reason(reason)
    wallet, moment = ledger.lock(player_id), days.enter()
    for name, value in wanted.items():
        limit = _limit_for(wallet, name, value)
        before = _summary(limit, moment)
        limit.imposed = value
        _store(limit, before, "limit_lifted" if value is None else "limit_imposed", staff, moment, reason)


@action
def usage_of(player_id: int) -> list[LimitUsage]:
    """Every kind of limit, set or not, with how much of it is used."""
    return usage.measure(Wallet.objects.get(pk=player_id), days.enter())


# Released names.
standings = usage_of
COOLING_OFF = usage.COOLING_OFF


def _limit_for(wallet: Wallet, name: str, value: int | None) -> Limit:
    scope = scope_of(name)
    limit = wallet.limits.filter(name=name).first() or Limit(wallet=wallet, name=name)
    most = money.MAX_AMOUNT if scope.is_money else MAX_MINUTES
    if value is not None and not 0 <= value <= most:
        code = Code.INVALID_AMOUNT if scope.is_money else Code.INVALID
        detail = "The {limit} runs from zero to {most}."
        raise Refusal(code, detail, field=name, limit=limit, most=Quantity(scope, most))
    return limit


def _summary(limit: Limit, moment: Moment) -> dict[str, str | None]:
    asked = usage.loosening_of(limit, moment)
    return {
        limit.name: show(limit.scope, limit.own),
        f"{limit.name}_imposed": show(limit.scope, limit.imposed),
        f"{limit.name}_pending": show(limit.scope, asked.to) if asked else "nothing",
    }


def _store(
    limit: Limit, before: audit.Values, what: str, actor: User, moment: Moment, reason: str = ""
) -> None:
    after = _summary(limit, moment)
    if after != before:
        limit.save()
        Wallet.objects.filter(pk=limit.wallet_id, has_limits=False).update(has_limits=True)
        event = audit.event(moment, actor, what, limit.wallet, reason, before, after)
        if what == "limit_tightened":  # It is never refused, and can be done a cent at a time.
            audit.record_sparingly(event, actor.pk, allowances.LOGGED_TIGHTENINGS)
        else:
            event.save()
