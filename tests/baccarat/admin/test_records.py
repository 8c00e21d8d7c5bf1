import pytest
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import CashMovement, Entry, Wallet
from baccarat.models import Bet, Round, RuleSet, Session, Shoe, ShoeSeed
from tests.support.admin import listed, office
from tests.support.cast import play

READ_ONLY = [RuleSet, Shoe, Round, Bet, Session, Entry, Wallet, CashMovement]


def url(model, rest=""):
    return f"/admin/{model._meta.app_label}/{model._meta.model_name}/{rest}"


@pytest.fixture
def root(cast):
    play(cast.player, cast.signature, tie="12.50", banker="5")
    play(cast.rival, cast.super_six, tie="5")
    return office(cast.admin)


@pytest.mark.parametrize("model", READ_ONLY)
def test_even_a_superuser_only_reads(root, model):
    pk = model.objects.earliest("pk").pk
    assert root.get(url(model, f"{pk}/change/")).status_code == 200
    for rest in ("add/", f"{pk}/change/", f"{pk}/delete/"):
        assert root.post(url(model, rest), {"post": "yes"}).status_code == 403
    for missing in ("0", "x", "9" * 30):
        assert root.get(url(model, f"{missing}/change/")).status_code == 404


def test_lists_never_count_and_take_fixed_queries(cast, root):
    def queries(model):
        with CaptureQueriesContext(connection) as captured:
            assert root.get(url(model), {"o": "3", "_facets": "1", "all": ""}).status_code == 200
        return [query["sql"] for query in captured]

    before = {model: len(queries(model)) for model in READ_ONLY}
    for name in "abc":
        play(cast.new_player(name), cast.new_table(name, cast.signature.rule_set.terms), tie="1")
    for model in READ_ONLY:
        after = queries(model)
        assert len(after) == before[model]
        assert not any("COUNT(" in sql or "OFFSET" in sql for sql in after)


def test_paging_reaches_every_row_once(cast, root):
    for _ in range(26):
        play(cast.player, cast.signature, tie="1", banker="1")
    first = root.get(url(Bet), {"q": "player1"}).context["cl"]
    second = root.get(url(Bet) + first.older_url).context["cl"]
    assert [*first.result_list, *second.result_list] == list(cast.player.bets.order_by("-pk"))
    assert (second.older_url, second.newest_url) == ("", "?q=player1")


@pytest.mark.parametrize("model", [Shoe, Round, Bet, Session])
def test_search_by_id_player_and_table(root, model):
    newest = model.objects.latest("pk").pk
    for term in (str(newest), "PLAYER2", "super-six"):
        assert listed(root, url(model), q=term) == [newest]
    for term in ("nobody", "9" * 30, "2026-13-45"):
        assert listed(root, url(model), q=term) == []


def test_filters_by_day_and_table(cast, root):
    bet = cast.rival.bets.get()
    day = bet.settled_day.isoformat()
    assert listed(root, url(Bet), day=day, round__table__id__exact=cast.super_six.pk) == [bet.pk]
    assert bet.pk in listed(root, url(Bet), q=day)
    assert listed(root, url(Bet), day="2001-01-01") == []


def test_a_round_shows_its_cards_rules_bets_and_entries(cast, root):
    round = Round.objects.earliest("pk")
    text = root.get(url(Round, f"{round.pk}/change/")).text
    assert text.count('class="playing-card') == 2 * len(round.cards.split())
    assert "$12.50" in text
    for row in (round.rules, round.shoe, *round.bets.all(), *cast.player.wallet.entries.filter(cash=None)):
        assert url(type(row), f"{row.pk}/change/") in text
    for_dealer = office(cast.dealer).get(url(Round, f"{round.pk}/change/")).text
    assert "$12.50" not in for_dealer
    assert url(Session) not in for_dealer


def test_a_seed_shows_only_once_its_shoe_has_ended(root):
    assert not admin.site.is_registered(ShoeSeed)
    shown = {}
    for shoe in Shoe.objects.all():
        seed = bytes(shoe.secret.seed).hex()
        shown[shoe.pk] = seed in root.get(url(Shoe, f"{shoe.pk}/change/")).text
        assert listed(root, url(Shoe), q=seed) == []
    assert shown == {shoe.pk: shoe.ended_at is not None for shoe in Shoe.objects.all()}
    assert set(shown.values()) == {True, False}


@pytest.mark.parametrize(
    ("model", "query"),
    [
        (Shoe, "secret__seed__startswith=a"),
        (Shoe, "secret__seed__gt=a"),
        (Shoe, "_to_field=secret__seed"),
        (Round, "shoe__secret__seed__startswith=a"),
        (Bet, "round__shoe__secret__seed__startswith=a"),
        (Bet, "player__password__startswith=m"),
        (Wallet, "player__password__startswith=m"),
        (Round, "status__exact=%00"),
    ],
)
def test_only_listed_lookups_are_allowed(root, model, query):
    assert root.get(f"{url(model)}?{query}").status_code == 400


def test_autocomplete_offers_no_shoes(root):
    query = {"app_label": "baccarat", "model_name": "shoeseed", "field_name": "shoe"}
    assert root.get("/admin/autocomplete/", query).status_code == 403


def test_the_menu_follows_the_role(cast):
    cashier = office(cast.cashier)
    text = cashier.get("/admin/").text
    assert url(Wallet) in text
    assert url(Round) not in text
    assert cashier.get(url(Round)).status_code == 403
    assert cashier.get(url(Round, "1/change/")).status_code == 403
