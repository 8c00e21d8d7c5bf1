"""Changes to a balance that did not come from the player's own bets, in words for an open table."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.core import money
from accounts.core.sql import prepared
from accounts.models import Entry, Wallet
from baccarat.models import Bet, Round

ENTRIES_SEARCHED = 1000
"""A page that has been away for longer is told only of the latest. The statement has them all."""

# By the kind of entry, and the sign of its amount.
_CASH: dict[tuple[str, int], str] = {
    (Entry.Kind.DEPOSIT, 1): gettext_noop("A deposit added {amount} to your balance."),
    (Entry.Kind.WITHDRAWAL, -1): gettext_noop("A withdrawal took {amount} from your balance."),
    (Entry.Kind.RELEASE, 1): gettext_noop(
        "A declined or cancelled withdrawal added {amount} to your balance."
    ),
    (Entry.Kind.ADJUSTMENT, 1): gettext_noop("An adjustment by the casino added {amount} to your balance."),
    (Entry.Kind.ADJUSTMENT, -1): gettext_noop("An adjustment by the casino took {amount} from your balance."),
}
_VOID = {
    1: gettext_noop("Round {round} at {table} was voided, which added {amount} to your balance."),
    -1: gettext_noop("Round {round} at {table} was voided, which took {amount} from your balance."),
    0: gettext_noop("Round {round} at {table} was voided, which left your balance as it was."),
}
_CORRECTED = {
    1: gettext_noop(
        "The cards of round {round} at {table} were corrected, which added {amount} to your balance."
    ),
    -1: gettext_noop(
        "The cards of round {round} at {table} were corrected, which took {amount} from your balance."
    ),
    0: gettext_noop(
        "The cards of round {round} at {table} were corrected, which left your balance as it was."
    ),
}
_VERSIONS = f"""
    SELECT id, concat_ws(
        ' ', last_sequence, blocked_reason <> '', break_kind, break_until, break_until > clock_timestamp(),
        tier_id, maximums, (SELECT (no_turbo, md5(tiers::text)) FROM accounts_house)
    )
    FROM unnest({prepared.IDS}) id LEFT JOIN accounts_wallet ON player_id = id
"""
_LATEST = f"""
    SELECT known.player_id, latest.sequence FROM unnest({prepared.IDS}, {prepared.IDS}) known (player_id, sequence),
    LATERAL (
        -- Joining '' to the kind keeps PostgreSQL from the index of every player's rare entries.
        SELECT sequence FROM accounts_entry
        WHERE wallet_id = known.player_id AND sequence > known.sequence
            AND (kind || '' NOT IN ('stake', 'payout') OR correction_id IS NOT NULL)
        ORDER BY sequence DESC LIMIT 1
    ) latest
"""


def versions(user_ids: Collection[int]) -> dict[int, str]:
    """For each user, a text that changes with their balance, block, break, tier or maximums, or the Turbo switch."""
    return dict(prepared.rows(_VERSIONS, [list(user_ids)]))


def wallets(player_ids: Collection[int]) -> dict[int, Wallet]:
    found = prepared.select(Wallet, f"WHERE player_id = ANY({prepared.IDS})", list(player_ids))
    return {wallet.pk: wallet for wallet in found}


def latest_after(sequences: Mapping[int, int]) -> dict[int, int]:
    """For the players who may have news after the entry given for them, the number of the latest such entry."""
    return dict(prepared.rows(_LATEST, [list(sequences), list(sequences.values())]))


def since(wallet: Wallet, sequence: int) -> list[str]:
    """One sentence for each cash movement, void and correction after that entry, oldest first."""
    if sequence >= wallet.last_sequence:
        return []
    entries = list(
        Entry.objects.filter(
            wallet=wallet,
            sequence__gt=max(sequence, wallet.last_sequence - ENTRIES_SEARCHED),
            sequence__lte=wallet.last_sequence,
        )
        .exclude(kind__in=[Entry.Kind.STAKE, Entry.Kind.PAYOUT], correction_id=None)
        .order_by("sequence")
    )
    bets = Bet.objects.select_related("round__table").in_bulk({e.bet_id for e in entries if e.bet_id})
    changes: dict[tuple[Entry | Round, int | None], int] = defaultdict(int)
    for entry in entries:
        if entry.bet_id is None:
            changes[entry, None] = entry.amount
        elif not (bet := bets[entry.bet_id]).taken_back:
            changes[bet.round, entry.correction_id] += entry.amount
    return [_sentence(cause, bool(correction), amount) for (cause, correction), amount in changes.items()]


def of_correction(round: Round, change: int) -> str:
    return _sentence(round, True, change)


def _sentence(cause: Entry | Round, is_correction: bool, change: int) -> str:
    sign, amount = (change > 0) - (change < 0), money.display(abs(change))
    if isinstance(cause, Entry):
        return _(_CASH[cause.kind, sign]).format(amount=amount)
    sentences = _CORRECTED if is_correction else _VOID
    return _(sentences[sign]).format(round=cause.pk, table=cause.table.local_name, amount=amount)
