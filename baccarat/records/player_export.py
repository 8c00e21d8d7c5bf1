"""A player's sessions and bets, for the export of their data."""

from collections.abc import Iterator

from django.db.models import F

from accounts.identity import export
from accounts.models import User
from baccarat.models import Bet, CorrectedBet, Session


def sessions(player: User) -> Iterator[export.Row]:
    rows = Session.objects.filter(player=player)
    return export.in_pages(rows.values("id", "started_at", "ended_at", table_slug=F("table__slug")))


def bets(player: User) -> Iterator[export.Row]:
    """As they stand after any correction. The player's index is by round."""
    theirs = Bet.objects.filter(player=player).order_by("round_id")
    rounds, reached = theirs.values_list("round_id", flat=True), 0
    while page := list(rounds.filter(round_id__gt=reached)[: export.ROWS_PER_READ]):
        some = theirs.filter(round_id__gt=reached, round_id__lte=page[-1])
        rows = some.values(
            "id",
            "round",
            "placed_at",
            "spot",
            "stake",
            "result",
            "returned",
            "voided_day",
            "taken_back",
            table_slug=F("round__table__slug"),
        )
        corrections = CorrectedBet.objects.filter(bet__in=some).order_by("correction_id")
        latest = {each.bet_id: each for each in corrections}
        standing = (_as_it_stands(row, latest.get(row["id"])) for row in rows)
        yield from export.with_amounts(standing, "stake", "returned", "first_returned")
        reached = page[-1]


def _as_it_stands(bet: export.Row, corrected: CorrectedBet | None) -> export.Row:
    if corrected is None:
        return {**bet, "corrected_day": None, "first_result": None, "first_returned": None}
    return {
        **bet,
        "result": corrected.result,
        "returned": corrected.returned,
        "corrected_day": corrected.gaming_day,
        "first_result": bet["result"],
        "first_returned": bet["returned"],
    }
