"""The fixed cast of users and tables, and ways to play as them."""

import itertools
from datetime import date
from functools import cached_property
from unittest import mock

from accounts import cashier
from accounts.core import money
from accounts.models import Role, User, Wallet
from baccarat import tables
from baccarat.betting.slips import Slip
from baccarat.engine.shoe import ShoePlan
from baccarat.models import Table
from baccarat.play import dealer, private
from baccarat.terms import Terms
from casino.partners import players
from casino.partners.models import Partner

PASSWORD = "a test password"


def _staff(role, name=None):
    """Demo logins, so that the casino is in demo mode and asks them for no second factor."""
    return cached_property(
        lambda cast: User.objects.create_user(name or role, password=PASSWORD, role=role, is_demo=True)
    )


class Cast:
    """Each member is made on first use. Players start with 1,000.00, but the partner's with nothing."""

    admin = _staff(Role.ADMIN)
    manager = _staff(Role.MANAGER)
    second_manager = _staff(Role.MANAGER, "manager2")
    dealer = _staff(Role.DEALER)
    cashier = _staff(Role.CASHIER)
    finance = _staff(Role.FINANCE)
    auditor = _staff(Role.AUDITOR)
    compliance = _staff(Role.COMPLIANCE)
    player = cached_property(lambda cast: cast.new_player("player1"))
    rival = cached_property(lambda cast: cast.new_player("player2"))
    partner = cached_property(lambda cast: Partner.objects.create(name="Main Street"))
    partner_player = cached_property(lambda cast: players.put(cast.partner, "ext-1", date(1980, 1, 31))[0])

    def new_player(self, name, funds="1000.00"):
        player = User.objects.create_user(name, password=PASSWORD)
        if amount := money.from_text(funds):
            cashier.deposit(self.cashier, player.pk, amount, "Opening funds", "test")
        return player

    def new_table(self, slug, terms, **settings):
        return tables.configure(self.manager, Table(slug=slug, name=slug.title(), **settings), terms)

    @cached_property
    def signature(self):
        """Private, commission, three spots, reshuffled every round."""
        return self.new_table(
            "signature", Terms.preset("commission", ("player", "banker", "tie"), ShoePlan(reshuffle=True))
        )

    @cached_property
    def super_six(self):
        """Private, no commission, dealt down."""
        return self.new_table("super-six", Terms.preset("no-commission"))

    @cached_property
    def main_floor(self):
        """Shared, no commission, dealt down, with a round open."""
        return self.new_table("main-floor", Terms.preset("no-commission"), mode=Table.Mode.SHARED)

    @cached_property
    def studio(self):
        """Dealer, commission, with a shoe started, no burn and a round open."""
        table = self.new_table("studio", Terms.preset("commission"), mode=Table.Mode.DEALER)
        dealer.start_shoe(self.dealer, table.pk)
        return table


def slip(**stakes):
    return Slip({spot: money.from_text(amount) for spot, amount in stakes.items()})


def play(player, table, /, **stakes):
    return private.play(player, table, slip(**stakes))


def balance(player):
    return money.to_text(Wallet.objects.get(pk=player.pk).balance)


def seed_where(wanted, plan):
    """A seed whose first round satisfies `wanted(coup)`. Cards are only ever chosen through a real shuffle."""
    for number in itertools.count():
        seed = number.to_bytes(32)
        if wanted(plan.deal_at(seed, "", plan.burn(seed, "")[1])):
            return seed
    raise AssertionError


def shuffling(wanted, table):
    """While this is entered, every new shoe gets the same seed, with a first round that satisfies `wanted`."""
    seed = seed_where(wanted, table.rule_set.terms.plan)
    return mock.patch("baccarat.shoes.software.secrets", mock.Mock(token_bytes=lambda size: seed))


def play_to(winner, player, table, /, **stakes):
    """Play one round at a reshuffling table, on a fresh shoe that this side wins."""
    seed = bytes(private.take_seat(player, table).shoe.secret.seed)
    plan = table.rule_set.terms.plan
    client_seed = next(
        text for text in map(str, itertools.count()) if plan.deal_at(seed, text, 0).score.winner == winner
    )
    private.take_seat(player, table, client_seed)
    return play(player, table, **stakes)
