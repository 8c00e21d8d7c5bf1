"""Making an approved import's accounts, in one transaction that play never waits long for.

The accounts carry no gaming day, so they are made before the day gate. Only the dated rows are written inside it.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time
from typing import NamedTuple, TypeVar

from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import make_password
from django.db import connection, transaction
from django.utils import timezone

from accounts import audit, ledger
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import money
from accounts.core.actions import action
from accounts.core.sql import stalls
from accounts.core.sql.batch import Batch, new_row
from accounts.identity import addresses, invitations
from accounts.imports import clashes, drafts
from accounts.imports.reading.results import Player, Problem, Reading
from accounts.models import CashMovement, Entry, OpeningBalance, PlayerImport, PlayerRecord, User, Wallet
from accounts.models.ledger import BreakKind
from accounts.models.people import name_key
from accounts.protection import breaks

T = TypeVar("T")
Report = Callable[[int], None]
"""Takes the progress, in percent."""

PLAYERS_AT_ONCE = 500
REASON = "Opening balance"


class ClashError(Exception):
    def __init__(self, problems: list[Problem]) -> None:
        self.problems = problems


class _Account(NamedTuple):
    user: User
    player: Player

    def wallet(self) -> Wallet:
        """As it stands before its opening balance."""
        until = self.player.excluded_until
        exclusion = {"break_kind": BreakKind.EXCLUSION, "break_until": _end_of(until)} if until else {}
        return new_row(Wallet, player=self.user, **exclusion)


@action
def apply(import_id: int, report: Report) -> None:
    stalls.allow(drafts.WORKING_SECONDS)
    approved = PlayerImport.objects.select_related("upload", "approval__requested_by").get(pk=import_id)
    if approved.status != PlayerImport.Status.APPROVED:
        return
    players = Reading.from_json(approved.upload.reading).players
    _require_none(clashes.among(players))
    # Otherwise every foreign key would be checked at the commit, inside the gate.
    _check_constraints("IMMEDIATE")
    accounts = [account for some in _in_turn(players, report, 5, 55) for account in _open_accounts(some)]
    if approved.invite:
        invitations.invite(*(user for user, player in accounts if not player.excluded_until))
    stalls.allow(0)
    _claim_addresses(accounts, report)
    while (moment := _write_dated_rows(approved, accounts, report)) is None:
        pass
    _check_constraints("DEFERRED")
    done = drafts.lock(import_id)
    done.progress, done.gaming_day = 100, moment.day
    drafts.finish(done, PlayerImport.Status.DONE)
    figures = {
        "players": done.player_count,
        "excluded": done.excluded_count,
        "total": money.to_text(done.total),
    }
    audit.event(moment, None, "import_done", done, after=figures).save()


def _open_accounts(players: Sequence[Player]) -> list[_Account]:
    users = User.objects.bulk_create(
        User(
            username=player.username,
            username_key=name_key(player.username),
            email=player.email,
            date_of_birth=player.date_of_birth,
            password=make_password(None),
        )
        for player in players
    )
    accounts = list(map(_Account, users, players))
    Wallet.objects.bulk_create(account.wallet() for account in accounts)
    records = [
        PlayerRecord(user=user, legal_name=player.name, member_number=player.member_number)
        for user, player in accounts
        if player.name or player.member_number
    ]
    for record in records:
        record.derive()
    PlayerRecord.objects.bulk_create(records)
    return accounts


def _claim_addresses(accounts: list[_Account], report: Report) -> None:
    """An address that an administrator enters needs no link. Unconfirmed, it would let a sign-up take the name."""
    if not (reachable := [account for account in accounts if account.user.email]):
        return
    addresses.lock_mailboxes()
    for some in _in_turn(reachable, report, 55, 70):
        _require_none(list(clashes.of_mailboxes([player for _, player in some])))
        batch = Batch()
        for user, _ in some:
            batch.add(new_row(EmailAddress, user_id=user.pk, email=user.email, verified=True, primary=True))
        batch.write()


def _write_dated_rows(approved: PlayerImport, accounts: list[_Account], report: Report) -> Moment | None:
    """None if it stepped out of the gate, and has to begin again.

    Bets queue behind anyone who waits to pass the gate alone, so this does not keep such a one waiting.
    """
    outside = transaction.savepoint()
    moment = days.enter()
    for some in _in_turn(accounts, report, 70, 99):
        _open_books(approved, some, moment)
        if days.someone_waits_alone():
            transaction.savepoint_rollback(outside)
            return None
    return moment


def _open_books(approved: PlayerImport, accounts: Sequence[_Account], moment: Moment) -> None:
    assert approved.approval
    asker, batch = approved.approval.requested_by, Batch()
    paid_in = []
    for account in accounts:
        wallet, balance = account.wallet(), account.player.balance
        facts = {"import": approved.pk, "balance": money.to_text(balance)}
        batch.add(audit.event(moment, asker, "player_imported", wallet, after=facts))
        if wallet.break_until:
            exclusion = {"break": breaks.describe(wallet)}
            batch.add(audit.event(moment, asker, "exclusion_started", wallet, str(approved), after=exclusion))
        if balance:
            cash = new_row(
                CashMovement,
                wallet_id=wallet.pk,
                kind=CashMovement.Kind.ADJUSTMENT,
                amount=balance,
                reason=REASON,
                reference=str(approved),
                is_test=False,
                requested_by_id=asker.pk,
                requested_at=moment.now,
                requested_day=moment.day,
                status=CashMovement.Status.DONE,
                decided_by_id=approved.approval.decided_by_id,
                decided_at=moment.now,
                decided_day=moment.day,
            )
            batch.add(cash)
            paid_in.append((wallet, cash))
    batch.assign_ids()
    for wallet, cash in paid_in:
        batch.add(new_row(OpeningBalance, cash_id=cash.pk, player_import_id=approved.pk))
        memo = f"Adjustment {cash.pk}, opening balance"
        ledger.post(batch, wallet, moment, Entry.Kind.ADJUSTMENT, cash.amount, memo, is_test=False, cash=cash)
    batch.write()


def _in_turn(rows: Sequence[T], report: Report, start: int, end: int) -> Iterator[Sequence[T]]:
    for first in range(0, len(rows), PLAYERS_AT_ONCE):
        report(start + (end - start) * first // len(rows))
        yield rows[first : first + PLAYERS_AT_ONCE]


def _end_of(day: date) -> datetime:
    """An exclusion until a date includes that date."""
    return timezone.make_aware(datetime.combine(day, time(23, 59, 59)))


def _require_none(problems: list[Problem]) -> None:
    if problems:
        raise ClashError(problems)


def _check_constraints(when: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"SET CONSTRAINTS ALL {when}")
