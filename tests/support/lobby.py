"""Tables with roads worth choosing between."""

from dataclasses import replace

from baccarat import tables
from baccarat.models import Table
from baccarat.play import dealer
from baccarat.terms import Limits, Terms
from tests.support import floor

_CARDS = {"P": floor.NATURAL, "B": ["Kd", "4s", "Kc", "5h"], "T": ["4s", "4d", "5h", "5c"]}


def dealer_table(cast, slug, terms=None, **settings):
    table = cast.new_table(slug, terms or Terms.preset("commission"), mode="dealer", **settings)
    dealer.start_shoe(cast.dealer, table.pk)
    return table


def deal(cast, table, winners):
    """Deal a round for each of the letters B, P and T at a dealer's table."""
    rounds = []
    for winner in winners:
        round = floor.closed(cast, table=table)
        dealer.submit_cards(cast.dealer, round.pk, _CARDS[winner])
        rounds.append(round)
    return rounds


def high_limits(style="no-commission"):
    terms = Terms.preset(style)
    return replace(terms, limits=dict.fromkeys(terms.limits, Limits(500_00, 100_000_00)))


def edit(cast, table, terms=None, **settings):
    table = Table.objects.get(pk=table.pk)
    for name, value in settings.items():
        setattr(table, name, value)
    tables.configure(cast.manager, table, terms or table.rule_set.terms)
