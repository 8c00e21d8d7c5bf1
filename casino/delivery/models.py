from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Lower

from casino.reports.models import Report


class Schedule(models.Model):
    """Which reports go to whom, and how often. It is paused and never deleted, since deliveries refer to it."""

    class Frequency(models.TextChoices):
        DAILY = "daily", "Daily"
        WEEKLY = "weekly", "Weekly, Monday to Sunday"
        MONTHLY = "monthly", "Monthly"

    name = models.CharField(max_length=60)
    frequency = models.CharField(max_length=8, choices=Frequency, default=Frequency.DAILY)
    kinds = ArrayField(models.CharField(max_length=16), blank=True, default=list)
    """With none, the mail carries only the seal."""
    format = models.CharField(max_length=4, choices=Report.Format, default=Report.Format.XLSX)
    csv_style = models.CharField(max_length=16, choices=Report.CsvStyle, default=Report.CsvStyle.COMMA)
    group_by = models.CharField(max_length=16, blank=True)
    table = models.ForeignKey(
        "baccarat.Table", models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    player = models.ForeignKey(
        "accounts.User", models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    links_only = models.BooleanField(default=False)
    recipients = models.ManyToManyField("accounts.User", related_name="+")
    saved_by = models.ForeignKey("accounts.User", models.PROTECT, related_name="+", db_index=False)
    """Its reports are asked for in this name. They go on if that person leaves."""
    is_paused = models.BooleanField(default=False)
    next_day = models.DateField()
    """The first gaming day that no delivery covers yet. It moves in the transaction that makes a delivery."""
    moved_at = models.DateTimeField()
    """When it was last saved, resumed or moved on. It is not late before it has had time since then."""

    class Meta:
        default_permissions = ("add", "change", "view")
        constraints = [models.UniqueConstraint(Lower("name"), name="one_schedule_per_name")]

    def __str__(self) -> str:
        return self.name


class Delivery(models.Model):
    """One period of a schedule, from making its reports until everyone has them."""

    class Status(models.TextChoices):
        PREPARING = "preparing"
        SENDING = "sending"
        SENT = "sent"
        FAILED = "failed"
        DISMISSED = "dismissed"

    schedule = models.ForeignKey(Schedule, models.PROTECT, related_name="deliveries", db_index=False)
    first_day = models.DateField()
    last_day = models.DateField()
    reports = models.ManyToManyField(Report, related_name="+")
    status = models.CharField(max_length=16, choices=Status, default=Status.PREPARING, db_index=True)
    problem = models.TextField(blank=True)
    begun_at = models.DateTimeField()
    sent_at = models.DateTimeField(null=True)
    retries = models.PositiveSmallIntegerField(default=0)
    """How often its failed reports have been made again."""
    retry_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ("change", "view")
        verbose_name_plural = "deliveries"
        constraints = [
            models.CheckConstraint(name="delivery_days_in_order", condition=Q(first_day__lte=F("last_day"))),
            models.UniqueConstraint(
                name="one_delivery_per_period", fields=["schedule", "first_day", "last_day"]
            ),
        ]

    def __str__(self) -> str:
        return f"Delivery {self.pk}"

    @property
    def period(self) -> str:
        return Report(first_day=self.first_day, last_day=self.last_day).period


class Copy(models.Model):
    """One mail of a delivery, and what it held. The outbox's row says what became of it."""

    mail = models.OneToOneField("accounts.OutgoingMail", models.PROTECT, primary_key=True, related_name="+")
    delivery = models.ForeignKey(Delivery, models.PROTECT, related_name="copies")
    asked_by = models.ForeignKey("accounts.User", models.PROTECT, null=True, related_name="+", db_index=False)
    """Empty if the schedule sent it."""
    address = models.CharField(max_length=254, blank=True)
    contents = models.JSONField(default=list)
    """A line for each file, link and seal, as of the latest attempt."""

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Mail {self.pk} of delivery {self.delivery_id}"
