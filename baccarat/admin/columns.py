"""Cards, pay tables and links, as the back office shows them."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Model
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from accounts.admin.common.columns import Column, Link, Time
from accounts.core import money
from baccarat.engine import commentary
from baccarat.engine.cards import total
from baccarat.engine.coup import deal
from baccarat.engine.odds import percent
from baccarat.engine.spots import SPOTS
from baccarat.models import Table
from baccarat.models.rounds import FACE_DOWN
from baccarat.tables import paytable
from baccarat.templatetags.cards import face
from baccarat.terms import Terms

TABLE = Link("baccarat.table", "table_id", "table", "table")
PLAYER = Link("accounts.wallet", "player_id", "player", "player")
SESSION = Link("baccarat.session", "session_id", "session")
PLAYED = Time("settled_at", "played")


def _faces(cards: Iterable[str]) -> str:
    faces = (("down", "?") if card == FACE_DOWN else (card[1], face(card)) for card in cards)
    return format_html_join("", '<span class="playing-card suit-{}">{}</span>', faces)


def _hand(cards: Sequence[str]) -> str:
    return format_html('<span class="hand"><b>{}</b>{}</span>', total(cards), _faces(cards))


def both_hands(cards: str) -> str:
    """A whole round's cards, with who wins on them."""
    coup = deal(cards.split())
    html = '<span class="both-hands"><span>Player</span>{}<span>Banker</span>{}</span>{}'
    return format_html(html, _hand(coup.player), _hand(coup.banker), commentary.verdict(coup.cards))


class Cards(Column):
    def show(self, value: str, row: Model) -> str:
        return format_html('<span class="hand">{}</span>', _faces(value.split()))


class Hand(Column):
    """One side's cards and total, in a round that has been settled."""

    def __init__(self, side: str) -> None:
        super().__init__(lambda round: getattr(round.coup, side, None), f"{side} hand")

    def show(self, value: tuple[str, ...], row: Model) -> str:
        return _hand(value)


class Code(Column):
    def show(self, value: str, row: Model) -> str:
        return format_html('<code class="long-code">{}</code>', value)


class PayTable(Column):
    def show(self, value: Terms, row: Model) -> str:
        bets: list[dict[str, Any]] = [
            {
                "name": SPOTS[spot].name,
                "lines": paytable.lines(value.rules, spot),
                "limits": [money.display(limit) for limit in value.limits[spot]],
                "rtp": percent(value.rtp[spot]),
            }
            for spot in value.rules.odds
        ]
        return render_to_string("admin/tables/_pay_table.html", {"bets": bets})


def shoe_handling(terms: Terms) -> str:
    plan = terms.plan
    decks = f"{plan.decks} deck{'s' * (plan.decks > 1)}"
    return f"{decks}, {'reshuffled every round' if plan.reshuffle else 'dealt down'}"


class VerifyLink(Column):
    """Leads from a shoe's id to its Verify page."""

    def show(self, value: int, row: Model) -> str:
        return format_html('<a class="record-link" href="{}">Verify</a>', reverse("verify", args=[value]))


class ConsoleLink(Column):
    """Leads from a dealer table to its console."""

    def __init__(self) -> None:
        super().__init__(lambda table: table.slug if table.mode == Table.Mode.DEALER else "", "console")

    def show(self, value: str, row: Model) -> str:
        return format_html(
            '<a class="record-link" href="{}">Dealer console</a>', reverse("console", args=[value])
        )
