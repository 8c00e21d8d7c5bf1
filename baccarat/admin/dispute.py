"""All that a round's page needs to settle a dispute, in the same few queries for any number of bets."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.utils.html import format_html

from accounts.admin.common.columns import Link, admin_url, time_text
from accounts.models import Entry, User
from baccarat.admin.columns import PLAYED, PLAYER, PayTable, both_hands
from baccarat.engine.cards import total
from baccarat.engine.coup import Side, Winner, hands
from baccarat.models import Bet, Round
from baccarat.models.corrections import bring_up_to_date
from baccarat.models.rounds import FACE_DOWN
from baccarat.play import correcting, dealer


class ShownHand(NamedTuple):
    side: str
    cards: list[str | None]
    total: int | None


class EntryRow(NamedTuple):
    link: str
    time: str
    amount: int
    before: int
    after: int


class BetRow(NamedTuple):
    bet: Bet
    player: str
    link: str
    outcome: str
    entries: list[EntryRow]


class Version(NamedTuple):
    name: str
    cards: str
    time: str
    who: str
    reason: str = ""


def outcome(bet: Bet) -> str:
    if bet.voided_day:
        return "Taken back" if bet.taken_back else "Void"
    return bet.result.replace("_", " ").capitalize() or "Open"


def context(user: User, round: Round) -> dict[str, Any]:
    sees_money = user.has_perms(["baccarat.view_bet", "accounts.view_entry"])
    rows = _bets(user, round) if sees_money else []
    asked = correcting.waiting(round.pk) if round.dealer_id else None
    standing = [row.bet for row in rows if not row.bet.voided_day]
    return {
        "hands": _hands(round),
        "verdict": verdict(round),
        "bets": rows,
        "staked": sum(bet.stake for bet in standing),
        "returned": sum(bet.returned for bet in standing),
        "house_win": sum(bet.stake - bet.returned for bet in standing),
        "pay_table": PayTable("rule_set.terms")(round) if sees_money else "",
        "waiting": dealer.waiting_void(round),
        "waiting_correction": asked and {"approval": asked.approval, "cards": both_hands(asked.cards)},
        "versions": _versions(round) if round.correction else [],
    }


def _versions(round: Round) -> list[Version]:
    corrections = list(round.corrections.select_related("requested_by", "approved_by").order_by("number"))
    entered = both_hands(corrections[0].previous_cards)
    return [
        Version("As entered", entered, PLAYED(round), f"Dealt by {round.dealer}"),
        *(
            Version(
                f"Correction {each.number}",
                both_hands(each.cards),
                time_text(each.corrected_at),
                f"Asked for by {each.requested_by}, approved by {each.approved_by}",
                each.reason,
            )
            for each in corrections
        ),
    ]


def _hands(round: Round) -> list[ShownHand]:
    held = hands(round.cards.split())
    shown = []
    for side in Side:
        faces = [None if card == FACE_DOWN else card for card in held[side]]
        shown.append(ShownHand(side, faces, total(held[side]) if faces and all(faces) else None))
    return shown


def verdict(round: Round) -> str:
    if not round.winner:
        return "No result yet" if round.in_play else "No result"
    result = "Tie" if round.winner == Winner.TIE else f"{round.winner.title()} wins"
    notes = {"natural": round.natural, "Player pair": round.player_pair, "Banker pair": round.banker_pair}
    return " · ".join([result, *(note for note, holds in notes.items() if holds)])


def _bets(user: User, round: Round) -> list[BetRow]:
    bets = list(round.bets.select_related("player").order_by("player__username_key", "pk"))
    bring_up_to_date([round], bets)
    to_player = PLAYER.seen_by(user)
    to_bet = Link("baccarat.bet", "pk", "bet", "spot_name")
    entries = defaultdict(list)
    for entry in Entry.objects.filter(bet_id__in=[bet.pk for bet in bets]).order_by("sequence"):
        time, after = time_text(entry.created_at), entry.balance_after
        entries[entry.bet_id].append(EntryRow(_link(entry), time, entry.amount, after - entry.amount, after))
    return [BetRow(bet, to_player(bet), to_bet(bet), outcome(bet), entries[bet.pk]) for bet in bets]


def _link(entry: Entry) -> str:
    url = admin_url("accounts.entry", "change", entry.pk)
    label = "Correction" if entry.correction_id else entry.get_kind_display()
    return format_html('<a class="record-link" href="{}">{}</a>', url, label)
