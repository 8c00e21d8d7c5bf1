"""Time-outs and self-exclusion. Both start at once, and the database refuses to shorten either."""

from datetime import UTC, datetime, timedelta

from django.utils.translation import gettext as _

from accounts import audit, ledger
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import rights, times
from accounts.core.actions import action
from accounts.core.rates import allowances
from accounts.core.refusals import Code, Refusal
from accounts.models import User, Wallet
from accounts.models.ledger import BreakKind

PERMISSION = "accounts.change_wallet"
LONGEST = 36_525
FOR_EVER = datetime(2200, 1, 1, tzinfo=UTC)
DAYS = {BreakKind.TIME_OUT: range(1, 42 + 1), BreakKind.EXCLUSION: range(183, LONGEST + 1)}
REPEAT_WITHIN = timedelta(hours=12)
"""A break that adds less than this to the one that is on only repeats it."""
_AUDIT_ACTIONS = {BreakKind.TIME_OUT: "time_out_started", BreakKind.EXCLUSION: "exclusion_started"}


@action
def take(player: User, length_days: int) -> Wallet:
    rights.require_player(player)
    return _start(player, player.pk, length_days, "")


@action
def start_for(staff: User, player_id: int, length_days: int, reason: str) -> Wallet:
    """For a player who asks by letter or telephone."""
    rights.require(staff, PERMISSION)
    return _start(staff, player_id, length_days, audit.require_reason(reason))


@action
def pass_on(player_id: int, until: datetime, reason: str) -> Wallet:
    """A break that began in another system, under its rules on length. One that is on already may cover it."""
    wallet, moment = ledger.lock(player_id), days.enter()
    if until <= moment.now:
        raise Refusal(Code.INVALID, "The end of a break must be in the future.", field="until")
    # Other systems write "for ever" as the year 9999. A fixed day stands for it, so that a repeat changes nothing.
    until = min(until, FOR_EVER)
    if wallet.break_until is None or until > wallet.break_until:
        is_short = (until - moment.now) <= timedelta(days=DAYS[BreakKind.TIME_OUT][-1])
        _store(None, wallet, moment, BreakKind.TIME_OUT if is_short else BreakKind.EXCLUSION, until, reason)
    return wallet


def is_on(wallet: Wallet, moment: Moment) -> bool:
    return wallet.break_until is not None and moment.now < wallet.break_until


def describe(wallet: Wallet) -> str:
    if wallet.break_until is None:
        return ""
    kind, until = wallet.get_break_kind_display(), times.in_words(wallet.break_until)
    return _("{kind} until {until}").format(kind=kind, until=until)


def current(wallet: Wallet) -> str:
    """The player's present break in words, or nothing. It takes no lock, so use it only for display."""
    return describe(wallet) if wallet.break_until and days.now() < wallet.break_until else ""


def of_visitor(user: object) -> str:
    return current(user.wallet) if isinstance(user, User) and user.is_player else ""


def require_none(wallet: Wallet, moment: Moment) -> None:
    if is_on(wallet, moment):
        raise Refusal(
            Code.PLAYER_BLOCKED,
            "{kind} until {until}: this account takes no bets or deposits before then.",
            facts={"until": wallet.break_until},
            kind=BreakKind(wallet.break_kind).label,
            until=wallet.break_until,
        )


def kind_of(length_days: int) -> BreakKind:
    for kind, lengths in DAYS.items():
        if length_days in lengths:
            return kind
    detail = "A time-out lasts 1 to 42 days, and a self-exclusion from 183 days to 100 years."
    raise Refusal(Code.INVALID, detail, field="days")


def _start(actor: User, player_id: int, length_days: int, reason: str) -> Wallet:
    kind = kind_of(length_days)
    wallet, moment = ledger.lock(player_id), days.enter()
    until = moment.now + timedelta(days=length_days)
    if wallet.break_until and until < wallet.break_until:
        raise Refusal(
            Code.WRONG_STATE,
            "{kind} until {until}: a break cannot be shortened.",
            field="days",
            kind=BreakKind(wallet.break_kind).label,
            until=wallet.break_until,
        )
    if actor.is_player and wallet.break_until and until < wallet.break_until + REPEAT_WITHIN:
        allowances.spend(player_id, allowances.REPEATED_BREAKS)
    _store(actor, wallet, moment, kind, until, reason)
    return wallet


def _store(
    actor: User | None, wallet: Wallet, moment: Moment, kind: BreakKind, until: datetime, reason: str
) -> None:
    if is_on(wallet, moment) and wallet.break_kind == BreakKind.EXCLUSION:
        kind = BreakKind.EXCLUSION  # A few more days at its end must not turn it into a mere time-out.
    before = {"break": describe(wallet) if is_on(wallet, moment) else None}
    wallet.break_kind, wallet.break_until = kind, until
    wallet.save(update_fields=["break_kind", "break_until"])
    audit.event(
        moment, actor, _AUDIT_ACTIONS[kind], wallet, reason, before, {"break": describe(wallet)}
    ).save()
