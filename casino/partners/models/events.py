"""Partners' events, and the triggers that write each one in the statement that causes it.

Triggers cost a bet no round trip, and no way of settling, voiding or excluding can forget them. They hang on proxy
models, because the apps that own those tables know nothing of partners.
"""

import pgtrigger
from django.contrib.postgres.functions import RandomUUID
from django.db import models
from django.db.models import Q

from accounts.models import Wallet, guards
from baccarat.models import Bet, CorrectedBet
from casino.partners.models.partners import Partner
from casino.partners.models.players import PartnerPlayer
from casino.partners.models.transfers import Transfer


class Event(models.Model):
    """Ids are not in commit order, so the feed goes by `position`, which is given after the commit."""

    class Type(models.TextChoices):
        BET_SETTLED = "bet.settled", "bet.settled"
        BET_VOIDED = "bet.voided", "bet.voided"
        BET_CORRECTED = "bet.corrected", "bet.corrected"
        TRANSFER_COMPLETED = "transfer.completed", "transfer.completed"
        PLAYER_EXCLUDED = "player.excluded", "player.excluded"

    # A foreign key's check would have every bet lock its partner's row. Neither parent can be deleted.
    partner = models.ForeignKey(
        Partner, models.PROTECT, related_name="events", db_index=False, db_constraint=False
    )
    player = models.ForeignKey(
        PartnerPlayer, models.PROTECT, related_name="+", db_index=False, db_constraint=False
    )
    position = models.BigIntegerField("sequence", null=True)
    """Counts from 1 for each partner, with no gap."""
    nonce = models.UUIDField(db_default=RandomUUID())
    """After a restore, ids and positions are used again. This tells the new events from the lost ones."""
    created_at = models.DateTimeField()
    type = models.CharField(max_length=24, choices=Type)
    facts = models.JSONField()
    """Amounts are in minor units. The player's external id is left out, so that it can be erased."""

    class Meta:
        default_permissions = ()
        indexes = [models.Index(name="event_unplaced", fields=["partner", "id"], condition=Q(position=None))]
        constraints = [
            models.UniqueConstraint(
                name="one_event_per_position",
                fields=["partner", "position"],
                condition=Q(position__isnull=False),
            )
        ]
        triggers = [
            *guards.undeletable(),
            guards.frozen("event_is_fixed", "id partner_id player_id nonce created_at type facts"),
            guards.refuse_update("position_is_final", "OLD.position IS NOT NULL"),
        ]

    def __str__(self) -> str:
        return self.public_id

    @property
    def public_id(self) -> str:
        return public_id(self.pk, self.nonce.hex)


def public_id(event_id: int, nonce: str) -> str:
    return f"evt_{event_id}_{nonce[-12:]}"


def _write(rows: str, player: str, type: str, facts: str, *, where: str = "true", order: str = "1") -> str:
    """A trigger's body. OFFSET keeps to one look-up for each row, however many the plan was first made for."""
    theirs = f"""{rows}, LATERAL (
        SELECT partner_id, user_id FROM partners_partnerplayer WHERE user_id = {player} OFFSET 0
    ) theirs"""
    # Asking first spares the house's own players the cost of starting an insert.
    return f"""
        IF NOT EXISTS (SELECT FROM {theirs}) THEN RETURN NULL; END IF;
        INSERT INTO partners_event (partner_id, player_id, created_at, type, facts)
        SELECT theirs.partner_id, theirs.user_id, clock_timestamp(), {type}, {facts}
        FROM {theirs} WHERE {where} ORDER BY {order};
        RETURN NULL;
    """


def _after(name: str, operation: pgtrigger.Operation, func: str, **tables: str) -> guards.Trigger:
    referencing = pgtrigger.Referencing(new="written", **tables)
    return guards.StatementTrigger(name=name, operation=operation, referencing=referencing, func=func)


_OF_BET = """'bet', bet.id, 'round', bet.round_id, 'spot', bet.spot, 'stake', bet.stake, 'test_player', bet.is_test,
    'table', (
        SELECT slug FROM baccarat_table WHERE id = (SELECT table_id FROM baccarat_round WHERE id = bet.round_id)
    )"""
_SETTLED = f"""jsonb_build_object(
    {_OF_BET}, 'result', bet.result, 'returned', bet.returned, 'gaming_day', bet.settled_day
)"""
_VOIDED = f"""jsonb_build_object(
    {_OF_BET}, 'was_settled', bet.settled_day IS NOT NULL, 'gaming_day', bet.voided_day,
    'returned', coalesce(
        (SELECT returned FROM baccarat_correctedbet WHERE bet_id = bet.id ORDER BY correction_id DESC LIMIT 1),
        bet.returned
    )
)"""
_CORRECTED = f"""jsonb_build_object(
    {_OF_BET}, 'result', fix.result, 'returned', fix.returned, 'previous_returned', fix.previous_returned,
    'gaming_day', fix.gaming_day
)"""
_TRANSFERRED = """jsonb_build_object(
    'id', external_id, 'direction', direction, 'amount', amount, 'balance', balance_after, 'test_player', is_test,
    'gaming_day', gaming_day
)"""


class WatchedBet(Bet):
    class Meta:
        proxy = True
        default_permissions = ()
        triggers = [
            # At a private table a bet is stored already settled.
            _after(
                "tell_partner_of_new",
                pgtrigger.Insert,
                _write(
                    "written bet",
                    "bet.player_id",
                    "'bet.settled'",
                    _SETTLED,
                    where="bet.settled_day IS NOT NULL",
                    order="bet.id",
                ),
            ),
            _after(
                "tell_partner_of_change",
                pgtrigger.Update,
                _write(
                    "written bet",
                    "bet.player_id",
                    "CASE WHEN bet.voided_day IS NULL THEN 'bet.settled' ELSE 'bet.voided' END",
                    f"CASE WHEN bet.voided_day IS NULL THEN {_SETTLED} ELSE {_VOIDED} END",
                    where="""NOT bet.taken_back AND (bet.voided_day IS NOT NULL OR bet.settled_day IS NOT NULL
                        AND bet.id NOT IN (SELECT id FROM earlier WHERE settled_day IS NOT NULL))""",
                    order="bet.id",
                ),
                old="earlier",
            ),
        ]


class WatchedCorrectedBet(CorrectedBet):
    class Meta:
        proxy = True
        default_permissions = ()
        triggers = [
            _after(
                "tell_partner",
                pgtrigger.Insert,
                _write(
                    "written fix, LATERAL (SELECT * FROM baccarat_bet WHERE id = fix.bet_id OFFSET 0) bet",
                    "bet.player_id",
                    "'bet.corrected'",
                    _CORRECTED,
                    where="fix.returned <> fix.previous_returned",
                    order="bet.id",
                ),
            )
        ]


class WatchedTransfer(Transfer):
    class Meta:
        proxy = True
        default_permissions = ()
        triggers = [
            _after(
                "tell_partner",
                pgtrigger.Insert,
                _write(
                    "written", "written.player_id", "'transfer.completed'", _TRANSFERRED, order="written.id"
                ),
            )
        ]


class WatchedWallet(Wallet):
    class Meta:
        proxy = True
        default_permissions = ()
        triggers = [
            guards.Trigger(
                name="tell_partner",
                when=pgtrigger.After,
                operation=pgtrigger.UpdateOf("break_kind", "break_until"),
                condition=pgtrigger.Condition(f"({guards.any_changed('break_kind break_until')})"),
                func=_write(
                    "(SELECT) one",
                    "NEW.player_id",
                    "'player.excluded'",
                    "jsonb_build_object('kind', NEW.break_kind, 'until', NEW.break_until)",
                    where="NEW.break_until IS NOT NULL",
                ),
            )
        ]
