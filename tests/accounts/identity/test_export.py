import json

from accounts.core.rates import allowances
from accounts.identity import records
from accounts.models import AuditEvent
from tests.accounts.identity.login.support import confirm_password
from tests.support import corrections, floor
from tests.support.admin import office
from tests.support.records import describe

PAGE, FILE = "/account/data/", "/account/data.json"


def test_players_download_their_own_data_with_bets_as_they_stand(cast):
    player = describe(cast, cast.player)
    records.set_verification(cast.manager, player.pk, "rejected")
    floor.bet(player, cast.studio, banker="10")
    round = corrections.settled(cast, corrections.PLAYER_WINS)
    corrections.correct(cast, round, corrections.TIE)
    corrections.correct(cast, round, corrections.BANKER_WINS)

    browser = office(player)
    assert browser.get(FILE).url == PAGE
    assert browser.get(PAGE).url.startswith("/accounts/reauthenticate/")
    confirm_password(browser)
    assert FILE in browser.get(PAGE).text
    text = browser.get(FILE).getvalue().decode()
    assert ("Quaxford" in text, [word for word in ("oolong", "night owl", "rejected") if word in text]) == (
        True,
        [],
    )
    (bet,) = json.loads(text)["bets"]
    assert (bet["result"], bet["returned"], bet["first_returned"]) == ("win", "19.50", "0.00")

    allowances.spend(player.pk, allowances.DATA_DOWNLOADS, 9)
    assert "too often" in browser.get(FILE, follow=True).text
    assert AuditEvent.objects.filter(action="player_exported").count() == 1
