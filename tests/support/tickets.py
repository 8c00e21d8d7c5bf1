"""Slips with idempotency keys, to be taken in groups."""

import uuid

from accounts.core.idempotency import key_for
from accounts.core.refusals import Refusal
from baccarat.play import bets
from tests.support.cast import slip
from tests.support.floor import in_play


def ticket(player, table, /, **stakes):
    """Its answer is its round's id."""
    target, key = (
        table if table.is_private else in_play(table).pk,
        key_for(player, uuid.uuid4().hex, "/", stakes),
    )
    return bets.Ticket(player, target, slip(**stakes), key, lambda played: played.round.pk)


def outcomes(tickets):
    """Each ticket's answer, or its refusal's code."""
    taken = dict(bets.take_all(tickets))
    return [taken[each].code if isinstance(taken[each], Refusal) else taken[each].answer for each in tickets]
