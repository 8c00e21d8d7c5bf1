from django.db import models
from django.db.models import F, Q


class Report(models.Model):
    """A report that was asked for, and the record of the job that makes it."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    class Format(models.TextChoices):
        XLSX = "xlsx", "Excel (XLSX)"
        CSV = "csv", "CSV"
        ZIP = "zip", "ZIP"

    class CsvStyle(models.TextChoices):
        COMMA = "comma", "Commas, with decimal points: 1234.50"
        SEMICOLON = "semicolon", "Semicolons, with decimal commas: 1234,50"

    kind = models.CharField(max_length=16)
    format = models.CharField(max_length=4, choices=Format)
    csv_style = models.CharField(
        max_length=16, choices=CsvStyle, default=CsvStyle.COMMA, db_default=CsvStyle.COMMA
    )
    group_by = models.CharField(max_length=16, blank=True, db_default="", default="")
    first_day = models.DateField()
    last_day = models.DateField()
    table = models.ForeignKey(
        "baccarat.Table", models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    player = models.ForeignKey(
        "accounts.User", models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    requested_by = models.ForeignKey(
        "accounts.User", models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    requested_at = models.DateTimeField()
    status = models.CharField(max_length=8, choices=Status, default=Status.QUEUED, db_index=True)
    queued_at = models.DateTimeField(help_text="When the job was last sent to the broker.")
    attempts = models.PositiveSmallIntegerField(default=0)
    progress = models.PositiveSmallIntegerField(default=0, help_text="In percent.")
    error = models.TextField(blank=True)
    file = models.FileField(
        blank=True, help_text="Each attempt has its own name. The file is whole only once the report is done."
    )
    made_at = models.DateTimeField(null=True, blank=True, help_text="When the books were read.")
    provisional = models.BooleanField(null=True, blank=True)
    rows = models.PositiveBigIntegerField(null=True, blank=True)
    totals = models.JSONField(default=dict, blank=True)

    class Meta:
        default_permissions = ("add", "view")
        permissions = [("use_revenue_report", "Can ask for and read revenue reports")]
        constraints = [
            models.CheckConstraint(name="report_days_in_order", condition=Q(first_day__lte=F("last_day"))),
            models.CheckConstraint(name="done_report_has_a_file", condition=~Q(status="done", file="")),
            models.UniqueConstraint(
                name="one_report_per_closed_day", fields=["kind", "last_day"], condition=Q(requested_by=None)
            ),
        ]

    def __str__(self) -> str:
        return f"Report {self.pk}"

    @property
    def in_progress(self) -> bool:
        return self.status in (self.Status.QUEUED, self.Status.RUNNING)

    @property
    def period(self) -> str:
        return (
            str(self.first_day) if self.first_day == self.last_day else f"{self.first_day} to {self.last_day}"
        )

    @property
    def requester(self) -> str:
        return self.requested_by.username if self.requested_by else "The system"

    @property
    def pages_name(self) -> str:
        """Where the rows are kept for the screen, beside the file."""
        return f"{self.file.name}.pages"

    @property
    def download_name(self) -> str:
        return f"{self.kind}-{self.period.replace(' ', '-')}-{self.pk}.{self.format}"


class Preference(models.Model):
    """What a member of staff last chose in the admin form. The API never reads or changes it."""

    user = models.OneToOneField("accounts.User", models.CASCADE, primary_key=True, related_name="+")
    csv_style = models.CharField(max_length=16, choices=Report.CsvStyle)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Report preferences of user {self.pk}"
