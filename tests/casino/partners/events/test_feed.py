import jsonschema_rs
import pytest
from django.db import IntegrityError, connection, transaction
from django.db.models import Sum
from django.test.utils import CaptureQueriesContext
from drf_spectacular.generators import SchemaGenerator

from accounts.core import money
from accounts.models import Entry
from accounts.protection import breaks
from baccarat.models import Round
from baccarat.play import dealer, shared, voiding
from casino.partners.api.urls import urlpatterns
from casino.partners.models import Event
from tests.support import corrections
from tests.support.api import refusal
from tests.support.cast import play, play_to, slip
from tests.support.partners import PartnerApi, make_partner, make_player, transfer


def read(partner, **query):
    if not hasattr(partner, "client"):
        partner.client = PartnerApi(partner)
    return partner.client.get("partner/events/", **query)


def test_a_tally_of_the_events_equals_the_books_and_each_fits_the_schema(cast):
    partner, other = make_partner(), make_partner("Other")
    player, stranger = make_player(partner, "ext-1", "500.00"), make_player(other, "ext-1", "70.00")
    user = player.user
    play_to("banker", user, cast.signature, banker="10.00")

    round = dealer.open_betting(cast.dealer, cast.studio.pk)
    shared.place(user, round.pk, slip(tie="5.00"))
    shared.take_back(user, round.pk)
    for each in (user, stranger.user, cast.player):
        shared.place(each, round.pk, slip(player="20.00"))
    dealer.close_betting(cast.dealer, round.pk)
    dealer.submit_cards(cast.dealer, round.pk, corrections.BANKER_WINS)
    corrections.correct(cast, round, corrections.PLAYER_WINS)
    corrections.correct(cast, round, ["4s", "Kd", "5h", "Qc"])  # It pays the same, so there is no event.
    corrections.void(cast, round)

    unplayed = Round.objects.get(table=cast.main_floor)
    shared.place(user, unplayed.pk, slip(player="30.00"))
    voiding.void(cast.manager, unplayed.pk, "A fault")
    transfer(player, "out", "9.00", "t-out")
    breaks.take(user, 1)
    wallet = breaks.start_for(cast.manager, user.pk, 365, "By letter")

    page = read(partner).json()
    events = page["results"]
    figures = [(each["type"], *map(each["data"].get, ("stake", "returned", "net"))) for each in events]
    assert figures == [
        ("transfer.completed", None, None, None),
        ("bet.settled", "10.00", "19.50", "9.50"),
        ("bet.settled", "20.00", "0.00", "-20.00"),
        ("bet.corrected", "20.00", "40.00", "40.00"),
        ("bet.voided", "20.00", "40.00", "-20.00"),
        ("bet.voided", "30.00", "0.00", "0.00"),
        ("transfer.completed", None, None, None),
        ("player.excluded", None, None, None),
        ("player.excluded", None, None, None),
    ]
    data = [each["data"] for each in events]
    won = Entry.objects.filter(wallet=user.pk, book="game").aggregate(won=Sum("amount"))["won"]
    assert sum(int(each.get("net", "0").replace(".", "")) for each in data) == won
    assert {each["player"] for each in data} == {"ext-1"}
    assert {(each["round"], each["table"], each["spot"]) for each in data[2:5]} == {
        (round.pk, "studio", "player")
    }
    assert (data[6]["id"], data[6]["amount"], data[6]["balance"]) == (
        "t-out",
        "9.00",
        money.to_text(wallet.balance),
    )
    assert [each["kind"] for each in data[7:]] == ["time_out", "exclusion"]
    assert data[8]["until"] == wallet.break_until.isoformat().replace("+00:00", "Z")
    assert [each["sequence"] for each in events] == list(range(1, 10))
    assert [each["sequence"] for each in read(other).json()["results"]] == [1, 2, 3, 4]

    schema = SchemaGenerator(patterns=urlpatterns).get_schema(public=True)
    jsonschema_rs.validate(schema | {"$ref": "#/components/schemas/EventPage"}, page)
    for each in events:
        name = each["type"].title().replace(".", "") + "Data"
        assert each["data"].keys() == schema["components"]["schemas"][name]["properties"].keys()


def test_the_cursor_carries_on_and_a_lost_one_is_refused(db):
    partner = make_partner()
    assert read(partner).json() == {"results": [], "cursor": "0", "has_more": False}
    player = make_player(partner, "ext-1", "1.00")
    transfer(player, "in", "2.00")
    first = read(partner, after="0", limit=1).json()
    kept = read(partner, after=first["cursor"]).json()
    assert [(page["results"][0]["data"]["amount"], page["has_more"]) for page in (first, kept)] == [
        ("1.00", True),
        ("2.00", False),
    ]
    assert read(partner, after=kept["cursor"]).json() == kept | {"results": []}

    with transaction.atomic():  # What a restore loses.
        transfer(player, "in", "3.00")
        lost = read(partner, after=kept["cursor"]).json()["cursor"]
        transaction.set_rollback(True)
    assert refusal(read(partner, after=lost)) == "cursor_lost"
    transfer(player, "in", "4.00")
    assert read(partner, after=kept["cursor"]).json()["results"][0]["sequence"] == 3
    assert refusal(read(partner, after=lost)) == "cursor_lost"

    assert refusal(read(make_partner("Other"), after=kept["cursor"])) == "cursor_lost"
    for query in ({"after": "3"}, {"after": "9" * 30 + "-" + "a" * 12}, {"limit": 0}, {"limit": 1001}):
        assert refusal(read(partner, **query)) == "invalid"
    for change in ({"position": 99}, {"facts": {}}):
        with pytest.raises(IntegrityError), transaction.atomic():
            Event.objects.filter(position=1).update(**change)


def test_an_event_costs_a_bet_no_statement(cast):
    counts = []
    for user in (cast.player, make_player(make_partner(), "ext-1", "100.00").user):
        play_to("banker", user, cast.signature, player="10.00")
        with CaptureQueriesContext(connection) as statements:
            play(user, cast.signature, player="10.00")
        counts.append(len(statements))
    assert counts[0] == counts[1]
    assert Event.objects.filter(type="bet.settled").count() == 2
