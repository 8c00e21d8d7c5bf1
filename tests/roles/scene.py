"""A casino in which every request of `who_may` has something to work on."""

from django.contrib import admin
from django.contrib.contenttypes.models import ContentType
from django.core.files.base import ContentFile

from accounts import cashier, imports
from accounts.calendar import days
from accounts.cashier import drawers
from accounts.controls import approvals
from accounts.identity import invitations, players
from accounts.models import ApiToken, Approval, ClosedDay, House, Limit, Reconciliation, Tier, User
from accounts.protection import limits
from baccarat.betting import sessions
from baccarat.play import dealer, voiding
from baccarat.staffing import sign_ons
from baccarat.terms import Terms
from casino import books
from casino.packs.models import SignOff
from casino.partners import tokens
from casino.reports import actions
from tests.support import branding, corrections, floor, partners
from tests.support.alerts import raise_alert
from tests.support.cast import play
from tests.support.delivery import failed_delivery
from tests.support.webhooks import failed_webhook


def build(cast):
    """The values of the names in braces. Every model in admin also gives its first row, as {app_model}."""
    played = play(cast.player, cast.super_six, banker="10").round
    sessions.leave(cast.player, cast.super_six)
    play(cast.player, cast.signature, banker="10")
    disputed = play(cast.rival, cast.super_six, banker="10").round
    sessions.leave(cast.rival, cast.super_six)

    squeezed = cast.new_table("squeezed", Terms.preset("commission"), mode="shared")
    floor.bet(cast.player, squeezed, player="10")
    squeezing = floor.step(squeezed)
    floor.bet(cast.player, cast.main_floor, banker="10")
    dealing, _ = (
        cast.new_table(slug, Terms.preset("commission"), mode="dealer") for slug in ("dealing", "idle")
    )
    dealer.start_shoe(cast.dealer, dealing.pk)
    misread = corrections.settled(cast, floor.NATURAL, dealing)
    floor.bet(cast.player, dealing, banker="10")
    floor.bet(cast.player, cast.studio, banker="10")

    partners.transfer(cast.partner_player, "in", "100.00", "t-1")
    partners.transfer(
        partners.make_player(partners.make_partner("Rival"), "rivals"), "in", "100.00", "rivals"
    )
    tokens.issue(None, cast.partner.pk)
    failed_webhook()

    tester = cast.new_player("tester", funds="0")
    players.flag_test(cast.manager, tester.pk, "Ours")
    players.block(cast.manager, tester.pk, "Resting")
    for amount in (5000_00, None):
        limits.choose(cast.player, {"monthly_wager": amount})
        limits.choose(cast.partner_player.user, {"monthly_wager": amount})
    Limit.objects.update(loosening_asked_at=days.now() - limits.COOLING_OFF)
    add_books(days.today() - days.ONE_DAY, cast.admin)

    sign_ons.sign_on(cast.dealer, dealing)
    raise_alert("opposite_betting", cast.player, cast.rival)
    invited = User.objects.create_user("invited", "invited@example.com")
    invitations.invite(invited)
    Tier.objects.get_or_create(rank=1, defaults={"name": "Gold"})

    names = {
        "invited": invited.pk,
        "reader": failed_delivery("reader").schedule.saved_by_id,
        "paused_schedule": failed_delivery("away", is_paused=True).schedule_id,
        "departed": User.objects.create_user("departed", is_active=False).pk,
        "money_alert": raise_alert("structuring", cast.player, at=days.now() + days.ONE_DAY).pk,
        "officer": cast.compliance.pk,
        "player": cast.player.pk,
        "played": played.pk,
        "misread": misread.pk,
        "ended_shoe": played.shoe_id,
        "rivals_round": disputed.pk,
        "rivals_shoe": disputed.shoe_id,
        "shared": floor.in_play(cast.main_floor).pk,
        "shared_shoe": floor.in_play(cast.main_floor).shoe_id,
        "shared_commitment": floor.in_play(cast.main_floor).shoe.commitment,
        "commitment": play(cast.player, cast.signature, banker="10").seat.shoe.commitment,
        "squeezing": squeezing.pk,
        "open": floor.in_play(cast.studio).pk,
        "closed": dealer.close_betting(cast.dealer, floor.in_play(dealing).pk).pk,
        "void_approval": voiding.void(cast.second_manager, disputed.pk, "Disputed")[1].pk,
        "cash_approval": _adjustment_approval(cast),
        "withdrawal": cashier.request_withdrawal(cast.player, 1000).pk,
        "rivals_withdrawal": cashier.request_withdrawal(cast.rival, 1000).pk,
        "approved_withdrawal": _approved_withdrawal(cast),
        "open_drawer": _drawers(cast),
        "newcomer": cast.new_player("newcomer", funds="0").pk,
        "blocked_tester": tester.pk,
        "paused": cast.new_table("paused", Terms.preset("commission"), state="paused").pk,
        "user_type": ContentType.objects.get_for_model(User).pk,
        "report": _report(cast, "done"),
        "failed_report": _report(cast, "failed"),
        "token": ApiToken.objects.create(cast.player)[0].pk,
        "partner_token": cast.partner.tokens.get().pk,
        "draft_import": imports.upload(cast.admin, "players.csv", b"username\nimported").pk,
        "today": days.today(),
    }
    branding.dress(cast.admin)
    return names | {
        model._meta.label_lower.replace(".", "_"): model._default_manager.earliest("pk").pk
        for model in admin.site._registry
    }


def add_books(day, asker):
    """A closed day and a finished reconciliation."""
    now = days.now()
    ClosedDay.objects.create(day=day, closed_at=now, figures=books.figures(day).as_json())
    run = Reconciliation.objects.create(
        origin="staff", requested_by=asker, requested_at=now, finished_at=now, gaming_day=day
    )
    SignOff.objects.create(
        first_day=day, last_day=day, reconciliation=run, requested_by=asker, requested_at=now
    )


def _adjustment_approval(cast):
    teller = User.objects.create(username="cashier2", role="cashier")
    cash = cashier.adjust(teller, cast.rival.pk, 100, "Goodwill", "A1")
    return Approval.objects.get(kind="cash", subject_id=cash.pk).pk


def _approved_withdrawal(cast):
    amount = House.objects.get().approval_threshold + 1
    whale = cast.new_player("whale")
    funds = cashier.deposit(cast.cashier, whale.pk, amount, "Funds", "D1")
    approvals.approve(cast.finance, approvals.pending("cash", funds.pk).pk)
    cash = cashier.pay(cast.cashier, cashier.request_withdrawal(whale, amount).pk, "W1")
    approvals.approve(cast.finance, approvals.pending("cash", cash.pk).pk)
    return cash.pk


def _drawers(cast):
    """The cashier's closed short. Another cashier's is open."""
    short = drawers.open_drawer(cast.cashier, 100_00)
    drawers.fill(cast.manager, short.pk, 5_00, "Coins")
    drawers.close(cast.cashier, short.pk, 100_00)
    return drawers.open_drawer(User.objects.create(username="cashier3", role="cashier"), 100_00).pk


def _report(cast, status):
    report = actions.request(cast.finance, "sessions", days.today(), days.today(), "csv")
    report.status, report.made_at, report.rows = status, days.now(), 0
    report.file.save("report.csv", ContentFile(b""))
    return report.pk
