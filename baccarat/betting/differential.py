"""The differential: how far apart the stakes on Banker and on Player may be in one round.

Real and test money each have a gap of their own, so that neither can make room for the other.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from accounts.core.money import Amount
from accounts.core.refusals import Code, Refusal
from accounts.core.sql import prepared
from accounts.models import Wallet
from baccarat.engine.spots import SPOTS
from baccarat.models import Round

_GAPS = f"""
    SELECT wanted.id, is_test, gap FROM unnest({prepared.IDS}) wanted (id), LATERAL (
        SELECT is_test, sum(CASE spot WHEN 'banker' THEN stake ELSE -stake END)::bigint AS gap FROM baccarat_bet
        WHERE round_id = wanted.id AND spot IN ('banker', 'player') AND result = '' AND voided_day IS NULL
        GROUP BY is_test
    ) gaps
"""


class Gaps:
    """Banker's stakes less Player's, in rounds whose tables the caller has locked."""

    def __init__(self, rounds: Iterable[Round]) -> None:
        limited = [round.pk for round in rounds if round.table.differential is not None]
        rows = prepared.rows(_GAPS, [limited]) if limited else []
        self._gaps = Counter({(pk, is_test): gap for pk, is_test, gap in rows})

    def require_room(self, round: Round, wallet: Wallet, change: Mapping[str, int]) -> None:
        """`change` is by spot, and negative for stakes that are taken back."""
        limit, before = round.table.differential, self._gaps[round.pk, wallet.is_test]
        after = before + _shift(change)
        # Narrowing is always allowed, since staff may have lowered the limit below the gap that stands.
        if limit is not None and abs(after) > max(limit, abs(before)):
            heavier, lighter = ("banker", "player") if after > 0 else ("player", "banker")
            raise Refusal(
                Code.DIFFERENTIAL,
                "That would leave {gap} more on {heavier} than on {lighter}. The table allows a gap of {limit}.",
                field=heavier if change.get(heavier, 0) > 0 else lighter,
                gap=Amount(abs(after)),
                heavier=SPOTS[heavier].name,
                lighter=SPOTS[lighter].name,
                limit=Amount(limit),
            )

    def add(self, round: Round, wallet: Wallet, change: Mapping[str, int]) -> None:
        self._gaps[round.pk, wallet.is_test] += _shift(change)


def _shift(change: Mapping[str, int]) -> int:
    return change.get("banker", 0) - change.get("player", 0)
