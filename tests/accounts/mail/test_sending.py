"""The outbox against a real SMTP server on loopback."""

from datetime import timedelta

from accounts import tasks
from accounts.identity import invitations
from accounts.mail import outbox, sending
from accounts.models import OutgoingMail, User
from tests.support.admin import office


def test_mail_is_tried_again_until_it_is_taken_or_refused_for_good(cast, clock, inbox, monkeypatch):
    full, gone, fine = (
        User.objects.create_user(name, f"{name}@example.com") for name in ("full", "gone", "fine")
    )
    inbox.refusals = {full.email: "452 full@example.com is full", gone.email: "550 No gone@example.com"}
    outbox.queue("unknown", [fine])
    invitations.invite(full, gone, fine)

    def run():
        for _ in range(3):
            tasks.send_mail()
        return list(OutgoingMail.objects.order_by("pk").values_list("status", "attempts", "problem"))

    assert run() == [
        ("waiting", 1, "KeyError"),
        ("waiting", 1, "SMTPRecipientsRefused 452"),
        ("failed", 1, "SMTPRecipientsRefused 550"),
        ("sent", 1, ""),
    ]
    assert "to gone: SMTPRecipientsRefused 550" in office(cast.admin).get("/admin/").text
    inbox.refusals = {}
    monkeypatch.setattr(sending, "MOST_ATTEMPTS", 2)
    clock.advance(timedelta(seconds=61))
    assert run()[:2] == [("failed", 2, "KeyError"), ("sent", 2, "")]
    assert inbox.delivered == [fine.email, full.email]

    clock.advance(sending.KEPT_FOR + timedelta(minutes=1))
    tasks.sweep_expired()
    assert not OutgoingMail.objects.exists()
