"""Scheduled mail through outages and changes of mind, against a real SMTP server."""

from datetime import date, timedelta
from unittest import mock

import pytest
from django.core.management import CommandError, call_command

from accounts.identity import invitations
from accounts.mail import sending
from accounts.models import AuditEvent, OutgoingMail, User
from casino.books import runs
from casino.books.differences import Difference
from casino.delivery import deliveries, job, letter, periods, schedules
from casino.delivery.models import Delivery, Schedule
from casino.reports.models import Report
from tests.casino.delivery.support import close, needs_attention, schedule, subjects, work
from tests.support.admin import form_values, listed, office
from tests.support.smtp import files_of, text_of

SCHEDULES, DELIVERIES = "/admin/delivery/schedule/", "/admin/delivery/delivery/"
HOUR = timedelta(hours=1)


@pytest.mark.parametrize(
    ("day", "frequency", "first", "last"),
    [
        ("2028-02-01", "monthly", "2028-02-01", "2028-02-29"),
        ("2027-01-03", "weekly", "2026-12-28", "2027-01-03"),
    ],
)
def test_a_period_follows_the_calendar(day, frequency, first, last):
    assert tuple(map(str, periods.around(date.fromisoformat(day), frequency))) == (first, last)


def test_long_outages_of_the_worker_and_the_mail_server_lose_and_double_nothing(cast, clock, inbox):
    for frequency in Schedule.Frequency.values:
        schedule(cast, frequency, frequency=frequency)
    work()
    assert not Delivery.objects.exists()
    close(clock, 7)
    assert "has sent nothing from" in needs_attention(cast.finance)["Late delivery"]

    inbox.refusals = {cast.finance.email: "421 Closing"}
    work(runs=7)
    OutgoingMail.objects.update(attempts=7 * 24)
    clock.advance(HOUR)
    work()
    assert set(OutgoingMail.objects.values_list("status", flat=True)) == {"waiting"}
    assert needs_attention(cast.auditor).keys() == {"Unsent reports"}
    assert needs_attention(cast.manager) == {}

    inbox.refusals = {}
    clock.advance(HOUR)
    work()
    assert sorted(subjects(inbox)) == [
        "daily: 2026-07-31",
        *(f"daily: 2026-08-0{day}" for day in range(1, 7)),
        "monthly: 2026-07-01 to 2026-07-31",
        "weekly: 2026-07-27 to 2026-08-02",
    ]
    assert needs_attention(cast.finance) == {}
    assert Report.objects.exclude(requested_by=None).count() == 2  # The days' own workbooks were used.
    assert len(listed(office(cast.auditor), DELIVERIES, q="2026-08-02")) == 2
    clock.advance(2 * sending.KEPT_FOR)
    sending.forget_old()
    assert OutgoingMail.objects.filter(status="sent").count() == 9


def test_rights_and_addresses_count_as_they_are_when_the_mail_goes(cast, clock, inbox):
    names = ["left", "demoted", "removed", "blank", "bounced"]
    people = [
        User.objects.create(username=name, role="finance", email=f"{name}@example.com") for name in names
    ]
    daily = schedule(cast, "Daily", [*people, cast.auditor], kinds=["liability"], format="csv")
    close(clock)
    with mock.patch.object(sending, "send_due"):
        work()
    for name, change in [
        ("left", {"is_active": False}),
        ("demoted", {"role": "cashier"}),
        ("blank", {"email": ""}),
    ]:
        User.objects.filter(username=name).update(**change)
    daily.recipients.remove(people[2])
    inbox.refusals = {"bounced@example.com": "550 No such mailbox"}
    work()

    delivery = Delivery.objects.get()
    assert inbox.delivered == [cast.auditor.email]
    assert [(mail.status, mail.problem) for mail in deliveries.latest_mails(delivery)[1:]] == [
        ("dropped", "Login deactivated"),
        ("dropped", "Role may not read player liability"),
        ("dropped", "Taken off the schedule"),
        ("failed", "No email address"),
        ("failed", "SMTPRecipientsRefused 550"),
    ]
    assert needs_attention(cast.finance).keys() == {"Unsent reports", "Recipient lost"}
    assert "bounced: The mail server refused the address" in delivery.problem

    finance, again = office(cast.finance), f"{DELIVERIES}{delivery.pk}/send/"
    assert "blank has no email" in finance.post(again, {"key": "0", "recipients": people[3].pk}).text
    assert "may no longer read" in finance.post(again, {"key": "0", "recipients": people[1].pk}).text
    User.objects.filter(username="blank").update(email="found@example.com")
    inbox.refusals = {}
    for key in "112":
        finance.post(again, {"key": key, "recipients": [people[3].pk, people[4].pk]})
    work()
    assert inbox.delivered[1:] == ["found@example.com", "bounced@example.com"]
    assert subjects(inbox)[-1] == "Daily: 2026-07-31 (sent again)"
    assert "Unsent reports" not in needs_attention(cast.finance)


def test_a_failed_report_holds_its_delivery_until_it_is_made_again_or_dismissed(cast, clock, inbox):
    for name in ("Mended", "Given up"):
        schedule(cast, name, format="csv")
    close(clock)
    job.run()
    Report.objects.exclude(requested_by=None).update(status="failed", error="The disk is full.")
    work()
    mended, given_up = Delivery.objects.order_by("pk")
    assert "The disk is full." in needs_attention(cast.finance)["Unsent reports"]
    assert inbox.messages == []

    deliveries.dismiss(cast.finance, given_up.pk, "Not needed")
    deliveries.send_again(cast.finance, mended.pk, [cast.finance])
    work()
    clock.advance(job.FIRST_RETRY)
    work()
    assert subjects(inbox) == ["Mended: 2026-07-31 (incomplete)", "Mended: 2026-07-31"]
    assert [len(files_of(message)) for message in inbox.messages] == [1, 2]
    assert "Unsent reports" not in needs_attention(cast.finance)


def test_a_file_that_cannot_go_becomes_a_link(cast, clock, inbox, monkeypatch, client):
    monkeypatch.setattr(letter, "MOST_ATTACHED", 150)
    schedule(cast, "Daily", kinds=["sessions", "tables"], format="csv")
    close(clock)
    work()
    delivery = Delivery.objects.get()
    first, second = delivery.reports.order_by("pk")

    def sent_again():
        deliveries.send_again(cast.finance, delivery.pk, [cast.finance])
        work()
        return inbox.messages[-1]

    assert list(files_of(inbox.messages[0])) == [first.download_name, "seal-2026-07-31.json"]
    link = f"/admin/reports/report/{second.pk}/change/"
    assert "Table results: a link, because it is too large" in text_of(inbox.messages[0])
    assert link in text_of(inbox.messages[0])
    assert client.get(link).url == f"/admin/login/?next={link}"

    first.file.storage.delete(first.file.name)
    assert "could not find the file" in text_of(sent_again())
    inbox.takes_files = False
    assert "the mail server did not take the files" in text_of(sent_again())
    inbox.takes_files = True
    Schedule.objects.update(links_only=True)
    assert list(files_of(sent_again())) == ["seal-2026-07-31.json"]


def test_a_server_that_goes_down_in_mid_mail_costs_no_file(cast, clock, inbox):
    schedule(cast, "Daily")
    close(clock)
    inbox.hangs_up = True
    work()
    inbox.hangs_up = False
    clock.advance(HOUR)
    work()
    assert [len(files_of(message)) for message in inbox.messages] == [2]


def test_reports_wait_only_an_hour_for_a_seal_and_somebody_should_get_it(cast, clock, inbox, settings):
    close(clock)
    assert needs_attention(cast.finance).keys() == {"Seal not mailed"}
    schedule(cast, "Seal", kinds=[])
    assert needs_attention(cast.finance) == {}
    with mock.patch("casino.seals.sealing.seal_due", return_value=[]):
        close(clock)
    work()
    assert inbox.messages == []
    clock.advance(job.SEAL_WAIT)
    work()
    assert "2026-08-01 has no valid seal" in text_of(inbox.messages[0])
    settings.EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
    assert "No mail server" in needs_attention(cast.finance)


def test_a_change_or_a_pause_leaves_no_day_out_unless_asked(cast, clock, inbox):
    made, finance = schedule(cast, "Seal", kinds=[], frequency="weekly"), office(cast.finance)
    page = f"{SCHEDULES}{made.pk}/change/"
    opened = form_values(finance.get(page)) | {"recipients": cast.finance.pk}
    for bad, why in [
        ({"recipients": []}, "at least one recipient"),
        ({"kinds": "wallets", "recipients": cast.manager.pk}, "manager may not read"),
        ({"kinds": "wallets", "table": cast.signature.pk}, "cannot be narrowed"),
        ({"player": "nobody"}, "There is no player"),
    ]:
        assert why in finance.post(page, opened | bad).text
    assert "That name is taken" in finance.post(f"{SCHEDULES}add/", opened | {"name": "SEAL"}).text
    close(clock, 3)
    work()
    assert finance.post(page, opened | {"frequency": "daily"}).status_code == 302
    assert "has changed since you opened it" in finance.post(page, opened | {"name": "Stale"}).text
    assert AuditEvent.objects.get(action="schedule_changed").after == {"frequency": "daily"}

    for catch_up in (True, False):
        schedules.pause(cast.finance, made.pk, "Holiday")
        close(clock)
        sent = len(inbox.messages)
        work()
        assert len(inbox.messages) == sent
        schedules.resume(cast.finance, made.pk, catch_up=catch_up)
        work()
    close(clock)
    work()
    assert subjects(inbox) == ["Seal: 2026-07-27 to 2026-08-02", "Seal: 2026-08-03", "Seal: 2026-08-05"]


def test_a_failed_reconciliation_is_mailed_first_and_the_command_needs_no_worker(cast, inbox):
    invitations.invite(User.objects.create_user("guest", "guest@example.com"))
    found = [Difference(f"Wallet {number}", "is off by <0.01>") for number in range(12)]
    with mock.patch("casino.books.runs.differences", return_value=[]):
        call_command("reconcile")
    assert inbox.messages == []
    with mock.patch("casino.books.runs.differences", return_value=found):
        with pytest.raises(CommandError):
            call_command("reconcile")
        assert sorted(inbox.delivered) == [cast.auditor.email, cast.finance.email]
        runs.request(cast.finance)
        runs.run_next()
    sending.send_due()
    assert subjects(inbox)[:4] == ["Reconciliation failed: 12 differences"] * 4
    assert inbox.delivered[4:] == ["guest@example.com"]
    assert "- Wallet 9: is off by <0.01>\n- and 2 more" in text_of(inbox.messages[0])
