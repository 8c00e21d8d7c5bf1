"""Dealing whole rounds at the studio table, and correcting them."""

from accounts.controls import approvals
from baccarat.play import correcting, dealer, voiding
from tests.support.floor import closed

PLAYER_WINS = ["4s", "Kd", "5h", "Kc"]
BANKER_WINS = ["2s", "Ad", "Ah", "Qc", "Kh", "8d"]
"""Player 3, Banker 9, on six cards."""
TIE = ["4s", "4d", "4h", "4c"]
"""Eight all, with both pairs."""


def settled(cast, cards, table=None):
    return dealer.submit_cards(cast.dealer, closed(cast, table=table).pk, cards)


def ask(cast, round, cards):
    return correcting.ask(cast.manager, round.pk, cards, "The video shows other cards")[1]


def correct(cast, round, cards):
    approvals.approve(cast.finance, ask(cast, round, cards).pk)


def ask_void(cast, round):
    return voiding.void(cast.manager, round.pk, "Misdeal")[1]


def void(cast, round):
    approvals.approve(cast.finance, ask_void(cast, round).pk)
