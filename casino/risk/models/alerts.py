from django.db import models
from django.db.models import Q

from accounts.models import guards


class Kind(models.TextChoices):
    CASH_TOTAL = "cash_total", "Cash total"
    STRUCTURING = "structuring", "Structuring"
    MINIMAL_PLAY = "minimal_play", "Minimal play"
    SAME_PERSON = "same_person", "Same person"
    OPPOSITE_BETTING = "opposite_betting", "Opposite betting"
    ADVANTAGE_PLAY = "advantage_play", "Advantage play"
    UNUSUAL_WIN = "unusual_win", "Unusual win"


MONEY_KINDS = (Kind.CASH_TOTAL, Kind.STRUCTURING, Kind.MINIMAL_PLAY, Kind.SAME_PERSON)
PLAY_KINDS = (Kind.OPPOSITE_BETTING, Kind.ADVANTAGE_PLAY, Kind.UNUSUAL_WIN)


class Alert(models.Model):
    """A case. The job opens it and adds evidence, and a person decides it. Both first lock this row."""

    class Status(models.TextChoices):
        OPEN = "open"
        CLOSED = "closed"

    class Decision(models.TextChoices):
        CLEARED = "cleared", "No cause for concern"
        CONFIRMED = "confirmed", "Confirmed"
        REPORTED = "reported", "Confirmed and reported"

    kind = models.CharField(max_length=24, choices=Kind)
    subject = models.CharField(max_length=64, editable=False)
    """Who it is about, as ids. More of the same kind about the same subject joins the open case."""
    players = models.ManyToManyField("accounts.User", related_name="alerts")
    dealer = models.ForeignKey("accounts.User", models.PROTECT, null=True, blank=True, related_name="+")
    summary = models.TextField(help_text="That of the latest evidence.")
    is_urgent = models.BooleanField("urgent", default=False)
    raised_at = models.DateTimeField()
    raised_day = models.DateField(db_index=True)
    evidence_at = models.DateTimeField("latest evidence")
    status = models.CharField(max_length=8, choices=Status, default=Status.OPEN)
    owner = models.ForeignKey("accounts.User", models.PROTECT, null=True, blank=True, related_name="+")
    decision = models.CharField(max_length=16, choices=Decision, blank=True)
    reason = models.CharField(max_length=200, blank=True)
    decided_by = models.ForeignKey("accounts.User", models.PROTECT, null=True, blank=True, related_name="+")
    decided_at = models.DateTimeField(null=True, blank=True)
    decided_day = models.DateField(null=True, blank=True)

    class Meta:
        permissions = [
            ("view_money_alert", "Can view alerts about money"),
            ("note_alert", "Can add a note to an alert"),
        ]
        indexes = [models.Index(name="alert_subject", fields=["kind", "subject"])]
        constraints = [
            models.UniqueConstraint(
                name="one_open_case", fields=["kind", "subject"], condition=Q(status="open")
            ),
            models.CheckConstraint(
                name="closed_case_has_a_decision",
                condition=Q(status="open", decision="", decided_at__isnull=True)
                | Q(
                    status="closed",
                    decided_by__isnull=False,
                    decided_at__isnull=False,
                    decided_day__isnull=False,
                )
                & ~Q(decision="")
                & ~Q(reason=""),
            ),
        ]
        triggers = [
            *guards.undeletable(),
            guards.frozen("subject_is_fixed", "kind subject dealer_id raised_at raised_day"),
            guards.refuse_update("decision_is_final", "OLD.status = 'closed'"),
        ]

    def __str__(self) -> str:
        return f"Alert {self.pk}"

    @property
    def is_about_play(self) -> bool:
        return self.kind in PLAY_KINDS


class Evidence(models.Model):
    """What a detector saw at one time. The latest row gives the whole picture. It holds no personal value."""

    alert = models.ForeignKey(Alert, models.PROTECT, related_name="evidence")
    found_at = models.DateTimeField()
    gaming_day = models.DateField(db_index=True)
    summary = models.TextField()
    figures = models.JSONField()
    """A list of `casino.risk.evidence.Figure`."""
    chart = models.JSONField()
    """A `casino.risk.evidence.Chart`."""
    basis = models.JSONField(default=dict)
    """What the detector counted, so that it does not raise the same facts again."""

    class Meta:
        verbose_name_plural = "evidence"
        default_permissions = ()
        triggers = guards.append_only()

    def __str__(self) -> str:
        return self.summary


class Note(models.Model):
    alert = models.ForeignKey(Alert, models.PROTECT, related_name="notes")
    author = models.ForeignKey("accounts.User", models.PROTECT, related_name="+")
    written_at = models.DateTimeField()
    gaming_day = models.DateField()
    text = models.TextField()

    class Meta:
        default_permissions = ()
        # Staff may type personal details here, so an erasure must be able to blank the text.
        triggers = [
            *guards.undeletable(),
            guards.frozen("writing_is_fixed", "alert_id author_id written_at gaming_day"),
            guards.refuse_update("text_is_only_erased", "NEW.text NOT IN (OLD.text, '')"),
        ]

    def __str__(self) -> str:
        return f"Note on alert {self.alert_id}"
