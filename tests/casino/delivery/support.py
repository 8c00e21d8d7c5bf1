from django.core.files.base import ContentFile

from accounts.calendar import days
from accounts.mail import sending
from casino.books import closing
from casino.dashboard import attention
from casino.delivery import schedules, tasks
from casino.delivery.models import Delivery, Schedule
from casino.reports.models import Report


def schedule(cast, name, to=None, kinds=("sessions",), **settings):
    made = Schedule(name=name, kinds=list(kinds), **settings)
    return schedules.save(cast.finance, made, to or [cast.finance])


def close(clock, count=1):
    clock.advance(days.ONE_DAY * count)
    closing.close_due()


def store_files():
    """Stands in for the report job, which needs committed books. The browser test runs the real one."""
    for report in Report.objects.filter(status="queued", pk__in=Delivery.objects.values("reports")):
        report.status, report.rows, report.made_at = "done", 0, days.now()
        report.file.save("report", ContentFile(b"x" * 100))


def work(runs=1):
    for _ in range(runs):
        tasks.deliver_reports()
        store_files()
    tasks.deliver_reports()
    sending.send_due()
    tasks.deliver_reports()


def needs_attention(user):
    return {item.kind: item.text for item in attention.items(user, [], days.now())}


def subjects(inbox):
    return [message["Subject"].partition("] ")[2] for message in inbox.messages]
