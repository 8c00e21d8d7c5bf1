"""How much of each limit a player has used, when it resets, and whether they have asked to loosen it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.models import Limit, PlayerDay, Wallet
from accounts.models.protection import SCOPES
from accounts.protection import playtime

COOLING_OFF = timedelta(hours=24)
# Otherwise a player could keep a loosening ready, and confirm it on impulse months later.
TIME_TO_CONFIRM = timedelta(days=7)


class Loosening(NamedTuple):
    to: int | None
    confirm_from: datetime
    lapses_at: datetime
    is_ready: bool


class LimitUsage(NamedTuple):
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


def measure(wallet: Wallet, moment: Moment) -> list[LimitUsage]:
    return measure_all([wallet], moment)[wallet.pk]


def measure_all(wallets: Sequence[Wallet], moment: Moment) -> dict[int, list[LimitUsage]]:
    """By wallet id, in two queries."""
    if not wallets:
        return {}
    stored: defaultdict[int, dict[str, Limit]] = defaultdict(dict)
    for limit in Limit.objects.filter(wallet__in=wallets):
        stored[limit.wallet_id][limit.name] = limit
    earliest = min(first for first, _ in _periods(moment.day).values())
    recent: defaultdict[int, list[PlayerDay]] = defaultdict(list)
    for row in PlayerDay.objects.filter(wallet__in=wallets, day__gte=earliest):
        recent[row.wallet_id].append(row)
    return {each.pk: _usage(each, moment, stored[each.pk], recent[each.pk]) for each in wallets}


def _usage(
    wallet: Wallet, moment: Moment, stored: dict[str, Limit], recent: list[PlayerDay]
) -> list[LimitUsage]:
    periods = _periods(moment.day)
    found = []
    for name, scope in SCOPES.items():
        limit = stored.get(name) or Limit(wallet=wallet, name=name)
        first, following = periods[scope.period]
        if scope.is_money:
            used = sum(_amount(row, scope.measure) for row in recent if row.day >= first)
        else:
            used = playtime.today(wallet, moment) // timedelta(minutes=1)
        found.append(LimitUsage(limit, used, days.start_of(following), loosening_of(limit, moment)))
    return found


def _amount(row: PlayerDay, what: str) -> int:
    """A stake in an open round has returned nothing yet, so it counts as lost."""
    return {"deposit": row.deposited, "wager": row.staked, "loss": row.staked - row.returned}[what]


def _periods(day: date) -> dict[str, tuple[date, date]]:
    """For this day, week and month: its first gaming day, and that of the next. Weeks start on Monday."""
    monday, first = day - timedelta(days=day.weekday()), day.replace(day=1)
    return {
        "daily": (day, day + days.ONE_DAY),
        "weekly": (monday, monday + timedelta(weeks=1)),
        "monthly": (first, (first + timedelta(days=31)).replace(day=1)),
    }


def loosening_of(limit: Limit, moment: Moment) -> Loosening | None:
    if limit.loosening_asked_at is None:
        return None
    confirm_from = limit.loosening_asked_at + COOLING_OFF
    asked = Loosening(
        limit.loosening_to, confirm_from, confirm_from + TIME_TO_CONFIRM, moment.now >= confirm_from
    )
    return asked if moment.now < asked.lapses_at else None
