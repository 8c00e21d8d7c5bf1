"""Reading the audit log: its values as text, and its export."""

import codecs
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import CharField, Max, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils.timezone import localtime

from accounts import audit
from accounts.core import rights
from accounts.core.csv_cells import csv_lines, inert
from accounts.models import AuditEvent, User

READ = "accounts.view_auditevent"
ROWS_PER_FETCH = 1000
_SECRET_SEARCH = "audit_export_filtered"
HEADINGS = "id time gaming_day who action subject_type subject_id subject reason before after player_name"

# Play has only the player's id at hand when it records a win.
_PLAYER_NAME = """
    SELECT username FROM accounts_user WHERE id = CASE jsonb_typeof(accounts_auditevent.after -> 'player')
        WHEN 'number' THEN (accounts_auditevent.after ->> 'player')::bigint END
"""
# Jumps along the index from one action to the next. DISTINCT would read every row.
_ACTIONS = """
    WITH RECURSIVE seen (action) AS (
        SELECT min(action) FROM accounts_auditevent
        UNION ALL
        SELECT (SELECT min(action) FROM accounts_auditevent WHERE action > seen.action)
        FROM seen WHERE action IS NOT NULL
    ) SELECT action FROM seen WHERE action IS NOT NULL
"""
# Stored keys never change, but the place in a shoe is now called a coup.
_LABELS = {"final_round": "final coup", "last_side_bet_round": "last coup for side bets"}


class Change(NamedTuple):
    name: str
    before: str
    after: str

    def __str__(self) -> str:
        return (
            f"{self.name}: {self.before} → {self.after or 'none'}"
            if self.before
            else f"{self.name}: {self.after}"
        )


class Secret(NamedTuple):
    """Events that only some readers of the log may know of."""

    prefix: str
    """Of their actions."""
    open_to: Callable[[User], Q | None]
    """Which of them a person may read. None means all."""


_secrets: dict[str, Secret] = {}


def keep_secret(secret: Secret) -> None:
    _secrets[secret.prefix] = secret


def _kept_from(user: User) -> dict[str, Q]:
    """The prefixes whose events this person may not all read, each with those that they may."""
    every = {prefix: secret.open_to(user) for prefix, secret in _secrets.items()}
    return {prefix: allowed for prefix, allowed in every.items() if allowed is not None}


def visible(user: User) -> QuerySet[AuditEvent]:
    """Whatever shows events to a person must start from these."""
    events = AuditEvent.objects.all()
    for prefix, allowed in _kept_from(user).items():
        events = events.filter(~Q(action__startswith=prefix) & ~Q(action=_SECRET_SEARCH) | allowed)
    return events


def actions(user: User | None = None) -> list[str]:
    """Every action that the log holds, or that this person may read, in alphabetical order."""
    with connection.cursor() as cursor:
        cursor.execute(_ACTIONS)
        every = [action for (action,) in cursor.fetchall()]
    if not user or not (prefixes := _kept_from(user)):
        return every
    guarded, events = (*prefixes, _SECRET_SEARCH), visible(user)
    return [each for each in every if not each.startswith(guarded) or events.filter(action=each).exists()]


def with_names(events: QuerySet[AuditEvent]) -> QuerySet[AuditEvent]:
    """Lets `changes` and the export name a player whom an event knows only by id."""
    return events.annotate(player_name=RawSQL(_PLAYER_NAME, (), CharField()))


def changes(event: AuditEvent) -> list[Change]:
    """One for each value that differs. A nested value, such as one spot's odds, gets its own."""
    before, after = dict(_flat(event.before)), dict(_flat(event.after))
    if name := getattr(event, "player_name", None):
        after["player"] = name
    every = (Change(name, before.get(name, ""), after.get(name, "")) for name in sorted(before | after))
    return [change for change in every if change.before != change.after]


def _flat(values: Mapping[str, Any], within: str = "") -> Iterator[tuple[str, str]]:
    for key, value in values.items():
        name = within + _LABELS.get(key, key.replace("_", " "))
        if isinstance(value, dict):
            yield from _flat(value, f"{name}, ")
        else:
            yield name, _text(value)


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def export(user: User, events: QuerySet[AuditEvent], filters: Mapping[str, str]) -> Iterator[bytes]:
    """These events as CSV, oldest first. The export is recorded before its first byte, and is not in it."""
    rights.require(user, READ)
    newest = visible(user).aggregate(id=Max("pk"))["id"] or 0
    if filters and _secrets and not _kept_from(user):  # What they searched for could give a secret away.
        audit.record(user, _SECRET_SEARCH, "Audit log", after=filters)
        filters = {}
    audit.record(user, "audit_exported", "Audit log", after={**filters, "up_to_event": newest})
    return _csv(events.filter(pk__lte=newest).select_related("actor").order_by("pk"))


def _csv(events: QuerySet[AuditEvent]) -> Iterator[bytes]:
    # Excel needs the mark to read UTF-8, and a stream cannot know in advance whether it will be all ASCII.
    yield codecs.BOM_UTF8 + _lines([HEADINGS.split()])
    reached = 0
    while batch := list(events.filter(pk__gt=reached)[:ROWS_PER_FETCH]):
        yield _lines(map(_cells, batch))
        reached = batch[-1].pk


def _cells(event: AuditEvent) -> list[str]:
    return [
        str(event.pk),
        localtime(event.at).isoformat(timespec="seconds"),
        event.gaming_day.isoformat(),
        event.actor.username if event.actor else "",
        event.action,
        event.subject_type,
        event.subject_id,
        event.subject,
        event.reason,
        *(json.dumps(values, ensure_ascii=False) if values else "" for values in (event.before, event.after)),
        getattr(event, "player_name", None) or "",
    ]


def _lines(rows: Iterable[list[str]]) -> bytes:
    return csv_lines(map(inert, row) for row in rows).encode()
