"""What somebody should look at now. Each person is shown only what concerns their role."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Model, QuerySet
from django.template.defaultfilters import pluralize
from django.utils.text import Truncator
from django.utils.timesince import timesince

from accounts import cashier
from accounts.admin.cash.drawer_actions import over_or_short
from accounts.admin.common.columns import admin_url, view_permission
from accounts.calendar import days
from accounts.cashier import drawers
from accounts.core import money
from accounts.models import Approval, CashMovement, OutgoingMail, PlayerImport, Reconciliation, User, Wallet
from baccarat.play import voiding
from casino.dashboard.tables import TableStatus
from casino.delivery import faults as delivery_faults
from casino.partners.webhooks import log as webhooks
from casino.reports.models import Report
from casino.risk import job
from casino.risk.cases import secrecy
from casino.risk.models import Alert
from casino.seals import status as seals

SHOWN_OF_A_KIND = 5


class Item(NamedTuple):
    kind: str
    text: str
    url: str
    is_fault: bool


def items(user: User, statuses: Sequence[TableStatus], now: datetime) -> Iterator[Item]:
    if user.has_perm("accounts.view_reconciliation"):
        run = Reconciliation.latest_finished()
        if run and (count := run.difference_count):
            url = admin_url("accounts.reconciliation", "change", run.pk)
            text = f"{run} found {count:,} difference{pluralize(count)}"
            yield Item("Failed reconciliation", text, url, is_fault=True)
        if text := seals.trouble(now):
            yield Item("Days not sealed", text, admin_url("accounts.closedday", "changelist"), is_fault=True)
    if user.has_perm("baccarat.view_round"):
        for each in statuses:
            if each.round and each.is_overdue(now):
                url = admin_url("baccarat.round", "change", each.round.pk)
                yield Item("Overdue round", f"{each.round} at {each.table}", url, is_fault=True)
    if user.has_perm(secrecy.READ) and (ran_at := job.stalled_since(now)):
        text = (
            f"Nothing has been checked for {timesince(ran_at, now)}. Ask the operator to look at the worker."
        )
        yield Item("Alerts stopped", text, "", is_fault=True)
    open_alerts = secrecy.alerts(user).filter(status=Alert.Status.OPEN).order_by("pk")
    open_alerts = open_alerts.annotate(names=ArrayAgg("players__username", order_by="players__username"))
    yield from _listed(
        user, "Urgent alert", open_alerts.filter(is_urgent=True), _alert, "?queue=urgent", is_fault=True
    )
    yield from _listed(user, "Open alert", open_alerts.filter(is_urgent=False), _alert, "?queue=open")
    yield from _listed(
        user,
        "Negative wallet",
        Wallet.objects.filter(balance__lt=0).select_related("player").order_by("balance"),
        lambda wallet: f"{wallet} owes {money.display(-wallet.balance)}",
        is_fault=True,
    )
    yield from _listed(
        user,
        "Failed report",
        Report.objects.filter(status=Report.Status.FAILED).order_by("-pk"),
        lambda report: f"{report}: {report.kind}, {report.period}",
        "?status__exact=failed",
        is_fault=True,
        also_told="accounts.view_closedday",
    )
    yield from _listed(
        user, "Unsent reports", delivery_faults.troubled(now), delivery_faults.describe, is_fault=True
    )
    if user.has_perm("delivery.view_schedule"):
        yield from (Item(*fault) for fault in delivery_faults.of_schedules(now))
    if user.has_perm("partners.view_webhookdelivery"):
        for partner, text in webhooks.troubles(now):
            url = f"{admin_url('partners.webhookdelivery', 'changelist')}?partner={partner.pk}"
            yield Item("Unsent webhooks", text, url, is_fault=True)
    yield from _listed(
        user,
        "Failed import",
        PlayerImport.objects.filter(
            status=PlayerImport.Status.FAILED, finished_at__gt=now - days.ONE_DAY
        ).order_by("-pk"),
        lambda failed: f"{failed} was approved, but nobody was imported",
        "?status__exact=failed",
        is_fault=True,
    )
    yield from _listed(
        user,
        "Unsent mail",
        OutgoingMail.objects.exclude(problem="")
        .exclude(status=OutgoingMail.Status.DROPPED)
        .exclude(finished_at__lt=now - days.ONE_DAY)
        .select_related("recipient")
        .order_by("-pk"),
        lambda mail: f"{mail} to {mail.recipient}: {mail.problem}",
        is_fault=True,
    )
    yield from _listed(
        user,
        "Waiting approval",
        Approval.objects.filter(status=Approval.Status.PENDING).select_related("requested_by").order_by("pk"),
        lambda approval: f"{approval}, asked by {approval.requested_by}",
        "?status__exact=pending",
    )
    yield from _listed(
        user,
        "Pending withdrawal",
        # The day has an index, and the status has none.
        CashMovement.objects.filter(kind=CashMovement.Kind.WITHDRAWAL, decided_day=None)
        .select_related("wallet__player")
        .order_by("pk"),
        lambda cash: f"{money.display(cash.amount)} for {cash.wallet}",
        "?kind__exact=withdrawal&status__exact=pending",
    )
    yield from _listed(
        user,
        "To hand over",
        CashMovement.objects.filter(cashier.TO_HAND_OVER).select_related("wallet__player").order_by("pk"),
        lambda cash: f"{money.display(cash.amount)} for {cash.wallet}",
        "queue/",
    )
    yield from _listed(
        user,
        "Drawer left open",
        drawers.seen_by(user)
        .filter(drawers.left_open(days.day_of(now)))
        .select_related("cashier")
        .order_by("pk"),
        lambda drawer: f"{drawer} of {drawer.cashier}, since {drawer.gaming_day}",
        "?state=left_open",
    )
    if user.has_perm(drawers.MAY_SUPERVISE):
        yield from _listed(
            user,
            "Drawer to sign off",
            drawers.seen_by(user)
            .filter(drawers.to_sign_off())
            .select_related("cashier", "count")
            .order_by("pk"),
            lambda drawer: f"{drawer} of {drawer.cashier} was {over_or_short(drawer.count.difference)}",
            "?state=to_sign_off",
        )


def _listed(
    user: User,
    kind: str,
    rows: QuerySet[Any],
    describe: Callable[[Any], str],
    list_filter: str = "",
    *,
    is_fault: bool = False,
    also_told: str = "",
) -> Iterator[Item]:
    """Those with the permission `also_told` see the items without their links."""
    label = rows.model._meta.label_lower
    may_open = user.has_perm(view_permission(label))
    if not (may_open or user.has_perm(also_told)):
        return
    found = list(rows[: SHOWN_OF_A_KIND + 1])
    for row in found[:SHOWN_OF_A_KIND]:
        yield Item(kind, describe(row), _page(row) if may_open else "", is_fault)
    if may_open and len(found) > SHOWN_OF_A_KIND:
        yield Item(kind, "More are in the list", admin_url(label, "changelist") + list_filter, is_fault)


def _alert(alert: Any) -> str:
    return f"{alert.get_kind_display()}: {Truncator(', '.join(alert.names)).chars(60)}"


def _page(row: Model) -> str:
    """A void is decided on its round's page, where the evidence is."""
    if isinstance(row, Approval) and row.kind == voiding.APPROVAL_KIND:
        return admin_url("baccarat.round", "change", row.subject_id)
    return admin_url(row._meta.label_lower, "change", row.pk)
