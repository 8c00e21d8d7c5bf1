"""A player's sessions and bets, for the export of their data."""

from collections.abc import Iterator

from django.db.models import F

from accounts.identity import export
from accounts.models import User
from baccarat.models import Bet, Session


def sessions(player: User) -> Iterator[export.Row]:
    rows = Session.objects.filter(player=player)
    return export.in_pages(rows.values("id", "started_at", "ended_at", table_slug=F("table__slug")))


def bets(player: User) -> Iterator[export.Row]:
    """As first settled; the ledger's entries show what a correction changed. The player's index is by round."""
    theirs = Bet.objects.filter(player=player).order_by("round_id")
    rounds, reached = theirs.values_list("round_id", flat=True), 0
    while page := list(rounds.filter(round_id__gt=reached)[: export.ROWS_PER_READ]):
        rows = theirs.filter(round_id__gt=reached, round_id__lte=page[-1]).values(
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
        yield from export.with_amounts(rows, "stake", "returned")
        reached = page[-1]
