"""What voids and corrections share, since both move money on a round that is over."""

from collections import Counter
from collections.abc import Iterable, Mapping

from accounts import cashier
from accounts.calendar.days import Moment
from accounts.core.refusals import Code, Refusal
from accounts.core.sql.batch import Batch
from accounts.models import Entry, User, Wallet
from baccarat.models import Bet, Session, Table

WALLET_SECONDS = 1.0
"""How long a change to a past round waits for a wallet, since the table's next round waits for that change."""

Gains = Mapping[Bet, int]
"""What each bet's player gains by the change. A loss is negative."""


def standing_entries(bets: Iterable[Bet]) -> list[Entry]:
    """The bets' stakes and pay-outs that have not been reversed, with the stakes first."""
    entries = list(Entry.objects.filter(bet_id__in=[bet.pk for bet in bets]).order_by("amount", "pk"))
    undone = {entry.reverses_id for entry in entries}
    return [entry for entry in entries if not entry.reverses_id and entry.pk not in undone]


def add_to_sessions(batch: Batch, gains: Gains) -> None:
    sessions = Session.objects.in_bulk({bet.session_id for bet in gains if bet.session_id})
    for bet, gained in gains.items():
        if session := sessions.get(bet.session_id):
            batch.change(session, net=session.net + gained)


def redraw_boards(batch: Batch, table: Table) -> None:
    """Every process then builds the table's boards afresh, and every open page asks for its player's bets."""
    batch.change(table, voids=table.voids + 1)


def clock_is_behind() -> Refusal:
    """A change dated before the one that it replaces would make both days' reports wrong."""
    return Refusal(Code.WRONG_STATE, "The server's clock is behind this round's gaming day. Try again later.")


def keep_test_money_apart(
    gains: Gains, wallets: Mapping[int, Wallet], moment: Moment, staff: User, approver: User, reference: str
) -> None:
    """Write off any test money that the change moved in a real wallet.

    If it moved real money in a test wallet, refuse the change, because real money is never written off.
    """
    crossing: Counter[int] = Counter()
    for bet, gained in gains.items():
        if bet.is_test != wallets[bet.player_id].is_test:
            crossing[bet.player_id] += gained
    for player_id, gained in crossing.items():
        wallet = wallets[player_id]
        if gained and wallet.is_test:
            raise Refusal(
                Code.WRONG_STATE,
                "{player} bet real money on this round and is now a test player. "
                "Make them a real player again first, since real and test money never mix.",
                player=wallet,
            )
        if gained:
            cashier.write_off_test_money(staff, approver, wallet, moment, -gained, reference)
