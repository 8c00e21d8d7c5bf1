"""All that the house holds about one player, as a JSON file for them. Alerts are never in it."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import F, QuerySet

from accounts import audit
from accounts.calendar import days
from accounts.core import money, rights
from accounts.core.actions import action
from accounts.core.rates import allowances
from accounts.core.refusals import Code, Refusal
from accounts.identity import records, two_factor
from accounts.models import PlayerRecord, TermsAcceptance, User

PERMISSION = "accounts.export_player"
ROWS_PER_READ = 2000

Row = Mapping[str, Any]
Part = Callable[[User], Iterable[Row]]

_registered: dict[str, Part] = {}


def register(name: str, part: Part) -> None:
    """Add a list to the file."""
    _registered[name] = part


def of(staff: User, player_id: int, *, with_remarks: bool) -> Iterator[str]:
    """The export is recorded before its first byte. The remarks are staff's notes, tags and reason for a block."""
    rights.require(staff, PERMISSION)
    player = User.objects.select_related("wallet").filter(wallet=player_id).first()
    if player is None:
        raise Refusal(Code.NOT_FOUND, "There is no such player.")
    audit.record(staff, "player_exported", player.wallet, after={"with_remarks": with_remarks})
    return _pieces(player, _account(player, with_remarks), with_remarks)


@action
def own(player: User) -> Iterator[str]:
    """A player's own download. Like their Wallet page, it does not say that a document was rejected."""
    audit.record(player, "player_exported", player.wallet, after={"with_remarks": False})
    allowances.spend(player.pk, allowances.DATA_DOWNLOADS)
    account = dict(_account(player, with_remarks=False))
    if account["verification"] == PlayerRecord.Verification.REJECTED:
        account["verification"] = PlayerRecord.Verification.UNVERIFIED
    return _pieces(player, account, with_remarks=False)


def in_pages(rows: QuerySet[Any, Any], key: str = "id") -> Iterator[Row]:
    """A query for each page, so that a slow download keeps no transaction open."""
    rest = rows = rows.order_by(key)
    while page := list(rest[:ROWS_PER_READ]):
        rest = rows.filter(**{f"{key}__gt": page[-1][key]})
        yield from page


def with_amounts(rows: Iterable[Row], *names: str) -> Iterator[Row]:
    """Minor units become decimal strings, as in the API."""
    for row in rows:
        yield dict(row) | {name: money.to_text(row[name]) for name in names if row[name] is not None}


def _pieces(player: User, account: Row, with_remarks: bool) -> Iterator[str]:
    yield f'{{"exported_at": {_json(days.now())},\n"account": {_json(account)}'
    lists = _lists(player, with_remarks) | {name: part(player) for name, part in _registered.items()}
    for name, rows in lists.items():
        lines = [f',\n"{name}": [']
        for number, row in enumerate(rows):
            lines.append(f"{',' if number else ''}\n  {_json(row)}")
            if len(lines) >= ROWS_PER_READ:
                yield "".join(lines)
                lines.clear()
        yield "".join(lines) + "]"
    yield "}\n"


def _account(player: User, with_remarks: bool) -> Row:
    record, wallet = records.of(player), player.wallet
    remarks = {"tags": record.tags, "blocked_reason": wallet.blocked_reason} if with_remarks else {}
    return {
        "username": player.username,
        "email": player.email,
        **records.details(player),
        "verification": record.verification,
        "tier": record.tier and record.tier.name,
        "opened_at": player.date_joined,
        "closed": not player.is_active,
        "erased_at": record.erased_at,
        "language": player.language,
        "browser_language": player.browser_language,
        "preferences": player.preferences,
        "two_factor": bool(two_factor.app_of(player)),
        "balance": money.to_text(wallet.balance),
        "currency": settings.CASINO_CURRENCY,
        "blocked": bool(wallet.blocked_reason),
        "own_maximums": {kind: money.to_text(amount) for kind, amount in wallet.maximums.items()},
        "break_kind": wallet.break_kind,
        "break_until": wallet.break_until,
        "reality_check_minutes": wallet.check_minutes,
        **remarks,
    }


def _lists(player: User, with_remarks: bool) -> dict[str, Iterable[Row]]:
    wallet = player.wallet
    cash = wallet.cash_movements.values(
        "id", "kind", "tender", "amount", "status", "reference", "requested_at", "decided_at"
    )
    entries = wallet.entries.values(
        "sequence", "gaming_day", "created_at", "kind", "amount", "balance_after", "memo"
    )
    accepted = TermsAcceptance.objects.filter(player=player)
    return {
        "email_addresses": EmailAddress.objects.filter(user=player).values("email", "verified"),
        **({"notes": in_pages(player.notes.values("id", "at", "text"))} if with_remarks else {}),
        "sign_ins": in_pages(player.sign_ins.values("id", "at", "address", "browser")),
        "mail": in_pages(player.mails.values("id", "kind", "status", "queued_at", "finished_at")),
        "api_tokens": player.api_tokens.values("name", "created"),
        "terms_accepted": accepted.values("accepted_at", "language", version=F("terms_id")),
        "limits": _limits(player),
        "cash_movements": with_amounts(in_pages(cash), "amount"),
        "entries": with_amounts(in_pages(entries, "sequence"), "amount", "balance_after"),
    }


def _limits(player: User) -> Iterator[Row]:
    for limit in player.wallet.limits.order_by("name"):
        amounts = ("own", "imposed") if limit.scope.is_money else ()
        yield from with_amounts([{"name": limit.name, "own": limit.own, "imposed": limit.imposed}], *amounts)


def _json(value: object) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False)
