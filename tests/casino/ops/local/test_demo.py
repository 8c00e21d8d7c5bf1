from io import StringIO

import pytest
from django.core.management import call_command

from accounts.models import User
from baccarat.engine.verify import verify
from baccarat.models import Round, Table
from baccarat.play import shared
from baccarat.rounds import lifecycle
from baccarat.shoes import proofs
from baccarat.tables import shoe_change
from casino.books.reconciliation import reconcile
from casino.ops.local import demo
from tests.support.cast import slip


def test_the_shared_table_starts_part_way_through_a_real_shoe(db, api, settings, monkeypatch):
    settings.CASINO_LOCAL = True
    monkeypatch.setenv("CASINO_DEMO_PASSWORD", "a demo password")
    for _ in range(2):
        call_command("demo", stdout=StringIO())
    table, player = Table.objects.get(slug="main-floor"), User.objects.get(username="player1")
    served = api(player).get("tables/main-floor/").json()
    assert len(served["roads"]["bead_plate"]) == demo.ROUNDS_ON_THE_ROADS
    assert Round.objects.filter(table=table).count() == demo.ROUNDS_ON_THE_ROADS + 1
    assert all(set(each.names) == {"zh-hans", "zh-hant"} for each in Table.objects.all())

    round = lifecycle.round_in_play(table)
    assert round.is_waiting
    shared.place(player, round.pk, slip(player_pair="5"))
    shared.take_back(player, round.pk)
    shoe_change.end_shoe(User.objects.get(username="manager"), round.shoe, "To publish its seed")
    round.shoe.refresh_from_db()
    proof = proofs.of(round.shoe)
    assert len(proof["rounds"]) == demo.ROUNDS_ON_THE_ROADS
    assert not verify(proof).faults
    assert reconcile() == []

    desk = api(User.objects.get(username="cashier"))
    for amount, status in [("10000.00", "done"), ("0.01", "pending")]:  # The play money does not count.
        body = {"amount": amount, "tender": "cash", "reference": amount}
        assert desk.post("players/player1/deposits/", body).json()["status"] == status


@pytest.mark.parametrize("name_is_taken", [False, True])
def test_an_older_demo_gains_the_compliance_login(cast, settings, monkeypatch, name_is_taken):
    settings.CASINO_LOCAL = True
    monkeypatch.setenv("CASINO_DEMO_PASSWORD", "a demo password")
    assert cast.manager.is_demo
    if name_is_taken:
        User.objects.create_user("compliance", password="their own", is_demo=True)
    call_command("demo", stdout=(printed := StringIO()))
    user = User.objects.get(username="compliance")
    assert user.role == ("player" if name_is_taken else "compliance")
    assert user.check_password("their own" if name_is_taken else "a demo password")
    assert ("compliance" in printed.getvalue()) != name_is_taken
