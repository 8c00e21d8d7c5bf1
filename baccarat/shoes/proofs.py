"""The proof of an ended shoe, and finding the shoes that someone may want to check."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q

from accounts.core import paging
from accounts.core.refusals import Code, Refusal
from accounts.models import User
from baccarat import shoes
from baccarat.engine.proof import FORMAT, VERSION, Proof, ProofRound
from baccarat.models import Bet, Round, Shoe, Table

BETS_PER_READ = 250
_LONGEST_ACTION = timedelta(minutes=1)
"""A row gets its id a moment after its time, so the order of ids and the order of times can differ by this much."""


def of(shoe: Shoe) -> Proof:
    """Built from the stored rounds. A proof that was worked out from the seed would prove nothing."""
    if shoe.is_physical:
        raise Refusal(Code.WRONG_MODE, "A shoe of real cards is shuffled by hand, so it has no proof.")
    seed = shoes.published_seed(shoe)
    if seed is None:
        raise Refusal(Code.WRONG_STATE, "This shoe is still in play. Its proof is ready once it has ended.")
    dealt = Round.objects.filter(shoe=shoe, position__isnull=False).order_by("position")
    return Proof(
        format=FORMAT,
        version=VERSION,
        shoe=shoe.pk,
        decks=shoe.decks,
        reshuffle=shoe.reshuffle,
        cut_card=shoe.cut_card,
        commitment=shoe.commitment,
        seed=seed,
        client_seed=shoe.client_seed,
        burn_card=shoe.burn_card or None,
        cards_used=shoe.position,
        rounds_dealt=shoe.rounds_dealt,
        rounds=[_entry(row) for row in dealt.values("id", "number", "status", "position", "cards", "winner")],
    )


def _entry(row: Any) -> ProofRound:
    return ProofRound(
        id=row["id"],
        number=row["number"],
        status=row["status"],
        position=row["position"],
        cards=row["cards"].split(),
        winner=row["winner"] or None,
    )


def shoes_of(player: User, query: Mapping[str, Any], size: int) -> paging.Page:
    """A page of the shoes that the player bet on or gave a client seed.

    Seeded shoes are listed even if they dealt nothing, so that the house cannot quietly drop one.
    """
    played, reached = _played_back_to(player, query, size)
    seeded = Shoe.objects.filter(player=player, pk__gte=reached).exclude(client_seed="")
    found = Shoe.objects.filter(pk__in=[*played, *seeded.values_list("pk", flat=True)])
    return paging.page(found.select_related("table"), "id", query, size)


def _played_back_to(player: User, query: Mapping[str, Any], size: int) -> tuple[list[int], int]:
    """Read the player's bets, newest first, until their shoes fill the page.

    Returns the shoes' ids, and the lowest id down to which that list is complete.
    """
    edge = paging.position(query, "after" if query.get("after") else "before")
    newest_first = Bet.objects.filter(player=player).order_by("-round_id").values_list("round_id", flat=True)
    started: dict[int, datetime] = {}
    unread = newest_first
    while ids := list(unread[:BETS_PER_READ]):
        rounds = Round.objects.filter(pk__in=set(ids)).values_list("shoe", "shoe__started_at", "opened_at")
        started |= {shoe: started_at for shoe, started_at, _ in rounds}
        past_page = sorted((shoe for shoe in started if edge is None or shoe < edge), reverse=True)[size:]
        # No round is older than its shoe, so the unread bets are all on earlier shoes than this one.
        if past_page and min(opened_at for *_, opened_at in rounds) < started[past_page[0]] - _LONGEST_ACTION:
            return list(started), past_page[0]
        unread = newest_first.filter(round_id__lt=ids[-1])
    return list(started), 0


def rounds_played(player: User, shoe: Shoe) -> list[int]:
    bets = Bet.objects.filter(player=player, round__shoe=shoe, taken_back=False)
    return list(bets.values_list("round", flat=True).distinct())


def previous_shoe(user: User, table: Table, before: int) -> Shoe | None:
    """The player's last shoe at the table with an id below `before`. Staff get the table's last shoe."""
    earlier = Shoe.objects.filter(pk__lt=before)
    if user.has_perm("baccarat.view_shoe"):
        return (
            None if table.is_private else paging.newest_with(earlier.filter(player=None), table_id=table.pk)
        )
    if table.is_private:
        had = earlier.filter(Q(rounds_dealt__gt=0) | ~Q(client_seed=""), table=table)
        return paging.newest_with(had, player_id=user.pk)
    bets = Bet.objects.filter(player=user, round__table=table, round__shoe__lt=before)
    last = bets.select_related("round__shoe").order_by("round_id").last()
    return last.round.shoe if last else None
