from django.db import models


class OutgoingMail(models.Model):
    """A mail to send, which commits with its cause. Its address and words are worked out when it is sent."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        FAILED = "failed"
        DROPPED = "dropped", "No longer needed"

    kind = models.CharField(max_length=32)
    recipient = models.ForeignKey("accounts.User", models.PROTECT, related_name="mails")
    values = models.JSONField(default=dict, blank=True)
    """Ids and codes for whatever writes this kind. Never a personal value or a secret."""
    status = models.CharField(max_length=16, choices=Status, default=Status.WAITING)
    queued_at = models.DateTimeField()
    due_at = models.DateTimeField()
    attempts = models.PositiveSmallIntegerField(default=0)
    finished_at = models.DateTimeField(null=True)
    problem = models.CharField(max_length=200, blank=True)

    class Meta:
        verbose_name_plural = "outgoing mail"
        indexes = [models.Index(name="mail_due", fields=["due_at"], condition=models.Q(status="waiting"))]

    def __str__(self) -> str:
        return f"Mail {self.pk}"
