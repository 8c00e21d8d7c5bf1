"""Every admin list, and the dashboard, takes the same number of queries however many rows it shows."""

from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import cashier, imports
from accounts.admin.common.columns import admin_url
from accounts.calendar import days
from accounts.cashier import drawers
from accounts.mail import outbox
from accounts.models import Brand, House, PlayerRecord, Tier, User
from baccarat.models.tables import RuleSet, rule_set
from baccarat.staffing import sign_ons
from baccarat.terms import Terms
from casino.reports import actions
from tests.roles.scene import add_books
from tests.support import floor, partners
from tests.support.admin import office
from tests.support.alerts import raise_alert
from tests.support.cast import play
from tests.support.delivery import failed_delivery
from tests.support.webhooks import failed_webhook


def add_a_row_to_each_list(cast, number):
    """With people and tables of its own, so that no cache hides a query for each row."""
    player, terms = cast.new_player(f"guest{number}"), Terms.preset("commission")
    teller, controller = (
        User.objects.create(username=f"{role}{number}", role=role) for role in ("cashier", "finance")
    )
    PlayerRecord.objects.create(user=player, tier=Tier.objects.create(name=f"Tier {number}", rank=number))
    outbox.queue("invitation", [player])
    partners.make_player(partners.make_partner(f"Partner {number}"), balance="1.00")
    failed_webhook(f"Hooked {number}")
    failed_delivery(f"reader{number}")
    table = cast.new_table(f"private{number}", terms)
    play(player, table, banker="10")
    floor.bet(player, cast.new_table(f"shared{number}", terms, mode="shared"), banker="10")
    cashier.adjust(teller, player.pk, 100, "Goodwill", f"A{number}")
    cashier.request_withdrawal(player, 100)
    drawer = drawers.open_drawer(teller, 100)
    cashier.deposit(teller, player.pk, 100, "At the desk", f"D{number}", "cash")
    drawers.close(teller, drawer.pk, 150)
    actions.request(controller, "sessions", days.today(), days.today(), "csv", table=table.slug)
    croupier = User.objects.create(username=f"dealer{number}", role="dealer")
    sign_ons.sign_on(croupier, cast.new_table(f"dealt{number}", terms, mode="dealer"))
    raise_alert("unusual_win", player, dealer=croupier)
    imports.upload(User.objects.create(username=f"admin{number}", role="admin"), "players.csv", b"username")
    add_books(days.today() - days.ONE_DAY * number, controller)


def test_more_rows_take_no_more_queries(cast):
    browser = office(cast.admin)
    lists = {
        admin_url(model._meta.label_lower, "changelist"): model
        for model in admin.site._registry
        if model not in (Brand, House)  # Each has one row.
    }
    pages = [*lists, "/admin/", "/admin/floor/refresh/", "/admin/accounts/cashmovement/queue/"]

    def queries(url):
        for pk in RuleSet.objects.values_list("pk", flat=True):
            rule_set(pk)  # A process reads each rule version only once.
        with CaptureQueriesContext(connection) as made:
            assert browser.get(url).status_code == 200
        return len(made)

    add_a_row_to_each_list(cast, 1)
    before = {url: queries(url) for url in pages}
    rows = {model: model.objects.count() for model in lists.values()}
    for number in (2, 3):
        add_a_row_to_each_list(cast, number)

    assert [model for model in rows if model.objects.count() == rows[model]] == []
    assert {url: queries(url) for url in pages} == before
