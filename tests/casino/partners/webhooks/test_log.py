from datetime import timedelta

from accounts.admin.common.columns import admin_url
from accounts.models import AuditEvent
from casino.partners.models import Partner
from tests.support.admin import listed, office, submit
from tests.support.webhooks import failed_webhook

LABEL = "partners.webhookdelivery"


def test_an_administrator_is_told_finds_the_webhook_and_sends_it_again(cast, clock):
    delivery, client = failed_webhook(), office(cast.admin)
    failed_webhook("Other")
    clock.advance(timedelta(minutes=6))
    assert "Hooked has accepted none for 6\xa0minutes. It answered 500" in client.get("/admin/").text
    assert listed(client, admin_url(LABEL, "changelist"), q=delivery.event.public_id) == [delivery.pk]
    page = client.get(admin_url(LABEL, "change", delivery.pk)).text
    assert "It answered 500" in page
    assert delivery.event.public_id in page

    assert submit(client, admin_url(LABEL, "send", delivery.pk)).status_code == 302
    delivery.refresh_from_db()
    assert (delivery.failures, delivery.due_at, len(delivery.attempts)) == (0, delivery.queued_at, 1)
    assert AuditEvent.objects.get(action="webhooks_sent_again").actor == cast.admin

    Partner.objects.update(webhook_url="")
    assert "has no webhook address" in client.get(admin_url(LABEL, "send", delivery.pk)).text
