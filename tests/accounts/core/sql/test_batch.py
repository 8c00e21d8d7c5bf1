import pytest

from accounts import audit, ledger
from accounts.calendar import days
from accounts.core.sql.batch import Batch, new_row
from accounts.models import AuditEvent, Entry, Wallet
from baccarat import shoes
from baccarat.betting import sessions
from baccarat.models import Round, Shoe
from tests.support.cast import balance


def test_a_thousand_entries_are_one_statement_and_keep_their_order(cast, django_assert_num_queries):
    wallet, moment, batch = ledger.lock(cast.player.pk), days.enter(), Batch()
    for bet_id in range(1000):
        ledger.post(batch, wallet, moment, Entry.Kind.STAKE, -100, "", is_test=False, bet_id=bet_id)
    with django_assert_num_queries(1):
        batch.write()
        batch.write()
    assert balance(cast.player) == "0.00"
    assert list(Entry.objects.order_by("id").values_list("sequence", flat=True)) == list(range(1, 1002))


def test_awkward_values_arrive_unchanged(db):
    text, batch, moment = "'); %s \\ \" ♠ 🂡\n", Batch(), days.enter()
    batch.add(audit.event(moment, None, "note", text, after={"big": 2**63 - 1, text: [None]}))
    batch.write()
    event = AuditEvent.objects.get()
    assert (event.subject, event.at, event.after) == (text, moment.now, {"big": 2**63 - 1, text: [None]})


def test_a_link_to_a_new_row_is_kept(cast):
    wallet, moment, batch = ledger.lock(cast.player.pk), days.enter(), Batch()
    shoe = shoes.shuffle(batch, cast.signature, moment.now, wallet.pk)
    batch.write()
    batch.change(shoe, session=sessions.start(batch, cast.signature, wallet, moment))
    batch.write()
    assert Shoe.objects.get().session.player == cast.player


def test_a_link_to_a_row_outside_the_batch_is_an_error(cast):
    wallet, moment, batch = ledger.lock(cast.player.pk), days.enter(), Batch()
    elsewhere = sessions.start(Batch(), cast.signature, wallet, moment)
    shoes.shuffle(batch, cast.signature, moment.now, wallet.pk, elsewhere)
    with pytest.raises(ValueError, match="session of a shoe"):
        batch.write()


def test_changing_two_copies_of_a_row_is_an_error(cast):
    batch = Batch()
    batch.change(Wallet.objects.get(pk=cast.player.pk), is_test=True)
    with pytest.raises(ValueError, match="two copies"):
        batch.change(Wallet.objects.get(pk=cast.player.pk), blocked_reason="Lost otherwise")


def test_an_unknown_field_is_an_error(cast):
    with pytest.raises(TypeError, match="no field blocked_reasn"):
        Batch().change(ledger.lock(cast.player.pk), blocked_reasn="x")


def test_a_row_that_the_update_misses_is_an_error(cast):
    batch, gone = Batch(), ledger.lock(cast.player.pk)
    gone.pk = 0
    batch.change(gone, blocked_reason="x")
    with pytest.raises(LookupError, match="0 of 1 rows of accounts_wallet"):
        batch.write()


def test_changing_a_new_row_that_is_never_added_is_an_error(cast):
    batch = Batch()
    batch.change(Shoe(), position=1)
    with pytest.raises(ValueError, match="neither stored nor added"):
        batch.write()


def test_a_new_row_is_what_its_constructor_would_give(cast):
    values = {"table": cast.signature, "session": None, "number": 3, "shoe_id": 7}
    quick, usual = new_row(Round, **values), Round(**values)

    assert vars(quick) | {"_state": vars(quick._state)} == vars(usual) | {"_state": vars(usual._state)}
    with pytest.raises(TypeError, match="no field numbr"):
        new_row(Round, numbr=3)
