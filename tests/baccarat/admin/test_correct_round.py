from accounts.controls import approvals
from accounts.models import Approval, AuditEvent
from baccarat.models import CorrectionRequest
from tests.support.admin import form_values, listed, office, submit
from tests.support.cast import play
from tests.support.corrections import PLAYER_WINS, settled
from tests.support.floor import bet


def test_the_form_asks_only_for_cards_whose_differences_it_has_shown(cast):
    bet(cast.player, cast.studio, player="100")
    round, client = settled(cast, PLAYER_WINS), office(cast.manager)
    url = f"/admin/baccarat/round/{round.pk}/correct/"
    for hands, complaint in [
        ({}, "already has these cards"),
        ({"player": "4s"}, "two or three cards"),
        ({"banker": "Kd 1x"}, "1x is not a card"),
        ({"player": "4s Ah", "banker": "Kd Kc 9h"}, "Player must draw a third card"),
        ({"banker": "Kd Kc 9h"}, "Banker draws no third card"),
    ]:
        assert complaint in submit(client, url, reason="Misread", **hands).text

    tie = submit(client, url, player="4s, 4h", banker="4♦ 4♣", reason="Misread")
    assert "Player $100.00 returns $100.00, not $200.00" in tie.text
    lost = client.post(url, form_values(tie) | {"player": "4s 2h", "banker": "Kd 5c 2c"})
    assert "Player $100.00 returns $0.00, not $200.00" in lost.text
    assert not Approval.objects.exists()
    assert [client.post(url, form_values(lost)).status_code for _ in range(2)] == [302, 302]
    assert CorrectionRequest.objects.get().cards == "4s Kd 2h 5c 2c"
    assert "manager has already asked" in client.get(url).text

    approvals.approve(cast.finance, Approval.objects.get().pk)
    assert form_values(client.get(url))["banker"] == "Kd 5c 2c"
    assert "takes back $0.00 of pay-outs" in client.get(f"/admin/baccarat/round/{round.pk}/void/").text
    assert listed(client, "/admin/baccarat/round/", corrected="yes") == [round.pk]
    assert "No win" in client.get("/admin/baccarat/bet/").text
    event = AuditEvent.objects.get(action="round_corrected")
    assert event.pk in listed(client, "/admin/accounts/auditevent/", q="player1")

    software = play(cast.player, cast.signature, banker="10").round
    assert "Correct cards" not in client.get(f"/admin/baccarat/round/{software.pk}/change/").text
