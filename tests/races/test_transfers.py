"""A partner's requests that arrive together."""

from functools import partial

import pytest
from django.db import transaction

from accounts.models import User
from casino import books
from casino.partners import players, setup
from casino.partners.models import PartnerDay, Transfer
from tests.support.cast import balance, play
from tests.support.partners import BORN, make_player, transfer
from tests.support.races import race


@pytest.mark.django_db(transaction=True)
def test_ids_funds_and_the_cap_hold_under_races(cast):
    partner, table = cast.partner, cast.signature
    made = race(*[partial(players.put, partner, "ext-1", BORN)] * 4)
    assert sorted(is_new for _, is_new in made) == [False, False, False, True]
    assert User.objects.filter(partner_id=partner.pk).count() == 1

    one, *others = (make_player(partner, f"ext-{number}") for number in range(1, 6))
    assert len({each.pk for each in race(*[partial(transfer, one, "in", "100", "t-1")] * 4)}) == 1
    assert race(*[partial(transfer, one, "out", "60")] * 3).count("insufficient_funds") == 2
    assert balance(one.user) == "40.00"
    assert race(*(partial(transfer, each, "in", "10", "t-2") for each in others)).count("key_reused") == 3

    setup.change(None, partner.pk, {"daily_cap": 100_00})
    assert race(*(partial(transfer, each, "in", "25") for each in others)).count("limit_reached") == 2
    assert (Transfer.objects.count(), PartnerDay.objects.get().net) == (5, 100_00)

    with transaction.atomic():  # The partner's row and its cap's stay locked while another player bets.
        setup.lock(partner.pk)
        PartnerDay.objects.select_for_update().get()
        (played,) = race(partial(play, one.user, table, banker="10"))
    assert played.round.pk
    assert books.reconcile() == []
