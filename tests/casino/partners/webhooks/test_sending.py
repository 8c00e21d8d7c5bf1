import itertools
import json
import uuid
from datetime import timedelta

import pytest
import uvloop
from standardwebhooks import Webhook

from accounts.calendar import days
from casino.partners.events import feed
from casino.partners.models import Event, Partner, WebhookDelivery
from casino.partners.models.partners import new_webhook_secret
from casino.partners.webhooks import courier, log, queue, sender
from tests.support.partners import make_partner, make_player, transfer
from tests.support.webhooks import ACCEPTED, HOLDER, attempt_due, failed_webhook, hang, receiver


@pytest.fixture
def _hurried(monkeypatch):
    monkeypatch.setattr(sender, "LOOK_SECONDS", 0.05)
    monkeypatch.setattr(courier, "TURN_SECONDS", 0.05)
    monkeypatch.setattr(queue, "RETRY_AFTER", (0.05,))


@pytest.mark.usefixtures("_hurried")
def test_events_arrive_signed_and_are_retried_while_another_partners_receiver_hangs(transactional_db):
    def fail_once(handler):
        handler.server.answer = ACCEPTED
        handler.wfile.write(b"HTTP/1.1 503 Busy\r\nContent-Length: 0\r\n\r\n")

    with receiver(hang) as stuck, receiver(fail_once) as first, receiver() as second, sender.sending():
        make_player(make_partner("Stuck", webhook_url=stuck.url), "ext-1", "1.00")
        stuck.requests.get(timeout=10)
        partner = make_partner(webhook_url=f"{first.url}?key=secret")
        player = make_player(partner, "客人", "5.00")
        for _ in range(2):
            _, headers, body = first.requests.get(timeout=10)
            event = Webhook(partner.webhook_secret).verify(body, headers)
            assert [event] == feed.read(partner.pk).results
            assert headers["webhook-id"] == event["id"]

        secrets = new_webhook_secret(), partner.webhook_secret
        Partner.objects.filter(pk=partner.pk).update(
            webhook_url=second.url,
            webhook_secret=secrets[0],
            old_webhook_secret=secrets[1],
            old_secret_until=days.now() + timedelta(hours=1),
        )
        transfer(player, "out", "5.00")
        _, headers, body = second.requests.get(timeout=10)
        assert [Webhook(secret).verify(body, headers)["sequence"] for secret in secrets] == [2, 2]
    retried = WebhookDelivery.objects.get(partner=partner, event__position=1)
    assert retried.status == "delivered"
    assert [(each["status"], each["url"]) for each in retried.attempts] == [
        (503, f"{first.url}?…"),
        (204, f"{first.url}?…"),
    ]
    assert WebhookDelivery.objects.get(partner__name="Stuck").status == "waiting"


def test_retries_back_off_for_three_days_and_staff_are_told(cast, clock):
    delivery = failed_webhook()
    partner, pauses = delivery.partner, []
    assert not list(log.troubles(days.now()))
    while delivery.due_at:
        assert attempt_due(partner) == 0
        pauses.append(delivery.due_at - days.now())
        if len(pauses) == 8:
            [(_, text)] = log.troubles(days.now())
            assert "has accepted none" in text
        clock.advance(pauses[-1])
        assert attempt_due(partner) == 1
        delivery.refresh_from_db()
    assert pauses[0] < timedelta(seconds=30)
    assert pauses[:12] == sorted(pauses[:12])
    assert timedelta(days=3) <= days.now() - delivery.queued_at < timedelta(days=3, hours=7)
    assert (delivery.status, len(delivery.attempts)) == ("failed", len(pauses) + 1)
    assert [text for _, text in log.troubles(days.now())] == [
        "Some for Hooked were given up after three days"
    ]

    assert log.send_all_again(cast.admin, partner) == 1
    assert attempt_due(partner, problem="") == 1
    assert not list(log.troubles(days.now()))
    for passed, kept in ((29, 1), (2, 0)):
        clock.advance(timedelta(days=passed))
        log.forget_old()
        assert (WebhookDelivery.objects.count(), Event.objects.count()) == (kept, 1)


def test_a_new_address_is_tried_at_once_and_a_dead_workers_webhooks_are_taken_over(cast, clock):
    delivery = failed_webhook()
    partner, successor = delivery.partner, uuid.uuid4()
    attempt_due(partner)
    queue.release(partner.pk, HOLDER)
    WebhookDelivery.objects.update(due_at=days.now() + timedelta(hours=1))
    assert queue.partners_with_work() == []
    Partner.objects.update(webhook_url="http://127.0.0.1/new")
    assert queue.partners_with_work() == [partner.pk]
    assert len(queue.exchange(partner.pk, uuid.uuid4(), [], [], 10).messages) == 1

    assert queue.exchange(partner.pk, successor, [], [], 10) is None
    clock.advance(queue.LEASE)
    [message] = queue.exchange(partner.pk, successor, [], [], 10).messages
    assert json.loads(message.body)["id"] == delivery.event.public_id

    # An attempt that was under way must not undo the button.
    log.send_again(cast.admin, delivery)
    turn = queue.exchange(partner.pk, successor, [queue.Attempt(message, {"status": 204})], [], 10)
    assert [each.pk for each in turn.messages] == [delivery.pk]
    Partner.objects.update(is_active=False)
    assert queue.exchange(partner.pk, successor, [], [], 10).messages == []


def test_a_receiver_that_stalls_does_not_keep_first_retries_behind_what_was_taken_for_it():
    def messages(count, failures=0):
        return [queue.Message(next(ids), failures, "", "", b"") for _ in range(count)]

    async def in_database(function, partner_id, holder, tried, busy, most):
        return queue.Turn("http://127.0.0.1/hook", [], due[:most])

    ids, one = itertools.count(), courier.Courier(1, in_database)
    one._tried = [queue.Attempt(each, {}) for each in messages(250)]
    due = messages(courier.MOST)
    uvloop.run(one._take_turn())
    assert len(one._waiting) == courier.MOST

    due = messages(1, failures=1)
    uvloop.run(one._take_turn())
    one._waiting.popleft()
    uvloop.run(one._take_turn())
    assert (one._waiting[0], len(one._waiting)) == (due[0], courier.FEWEST)
    assert len(one._busy) == courier.FEWEST + 1
