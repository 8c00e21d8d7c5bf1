"""What staff do with the delivery log, and what it tells them."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import Min, Q, QuerySet, Subquery
from django.db.models.expressions import OuterRef
from django.utils.timesince import timesince

from accounts import audit
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.models import User
from casino.partners.models import Event, Partner, WebhookDelivery, WebhookEndpoint

SEND_AGAIN = "partners.change_webhookdelivery"
KEPT_FOR = timedelta(days=30)
TROUBLE_AFTER = timedelta(minutes=5)
_FORGOTTEN_AT_ONCE = 20_000

Status = WebhookDelivery.Status


def obstacle(partner: Partner) -> Refusal | None:
    if not (partner.is_active and partner.webhook_url):
        return Refusal(Code.WRONG_STATE, "This partner is not active, or has no webhook address.")
    return None


@action
def send_again(staff: User, delivery: WebhookDelivery) -> None:
    _queue(staff, delivery.partner_id, WebhookDelivery.objects.filter(pk=delivery.pk), delivery)


@action
def send_all_again(staff: User, partner: Partner) -> int:
    """All of a partner's webhooks that have failed, whether or not they are still being retried."""
    failing = Q(status=Status.FAILED) | Q(status=Status.WAITING, failures__gt=0)
    return _queue(staff, partner.pk, WebhookDelivery.objects.filter(failing, partner=partner), partner)


def _queue(
    staff: User, partner_id: int, deliveries: QuerySet[WebhookDelivery], subject: Partner | WebhookDelivery
) -> int:
    rights.require(staff, SEND_AGAIN)
    if refusal := obstacle(Partner.objects.get(pk=partner_id)):
        raise refusal
    # The sender locks this row before any webhook's, so the two cannot deadlock.
    WebhookEndpoint.objects.select_for_update(no_key=True).filter(pk=partner_id).first()
    now = days.now()
    count = deliveries.update(status=Status.WAITING, queued_at=now, due_at=now, failures=0)
    audit.record(staff, "webhooks_sent_again", subject, after={"webhooks": count})
    return count


def troubles(now: datetime) -> Iterator[tuple[Partner, str]]:
    """For Needs attention: at most one for each partner."""
    theirs = WebhookDelivery.objects.filter(partner=OuterRef("pk"))
    partners = Partner.objects.filter(is_active=True).exclude(webhook_url="").select_related("endpoint")
    for partner in partners.annotate(
        due_at=Subquery(theirs.filter(status=Status.WAITING).order_by("due_at").values("due_at")[:1]),
        given_up=Subquery(theirs.filter(status=Status.FAILED).order_by("-pk").values("pk")[:1]),
    ).order_by("name"):
        endpoint = getattr(partner, "endpoint", None)
        if partner.due_at and endpoint and (endpoint.failing_since or now) < now - TROUBLE_AFTER:
            since = timesince(endpoint.failing_since, now)
            yield partner, f"{partner} has accepted none for {since}. {endpoint.problem}"
        elif partner.due_at and partner.due_at < now - TROUBLE_AFTER:
            behind = timesince(partner.due_at, now)
            yield (
                partner,
                f"Those for {partner} are {behind} behind. Its receiver is slow, or no worker is running.",
            )
        elif partner.given_up:
            yield partner, f"Some for {partner} were given up after three days"


def forget_old() -> None:
    """Only the log is forgotten: the events stay in the feed. It goes by id, because the time has no index."""
    too_old = days.now() - KEPT_FOR
    start = WebhookDelivery.objects.aggregate(first=Min("pk"))["first"]
    while start and Event.objects.filter(pk=start, created_at__lt=too_old).exists():
        end = start + _FORGOTTEN_AT_ONCE
        WebhookDelivery.objects.filter(pk__gte=start, pk__lt=end, queued_at__lt=too_old).delete()
        start = WebhookDelivery.objects.filter(pk__gte=end).aggregate(first=Min("pk"))["first"]
