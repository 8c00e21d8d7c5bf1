from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Upper
from django.utils.translation import gettext as _

from accounts.models import guards


class CashMovement(models.Model):
    """A deposit, withdrawal or adjustment, from its request to its decision."""

    class Kind(models.TextChoices):
        DEPOSIT = "deposit"
        WITHDRAWAL = "withdrawal"
        ADJUSTMENT = "adjustment"

    class Status(models.TextChoices):
        PENDING = "pending"
        DONE = "done"
        DECLINED = "declined"

    class Tender(models.TextChoices):
        CASH = "cash"
        BANK = "bank"
        CARD = "card"
        OTHER = "other"

    BY_PARTNER = "partner"
    """The tender of a partner's transfer, which no cashier can choose. It is stored as the player's own doing."""

    wallet = models.ForeignKey("accounts.Wallet", models.PROTECT, related_name="cash_movements")
    kind = models.CharField(max_length=16, choices=Kind)
    amount = models.BigIntegerField(help_text="Above zero, except that an adjustment has a sign.")
    reason = models.CharField(max_length=200)
    reference = models.CharField(max_length=100, blank=True)
    is_test = models.BooleanField()
    requested_by = models.ForeignKey("accounts.User", models.PROTECT, related_name="+")
    requested_at = models.DateTimeField()
    requested_day = models.DateField(db_index=True)
    status = models.CharField(max_length=16, choices=Status, default=Status.PENDING)
    decided_by = models.ForeignKey("accounts.User", models.PROTECT, null=True, blank=True, related_name="+")
    decided_at = models.DateTimeField(null=True, blank=True)
    decided_day = models.DateField(null=True, blank=True, db_index=True)
    decision_note = models.CharField(max_length=200, blank=True)
    # These three are set when a cashier takes the movement up, which for a player's own request is at Pay.
    # Rows from earlier releases have none of them.
    tender = models.CharField(max_length=8, choices=Tender, blank=True, default="", db_default="")
    """Also empty for an adjustment, and when the caller named none."""
    cashier = models.ForeignKey(
        "accounts.User", models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    desk_day = models.DateField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(Upper("reference"), name="cash_reference")]
        constraints = [
            models.CheckConstraint(
                name="cash_amount_has_its_sign",
                condition=Q(amount__gt=0) | Q(kind="adjustment", amount__lt=0),
            ),
            models.CheckConstraint(
                name="cash_decision_is_dated",
                condition=Q(status="pending", decided_day__isnull=True)
                | ~Q(status="pending") & Q(decided_day__isnull=False, decided_by__isnull=False),
            ),
            models.CheckConstraint(
                name="adjustment_needs_two_people",
                condition=~Q(kind="adjustment", status="done", decided_by=F("requested_by")),
            ),
        ]
        triggers = [
            *guards.undeletable(),
            guards.frozen(
                "request_is_fixed",
                "wallet_id kind amount reason is_test requested_by_id requested_at requested_day",
            ),
            guards.frozen("tender_is_fixed", "tender cashier_id desk_day", once="OLD.cashier_id IS NOT NULL"),
            guards.refuse_update("decision_is_final", "OLD.status <> 'pending'"),
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.pk}"

    @property
    def local_name(self) -> str:
        """As `str` gives it, but in the reader's language."""
        if self.tender == self.BY_PARTNER:
            return _("Transfer in") if self.kind == self.Kind.DEPOSIT else _("Transfer out")
        names: dict[str, str] = {
            self.Kind.DEPOSIT: _("Deposit {number}"),
            self.Kind.WITHDRAWAL: _("Withdrawal {number}"),
            self.Kind.ADJUSTMENT: _("Adjustment {number}"),
        }
        return names[self.kind].format(number=self.pk)

    @property
    def was_cancelled(self) -> bool:
        """A player who cancels their withdrawal is stored as having declined it."""
        return bool(self.status == self.Status.DECLINED and self.decided_by_id == self.wallet_id)


class Handover(models.Model):
    """Money that the books have finished with, followed until it leaves the desk.

    That is a withdrawal that a second person approved, or a deposit in cash that was declined.
    """

    cash = models.OneToOneField(CashMovement, models.PROTECT, primary_key=True, related_name="handover")
    done_by = models.ForeignKey("accounts.User", models.PROTECT, null=True, blank=True, related_name="+")
    done_at = models.DateTimeField(null=True, blank=True, db_index=True)

    class Meta:
        triggers = [
            *guards.undeletable(),
            guards.refuse_update("handover_is_final", "OLD.done_at IS NOT NULL"),
        ]

    def __str__(self) -> str:
        return f"Handover of movement {self.pk}"


class Approval(models.Model):
    """Something that one member of staff asked for, and a second must agree to."""

    class Status(models.TextChoices):
        PENDING = "pending"
        APPROVED = "approved"
        DECLINED = "declined"

    kind = models.CharField(max_length=16)
    subject_id = models.BigIntegerField()
    summary = models.TextField()
    reason = models.CharField(max_length=200)
    requested_by = models.ForeignKey("accounts.User", models.PROTECT, related_name="+")
    requested_at = models.DateTimeField()
    status = models.CharField(max_length=16, choices=Status, default=Status.PENDING)
    decided_by = models.ForeignKey("accounts.User", models.PROTECT, null=True, blank=True, related_name="+")
    decided_at = models.DateTimeField(null=True, blank=True)
    decision_note = models.CharField(max_length=200, blank=True)

    class Meta:
        indexes = [models.Index(name="approval_subject", fields=["kind", "subject_id"])]
        constraints = [
            models.UniqueConstraint(
                name="one_pending_approval", fields=["kind", "subject_id"], condition=Q(status="pending")
            ),
            models.CheckConstraint(
                name="nobody_approves_their_own",
                condition=~Q(status="approved")
                | Q(decided_by__isnull=False) & ~Q(decided_by=F("requested_by")),
            ),
        ]
        triggers = [
            *guards.undeletable(),
            guards.frozen("request_is_fixed", "kind subject_id summary reason requested_by_id requested_at"),
            guards.refuse_update("decision_is_final", "OLD.status <> 'pending'"),
        ]

    def __str__(self) -> str:
        return self.summary
