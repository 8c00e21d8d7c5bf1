"""Rows of scheduled delivery, for tests that only need some to exist."""

from accounts.calendar import days
from accounts.models import OutgoingMail, User
from casino.delivery import deliveries
from casino.delivery.models import Delivery, Schedule


def failed_delivery(username, **settings):
    """Of a new schedule, to a new member of finance."""
    reader = User.objects.create(username=username, role="finance", email=f"{username}@example.com")
    now, today = days.now(), days.today()
    schedule = Schedule.objects.create(
        name=username, saved_by=reader, next_day=today, moved_at=now, **settings
    )
    schedule.recipients.add(reader)
    day = today - days.ONE_DAY
    delivery = Delivery.objects.create(schedule=schedule, first_day=day, last_day=day, begun_at=now)
    deliveries.queue(delivery, [reader])
    OutgoingMail.objects.filter(recipient=reader).update(status="failed", finished_at=now, problem="Refused")
    deliveries.follow(delivery)
    return delivery
