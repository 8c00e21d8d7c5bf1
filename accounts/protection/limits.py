"""Limits on deposits, wagers, losses and time: setting them, and refusing what would pass them."""

from collections.abc import Mapping
from datetime import date, datetime, timedelta
from typing import NamedTuple

from accounts import audit, ledger
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import money, rights, times
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.models import Limit, PlayerDay, User, Wallet
from accounts.models.protection import MAX_MINUTES, SCOPES, Scope
from accounts.protection import playtime

PERMISSION = "accounts.change_wallet"
COOLING_OFF = timedelta(hours=24)
# Otherwise a player could keep a loosening ready, and confirm it on impulse months later.
TIME_TO_CONFIRM = timedelta(days=7)


class Loosening(NamedTuple):
    to: int | None
    confirm_from: datetime
    lapses_at: datetime
    is_ready: bool


class Standing(NamedTuple):
    limit: Limit
    used: int
    """In this period. A loss is negative while the player is ahead."""
    resets_at: datetime
    loosening: Loosening | None

    @property
    def spent(self) -> int:
        return max(self.used, 0)

    @property
    def left(self) -> int | None:
        allowed = self.limit.in_force
        return None if allowed is None else max(allowed - self.used, 0)

    @property
    def percent_used(self) -> int:
        allowed = self.limit.in_force
        return 100 if self.left == 0 else 100 * self.spent // allowed if allowed else 0


def scope_of(name: str) -> Scope:
    if name not in SCOPES:
        raise Refusal(Code.INVALID, f"A limit is one of: {', '.join(SCOPES)}.", field=name[:40])
    return SCOPES[name]


def in_minutes(count: int) -> str:
    return f"{count} minute{'s' * (count != 1)}"


def show(scope: Scope, value: int | None) -> str:
    if value is None:
        return "no limit"
    return money.display(value) if scope.is_money else in_minutes(value)


@action
def choose(player: User, wanted: Mapping[str, int | None]) -> list[Standing]:
    """Tighten limits at once, or ask to loosen them. None means no limit; one not named stays as it is."""
    rights.require_player(player)
    wallet, moment = ledger.lock(player.pk), days.enter()
    for name, value in wanted.items():
        limit = _limit_for(wallet, name, value)
        before, asked = _summary(limit, moment), _loosening(limit, moment)
        if limit.own is None or (value is not None and value <= limit.own):
            what = "limit_loosening_cancelled" if value == limit.own else "limit_tightened"
            limit.own, limit.loosening_to, limit.loosening_asked_at = value, None, None
            _store(limit, before, what, player, moment)
        elif asked is None or asked.to != value:
            limit.loosening_to, limit.loosening_asked_at = value, moment.now
            _store(limit, before, "limit_loosening_asked", player, moment)
    return _standings(wallet, moment)


@action
def confirm(player: User, name: str) -> list[Standing]:
    """Put a loosening into force, once its wait is over."""
    rights.require_player(player)
    wallet, moment = ledger.lock(player.pk), days.enter()
    limit = _limit_for(wallet, name, None)
    asked, before = _loosening(limit, moment), _summary(limit, moment)
    if asked is None:
        raise Refusal(Code.WRONG_STATE, f"No change to your {limit} is waiting.", field=name)
    if not asked.is_ready:
        detail = f"You can confirm this change to your {limit} from {times.in_words(asked.confirm_from)}."
        raise Refusal(Code.COOLING_OFF, detail, field=name, facts={"confirm_from": asked.confirm_from})
    limit.own, limit.loosening_to, limit.loosening_asked_at = asked.to, None, None
    _store(limit, before, "limit_loosened", player, moment)
    return _standings(wallet, moment)


@action
def cancel(player: User, name: str) -> list[Standing]:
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
def standings(player_id: int) -> list[Standing]:
    """Every kind of limit, set or not, with how much of it is used."""
    return _standings(Wallet.objects.get(pk=player_id), days.enter())


def require_room(wallet: Wallet, moment: Moment, adding: Mapping[str, int]) -> None:
    """Refuse what would pass a limit. `adding` is by measure, and the caller holds the wallet's lock."""
    if not wallet.has_limits:
        return
    passed = [
        standing
        for standing in _standings(wallet, moment)
        if standing.left is not None and adding.get(standing.limit.scope.measure, 0) > standing.left
    ]
    if (
        passed
    ):  # Name the one that lasts longest, and of those the tightest, so as to promise no room too soon.
        raise _refusal(max(passed, key=lambda standing: (standing.resets_at, -(standing.left or 0))))


def _refusal(standing: Standing) -> Refusal:
    limit = standing.limit
    named = f"{limit} of {show(limit.scope, limit.in_force)}"
    if standing.left:
        what = f"That would pass the {named}: {show(limit.scope, standing.left)} is left."
    else:
        what = f"The {named} has been reached."
    return Refusal(
        Code.LIMIT_REACHED,
        f"{what} It resets at {times.in_words(standing.resets_at)}.",
        facts={"limit": limit.name, "resets_at": standing.resets_at},
    )


def _standings(wallet: Wallet, moment: Moment) -> list[Standing]:
    stored = {limit.name: limit for limit in Limit.objects.filter(wallet=wallet)}
    periods = _periods(moment.day)
    recent = list(
        PlayerDay.objects.filter(wallet=wallet, day__gte=min(first for first, _ in periods.values()))
    )
    found = []
    for name, scope in SCOPES.items():
        limit = stored.get(name) or Limit(wallet=wallet, name=name)
        first, following = periods[scope.period]
        if scope.is_money:
            used = sum(_amount(row, scope.measure) for row in recent if row.day >= first)
        else:
            used = playtime.today(wallet, moment) // timedelta(minutes=1)
        found.append(Standing(limit, used, days.start_of(following), _loosening(limit, moment)))
    return found


def _amount(row: PlayerDay, measure: str) -> int:
    """A stake in an open round has returned nothing yet, so it counts as lost."""
    return {"deposit": row.deposited, "wager": row.staked, "loss": row.staked - row.returned}[measure]


def _periods(day: date) -> dict[str, tuple[date, date]]:
    """The first gaming day of each period that holds this one, and of the next. Weeks start on Monday."""
    monday, first = day - timedelta(days=day.weekday()), day.replace(day=1)
    return {
        "daily": (day, day + days.ONE_DAY),
        "weekly": (monday, monday + timedelta(weeks=1)),
        "monthly": (first, (first + timedelta(days=31)).replace(day=1)),
    }


def _loosening(limit: Limit, moment: Moment) -> Loosening | None:
    if limit.loosening_asked_at is None:
        return None
    confirm_from = limit.loosening_asked_at + COOLING_OFF
    asked = Loosening(
        limit.loosening_to, confirm_from, confirm_from + TIME_TO_CONFIRM, moment.now >= confirm_from
    )
    return asked if moment.now < asked.lapses_at else None


def _limit_for(wallet: Wallet, name: str, value: int | None) -> Limit:
    scope = scope_of(name)
    most = money.MAX_AMOUNT if scope.is_money else MAX_MINUTES
    if value is not None and not 0 <= value <= most:
        code = Code.INVALID_AMOUNT if scope.is_money else Code.INVALID
        raise Refusal(code, f"The {scope.label} runs from zero to {show(scope, most)}.", field=name)
    return wallet.limits.filter(name=name).first() or Limit(wallet=wallet, name=name)


def _summary(limit: Limit, moment: Moment) -> dict[str, str | None]:
    asked = _loosening(limit, moment)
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
        audit.event(moment, actor, what, limit.wallet, reason, before, after).save()
