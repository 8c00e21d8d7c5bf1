"""Words for ledger entries, made from each one's kind and cause.

An entry's `memo` is a sentence fixed when it was posted. The API and the CSV statement give it, but pages do not.
"""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from accounts.ledger import game
from accounts.models import CashMovement, Entry


def describe(entries: Sequence[Entry]) -> None:
    """Set each entry's `heading` and `description`, in at most two queries: one for bets and one for cash."""
    bets = game.registered().describe_bets({entry.bet_id for entry in entries if entry.bet_id})
    movements = CashMovement.objects.in_bulk({entry.cash_id for entry in entries if entry.cash_id})
    for entry in entries:
        entry.heading = entry.get_kind_display()
        if entry.cash_id:
            cash = movements[entry.cash_id]
            entry.description = cash.local_name
            if entry.kind == Entry.Kind.RELEASE and cash.was_cancelled:
                entry.heading = pgettext("ledger entry", "Withdrawal cancelled")
                entry.description = _("Withdrawal {number}, cancelled").format(number=cash.pk)
        elif entry.bet_id and entry.bet_id in bets:
            entry.description = _of_bet(entry, bets[entry.bet_id])
        else:  # Reconciliation reports a missing bet, and staff then need to read this entry.
            entry.description = _("Bet {number}").format(number=entry.bet_id)


def _of_bet(entry: Entry, bet: game.BetDescription) -> str:
    if entry.correction_id:
        return _("{bet}: cards corrected").format(bet=bet.name)
    if entry.kind != Entry.Kind.REVERSAL:
        return bet.name
    return (_("{bet}: taken back") if bet.taken_back else _("{bet}: void")).format(bet=bet.name)
