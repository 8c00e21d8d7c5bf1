"""Slips with idempotency keys, to be taken in groups."""

import time
import uuid
from functools import partial

from accounts.core.groups import Group
from accounts.core.keys.idempotency import key_for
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
    return bets.Ticket(player, target, slip(**stakes), key, lambda played: played.round.pk, time.monotonic())


def shown(outcome):
    return outcome.code if isinstance(outcome, Refusal) else outcome.answer


def outcomes(tickets):
    """Each ticket's answer, or its refusal's code, from as many groups as they need."""
    taken = dict.fromkeys(tickets)
    while waiting := [each for each in tickets if taken[each] is None]:
        taken |= zip(waiting, bets.take_all(waiting), strict=True)
    return [shown(taken[each]) for each in tickets]


class Node:
    """A web process's lane for play, run by hand. It needs a test that commits."""

    def __init__(self):
        self.group, self.answers = Group(), {}

    def send(self, *tickets):
        """Run one group. A slip that is set aside has no answer yet."""
        self.group.run(partial(self._submit, each) for each in tickets)
        return [self.answers.get(each) for each in tickets]

    def finish(self, *tickets):
        self.send(*tickets)
        while (pause := self.group.seconds_until_retry()) is not None:
            time.sleep(pause)
            self.send()
        return [self.answers[each] for each in tickets]

    def _submit(self, ticket):
        try:
            self.answers[ticket] = bets.submit(ticket.key, lambda: ticket).answer
        except Exception as error:
            self.answers[ticket] = getattr(error, "code", error)
