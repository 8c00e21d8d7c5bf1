from datetime import timedelta

import pgtrigger
from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy, pgettext_lazy

from accounts.models import guards
from accounts.models.protection import ADD_TO_PLAYER_DAYS


class BreakKind(models.TextChoices):
    TIME_OUT = "time_out", gettext_lazy("Time-out")
    EXCLUSION = "exclusion", gettext_lazy("Self-exclusion")


# The new balance must match a stored entry. It is not enough that the change comes from a trigger,
# because anyone can put a trigger on a temporary table. An entry that is ahead of its wallet exists only during
# the statement that inserts it, and that statement fails unless `apply_to_wallet` is what moves the wallet.
_FOLLOWS_A_LATER_ENTRY = """NEW.last_sequence > OLD.last_sequence AND NEW.balance = (
    SELECT balance_after FROM accounts_entry WHERE wallet_id = NEW.player_id AND sequence = NEW.last_sequence
)"""


class Wallet(models.Model):
    """A player's balance, block and break. All that a player does locks this row, and so happens in turn.

    Its id is the player's. Only inserting an entry can change the balance.
    """

    player = models.OneToOneField("accounts.User", models.PROTECT, primary_key=True)
    balance = models.BigIntegerField(default=0, editable=False)
    last_sequence = models.BigIntegerField(default=0, editable=False)
    is_test = models.BooleanField("test player", default=False)
    blocked_reason = models.CharField(max_length=200, blank=True)
    # What every bet must check is on this row, which the bet has locked and read anyway.
    break_kind = models.CharField(max_length=16, choices=BreakKind, blank=True, editable=False)
    break_until = models.DateTimeField(null=True, editable=False)
    has_limits = models.BooleanField(default=False, editable=False, help_text="Ever had any.")
    tier = models.ForeignKey(
        "accounts.Tier", models.PROTECT, null=True, editable=False, related_name="+", db_index=False
    )
    """A trigger copies it from the player's record."""
    maximums = models.JSONField(default=dict, db_default={}, editable=False)
    """The player's own maximum stakes, by the game's kinds of bet. Each comes before their tier's."""
    partner_id = models.BigIntegerField(null=True, editable=False)
    """The same as the player's. It is no foreign key, since this app knows partners only by number."""
    last_bet_at = models.DateTimeField(null=True, editable=False)
    played_today = models.DurationField(default=timedelta, editable=False, help_text="As of the last bet.")
    check_minutes = models.PositiveSmallIntegerField("reality check interval", null=True, editable=False)
    check_due_in = models.DurationField(default=timedelta, editable=False, help_text="As of the last bet.")

    class Meta:
        verbose_name = "player"  # The back office's page for a player is their wallet's.
        triggers = [
            guards.refuse_update(
                "breaks_are_never_shortened", "OLD.break_until > coalesce(NEW.break_until, '-infinity')"
            ),
            *guards.undeletable(),
            guards.frozen("partner_is_fixed", "partner_id"),
            guards.refuse("starts_empty", pgtrigger.Insert, "NEW.balance <> 0 OR NEW.last_sequence <> 0"),
            guards.refuse(
                "moved_only_by_entries",
                pgtrigger.Update,
                guards.any_changed("balance last_sequence"),
                unless=_FOLLOWS_A_LATER_ENTRY,
            ),
        ]

    def __str__(self) -> str:
        return str(self.player)


class Kind(models.TextChoices):
    DEPOSIT = "deposit", pgettext_lazy("ledger entry", "Deposit")
    WITHDRAWAL = "withdrawal", pgettext_lazy("ledger entry", "Withdrawal")
    RELEASE = "release", pgettext_lazy("ledger entry", "Withdrawal declined")
    ADJUSTMENT = "adjustment", pgettext_lazy("ledger entry", "Adjustment")
    STAKE = "stake", pgettext_lazy("ledger entry", "Stake")
    PAYOUT = "payout", pgettext_lazy("ledger entry", "Pay-out")
    REVERSAL = "reversal", pgettext_lazy("ledger entry", "Reversal")


class Book(models.TextChoices):
    CAGE = "cage"
    GAME = "game"
    HELD = "held", "Held withdrawals"
    ADJUSTMENTS = "adjustments"


# Each entry implies where its wallet stood before the statement. If all of a wallet's entries imply the place
# where it really stands, they follow from it and from each other, with no gap. The UPDATE's conditions are
# written so that they rule out a hash join, which would read every wallet.
_APPLY_TO_WALLET = """
    DECLARE
        entries bigint; applied bigint; first_day date; has_reversals boolean;
    BEGIN
        SELECT count(*), min(gaming_day), count(reverses_id) > 0 INTO entries, first_day, has_reversals FROM added;
        IF first_day <= (SELECT closed_through FROM accounts_house WHERE id = 1) THEN
            RAISE check_violation USING MESSAGE = 'the gaming day of this entry is closed';
        END IF;
        IF has_reversals THEN
            PERFORM FROM added WHERE reverses_id IS NOT NULL AND (
                SELECT kind <> 'reversal' AND amount = -added.amount AND (wallet_id, book, is_test, bet_id)
                    IS NOT DISTINCT FROM (added.wallet_id, added.book, added.is_test, added.bet_id)
                FROM accounts_entry WHERE id = added.reverses_id
            ) IS NOT TRUE;
            IF FOUND THEN
                RAISE check_violation USING MESSAGE = 'a reversal is the exact opposite of an earlier entry';
            END IF;
        END IF;
        WITH moved AS (
            UPDATE accounts_wallet SET balance = balance + run.amount, last_sequence = last_sequence + run.length
            FROM (
                SELECT wallet_id, min(old_sequence) AS old_sequence, min(old_balance) AS old_balance,
                    count(*) AS length, sum(amount) AS amount
                FROM (
                    SELECT wallet_id, amount, sequence - row_number() OVER so_far AS old_sequence,
                        balance_after - sum(amount) OVER so_far AS old_balance
                    FROM added WINDOW so_far AS (PARTITION BY wallet_id ORDER BY id ROWS UNBOUNDED PRECEDING)
                ) entry
                GROUP BY wallet_id
                HAVING min(old_sequence) = max(old_sequence) AND min(old_balance) = max(old_balance)
            ) run
            WHERE player_id = ANY(ARRAY[run.wallet_id])
                AND last_sequence - old_sequence = 0 AND balance - old_balance = 0
            RETURNING run.length
        )
        SELECT coalesce(sum(length), 0) INTO applied FROM moved;
        IF applied <> entries THEN
            RAISE check_violation USING MESSAGE = 'this entry does not follow from the last one in its wallet';
        END IF;
        RETURN NULL;
    END;
"""


class Entry(models.Model):
    """One transfer between a wallet and a house book. A positive amount goes to the wallet."""

    Kind = Kind
    Book = Book

    wallet = models.ForeignKey(Wallet, models.PROTECT, related_name="entries", db_index=False)
    sequence = models.BigIntegerField()
    amount = models.BigIntegerField()
    balance_after = models.BigIntegerField()
    # Not a foreign key, since this app knows no game. Reconciliation checks it from the other side.
    bet_id = models.BigIntegerField(null=True, blank=True)
    # Nor is this. It marks the pay-outs and reversals that the correction of a bet's result posted.
    correction_id = models.BigIntegerField(null=True, blank=True)
    cash = models.ForeignKey(
        "accounts.CashMovement", models.PROTECT, null=True, blank=True, related_name="entries", db_index=False
    )
    reverses = models.ForeignKey("self", models.PROTECT, null=True, blank=True, db_index=False)
    created_at = models.DateTimeField()
    gaming_day = models.DateField(db_index=True)
    is_test = models.BooleanField()
    kind = models.CharField(max_length=16, choices=Kind)
    book = models.CharField(max_length=16, choices=Book)
    memo = models.TextField()

    # Not stored. `accounts.ledger.descriptions.describe` sets them for pages.
    heading: str
    description: str

    class Meta:
        verbose_name_plural = "entries"
        indexes = [
            # Stakes and pay-outs are left out, so that a bet does not have to update this index.
            models.Index(name="entry_rare_kind", fields=["kind"], condition=~Q(kind__in=["stake", "payout"])),
        ]
        constraints = [
            models.UniqueConstraint(name="entry_sequence", fields=["wallet", "sequence"]),
            models.UniqueConstraint(
                "bet_id",
                "kind",
                Coalesce("reverses", "correction_id", 0, output_field=models.BigIntegerField()),
                name="one_stake_and_payout_per_bet",
                condition=Q(bet_id__isnull=False),
            ),
            models.UniqueConstraint(
                name="one_reversal_per_entry", fields=["reverses"], condition=Q(reverses__isnull=False)
            ),
            models.UniqueConstraint(
                name="one_entry_per_cash_step", fields=["cash", "kind"], condition=Q(cash__isnull=False)
            ),
            models.CheckConstraint(
                name="no_overdraft",
                condition=Q(balance_after__gte=0) | Q(amount__gt=0) | Q(kind=Kind.REVERSAL),
            ),
            models.CheckConstraint(
                name="entry_fits_its_kind",
                condition=~Q(amount=0)
                & (
                    Q(kind=Kind.STAKE, book=Book.GAME, amount__lt=0)
                    | Q(kind=Kind.PAYOUT, book=Book.GAME, amount__gt=0)
                    | Q(kind=Kind.REVERSAL, book=Book.GAME)
                    | Q(kind=Kind.DEPOSIT, book=Book.CAGE, amount__gt=0)
                    | Q(kind=Kind.WITHDRAWAL, book=Book.HELD, amount__lt=0)
                    | Q(kind=Kind.RELEASE, book=Book.HELD, amount__gt=0)
                    | Q(kind=Kind.ADJUSTMENT, book=Book.ADJUSTMENTS)
                ),
            ),
            models.CheckConstraint(
                name="entry_has_one_cause",
                condition=Q(book=Book.GAME, bet_id__isnull=False, cash__isnull=True)
                | ~Q(book=Book.GAME) & Q(bet_id__isnull=True, cash__isnull=False),
            ),
            models.CheckConstraint(
                name="corrections_move_only_payouts",
                condition=Q(correction_id__isnull=True)
                | Q(correction_id__gt=0) & (Q(kind=Kind.PAYOUT) | Q(kind=Kind.REVERSAL, amount__lt=0)),
            ),
            models.CheckConstraint(
                name="only_reversals_reverse",
                condition=Q(kind=Kind.REVERSAL, reverses__isnull=False)
                | ~Q(kind=Kind.REVERSAL) & Q(reverses__isnull=True),
            ),
        ]
        triggers = [
            *guards.append_only(),
            guards.StatementTrigger(
                name="apply_to_wallet",
                operation=pgtrigger.Insert,
                referencing=pgtrigger.Referencing(new="added"),
                func=_APPLY_TO_WALLET,
            ),
            guards.StatementTrigger(
                name="count_in_player_days",
                operation=pgtrigger.Insert,
                referencing=pgtrigger.Referencing(new="added"),
                func=ADD_TO_PLAYER_DAYS,
            ),
        ]

    def __str__(self) -> str:
        return f"Entry {self.pk}"
