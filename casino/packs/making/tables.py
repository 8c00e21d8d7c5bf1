"""The rows of the CSV files that only a pack has. Each generator begins with its header."""

import json
from collections.abc import Iterator, Sequence
from datetime import date

from django.conf import settings
from django.contrib.auth.models import Permission
from django.utils.timezone import localtime
from psycopg.rows import tuple_row

from accounts.calendar import days
from accounts.core import money
from accounts.core.csv_cells import inert
from accounts.core.sql.snapshots import stream
from accounts.models import AuditEvent, Role, User
from baccarat.models import RuleSet
from casino.packs import contents
from casino.reports.kinds.common import CARRIED_BETS
from casino.reports.layout import FLAG_TEXT

Rows = Iterator[Sequence[object]]

_ENTRIES = """
    SELECT entry.id, gaming_day, to_char(created_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'), username,
        sequence, kind, book, amount, balance_after, bet_id, correction_id, cash_id, reverses_id, is_test
    FROM accounts_entry entry LEFT JOIN accounts_user person ON person.id = wallet_id
    WHERE gaming_day BETWEEN %(first)s AND %(last)s ORDER BY gaming_day, entry.id
"""
_PLAYERS = f"""
    SELECT player_id, username, is_test, sum(balance)::bigint, sum(stakes)::bigint, sum(held)::bigint FROM (
        SELECT wallet_id AS player_id, is_test, amount * (gaming_day < %(first)s)::int AS balance,
            0 AS stakes, 0 AS held
        FROM accounts_entry WHERE gaming_day <= %(last)s
        UNION ALL
        SELECT player_id, is_test, 0, stake, 0 FROM ({CARRIED_BETS}) bets
        WHERE placed_day < %(first)s AND coalesce(decided_day, 'infinity') >= %(first)s
        UNION ALL
        SELECT wallet_id, is_test, 0, 0, amount FROM accounts_cashmovement
        WHERE kind = 'withdrawal' AND requested_day < %(first)s AND coalesce(decided_day, 'infinity') >= %(first)s
        UNION ALL
        SELECT wallet_id, is_test, 0, 0, 0 FROM accounts_cashmovement WHERE requested_day <= %(last)s
    ) owed JOIN accounts_user person ON person.id = player_id
    GROUP BY player_id, username, is_test ORDER BY player_id, is_test
"""


def entries(first: date, last: date) -> Rows:
    yield contents.ENTRY_COLUMNS
    currency = settings.CASINO_CURRENCY
    for id, day, at, name, *row in stream(_ENTRIES, {"first": first, "last": last}, tuple_row):
        sequence, kind, book, amount, balance, *causes, is_test = row
        amounts = money.to_text(amount), money.to_text(balance)
        yield (
            id,
            day,
            at,
            inert(name or ""),
            sequence,
            kind,
            book,
            *amounts,
            *causes,
            currency,
            FLAG_TEXT[is_test],
        )


def players(first: date, last: date) -> Rows:
    yield contents.PLAYER_COLUMNS
    for id, name, is_test, *owed in stream(_PLAYERS, {"first": first, "last": last}, tuple_row):
        yield id, inert(name), FLAG_TEXT[is_test], *map(money.to_text, owed)


def rules(first: date, last: date) -> Rows:
    """Every version made by the period's end, since a correction may be paid under any of them."""
    yield (
        *("id", "table_id", "table", "version", "created_at", "created_by", "rules", "commission", "decks"),
        *("reshuffle", "cut_card", "spot", "odds", "minimum", "maximum"),
    )
    versions = RuleSet.objects.filter(created_at__lt=days.end_of(last)).select_related("table", "created_by")
    for each in versions.order_by("table", "version").iterator():
        for spot, lines in each.odds.items():
            yield (
                *(each.pk, each.table_id, inert(each.table.slug), each.version, each.created_at.isoformat()),
                *(inert(each.created_by.username), each.style, each.commission, each.decks),
                *(FLAG_TEXT[each.reshuffle], each.cut_card, spot, json.dumps(lines)),
                *map(money.to_text, each.limits[spot]),
            )


def staff(first: date, last: date) -> Rows:
    """A row for each role that someone held in the period, found by undoing the audit log's changes from today."""
    yield "id", "username", "role", "active", "from", "until"
    start, end = days.start_of(first), days.end_of(last)
    logged = AuditEvent.objects.filter(
        subject_type="accounts.user", action__in=["user_created", "user_changed"], gaming_day__gte=first
    )
    for user in User.objects.filter(is_staff=True).order_by("pk").iterator():
        held, until, spells = {"role": user.role, "is_active": user.is_active}, end, []
        for event in logged.filter(subject_id=str(user.pk)).order_by("-pk"):
            is_new = event.action == "user_created"
            if is_new or event.before.keys() & held.keys():
                spells.append((held, event.at, until))
                held = {name: event.before.get(name, value) for name, value in held.items()}
                until = start if is_new else min(event.at, end)
        for state, since, till in reversed([*spells, (held, start, until)]):
            if since < till:
                times = (localtime(instant).isoformat(timespec="seconds") for instant in (since, till))
                yield (
                    user.pk,
                    inert(user.username),
                    state["role"],
                    FLAG_TEXT[bool(state["is_active"])],
                    *times,
                )


def rights(first: date, last: date) -> Rows:
    yield "role", "right", "meaning"
    known = Permission.objects.values_list("content_type__app_label", "codename", "name")
    meanings = {f"{app}.{code}": name for app, code, name in known}
    yield Role.ADMIN, "*", "Can do all that any other role can, and manage staff"
    for role, held in settings.ROLE_PERMISSIONS.items():
        for right in sorted(held):
            yield role, right, meanings.get(right, "")
