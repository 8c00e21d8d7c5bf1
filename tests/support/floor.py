"""Playing at shared tables without waiting for their clocks."""

from unittest import mock

from baccarat.models import Round, Table
from baccarat.play import dealer, runner, shared
from baccarat.rounds import lifecycle
from baccarat.terms import Terms
from tests.support.cast import seed_where, slip

NATURAL = ["4s", "Kd", "5h", "Kc"]


def in_play(table):
    return lifecycle.round_in_play(Table.objects.get(pk=table.pk))


def bet(player, table, /, **stakes):
    return shared.place(player, in_play(table).pk, slip(**stakes))


def make_due(round):
    Round.objects.filter(pk=round.pk).update(due_at=round.opened_at.replace(year=2000))


def step(table):
    """Let the round in play run out of time once. Returns it as it then stands."""
    round = in_play(table)
    make_due(round)
    runner.advance(table.pk)
    return Round.objects.get(pk=round.pk)


def reveal(table):
    """Step until every card is face up and only settling is left."""
    while None in (round := step(table)).shown_cards:
        pass
    return round


def finish(table):
    while (round := step(table)).in_play:
        pass
    return round


def table_where(cast, wanted, terms=None, slug="main-floor", **settings):
    """A shared table whose first round satisfies `wanted(coup)`."""
    terms = terms or Terms.preset("no-commission")
    seed = seed_where(wanted, terms.plan)
    with mock.patch("baccarat.shoes.software.secrets", mock.Mock(token_bytes=lambda size: seed)):
        return cast.new_table(slug, terms, mode=Table.Mode.SHARED, **settings)


def closed(cast, *cards, table=None):
    round = dealer.close_betting(cast.dealer, in_play(table or cast.studio).pk)
    for place, card in enumerate(cards):
        round = dealer.enter_card(cast.dealer, round.pk, place, card)
    return round


def counting_down(cast, seconds):
    """A dealer table with a countdown, and its first round open."""
    settings = {"mode": Table.Mode.DEALER, "countdown": True, "betting_seconds": seconds}
    table = cast.new_table("speed", Terms.preset("commission"), **settings)
    dealer.start_shoe(cast.dealer, table.pk)
    return table
