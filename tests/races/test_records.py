from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from accounts.identity import closing, erasure, invitations, records
from accounts.mail import sending
from accounts.models import PlayerNote, PlayerRecord, User
from tests.support.races import race, someone_waits
from tests.support.records import DETAILS, invitation_in
from tests.support.stack import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


def test_one_member_number_goes_to_one_player_and_nothing_is_written_after_an_erasure(cast, patient):
    one, other = (cast.new_player(name, "0") for name in ("one", "other"))
    edits = [partial(records.change_details, cast.manager, each.pk, DETAILS) for each in (one, other)]
    assert race(*map(patient, edits)).count("invalid") == 1

    closing.close(cast.manager, one.pk, "Asked")
    erase = partial(erasure.erase, cast.compliance, one.pk, "Asked")
    note = partial(records.add_note, cast.manager, one.pk, "Late")
    rename = partial(records.change_details, cast.manager, one.pk, {"legal_name": "Late"})
    assert set(race(*map(patient, [erase, erase, note, note, rename]))[:2]) == {None, "wrong_state"}
    assert (PlayerNote.objects.count(), PlayerRecord.objects.get(pk=one.pk).legal_name) == (0, "")


@pytest.mark.parametrize("locks", [True, False], ids=["as built", "control"])
def test_an_erasure_waits_for_a_note_that_has_passed_its_check(cast, patient, monkeypatch, locks):
    """Without the locks, the erasure ends first and the note outlives it."""
    player, check, erasing = cast.new_player("one", "0"), records._authorise_and_lock, []
    closing.close(cast.manager, player.pk, "Asked")
    erase = partial(erasure.erase, cast.compliance, player.pk, "Asked")

    def check_then_meet(*arguments):
        checked = check(*arguments)
        erasing.append(pool.submit(race, patient(erase)))
        wait_until(lambda: erasing[0].done() or someone_waits())
        return checked

    monkeypatch.setattr(records, "_authorise_and_lock", check_then_meet)
    if not locks:
        monkeypatch.setattr(records, "lock", lambda pk: User.objects.get(pk=pk))
    with ThreadPoolExecutor(1) as pool:
        records.add_note(cast.manager, player.pk, "Late")
    assert (erasing[0].result(), PlayerNote.objects.exists()) == ([None], not locks)


def test_workers_send_each_mail_once_and_a_link_sets_one_password(cast, patient, mailoutbox):
    guests = [User.objects.create_user(f"guest{number}", f"guest{number}@example.com") for number in range(8)]
    invitations.invite(*guests)
    race(*[sending.send_due] * 3)
    assert sorted(mail.to[0] for mail in mailoutbox) == [guest.email for guest in guests]

    token = invitation_in(mailoutbox[0]).split("/")[-2]
    outcomes = race(*(patient(partial(invitations.accept, token, hashed, None, "en")) for hashed in "abc"))
    assert outcomes.count("wrong_state") == 2
