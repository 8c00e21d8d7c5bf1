"""Whether a player's own part of a table page is out of date, and why their balance moved.

A private table has no stream, so it asks every few seconds. Other tables ask when their stream says that they should.
"""

from collections.abc import Sequence
from typing import NamedTuple

import orjson
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import groups, paging
from accounts.core.web import signed_in
from accounts.models import Operation, Wallet
from baccarat import shoes
from baccarat.display import table_state
from baccarat.models import Shoe, Table
from baccarat.records import access, wallet_news


@require_GET
@login_required
@never_cache
def pulse(request: HttpRequest, slug: str) -> HttpResponse:
    """`since` is the last wallet entry that the page knows. `key` is that of a bet whose answer it never got."""
    user, table = signed_in(request), access.table(slug)
    since, key = paging.position(request.GET, "since"), request.GET.get("key", "")
    # Checked before the wallet is read, so that the stamp always includes a bet that is reported as arrived.
    arrived = bool(key) and key.isprintable() and Operation.objects.filter(user=user, key=key).exists()
    moment, wallet, shoe, has_news = _read(_Asked(user.pk, table, since))
    news = wallet_news.since(wallet, since) if has_news and wallet and since is not None else []
    state = table_state.freshness(table, wallet, shoe, moment) | {"arrived": arrived, "news": news}
    return render(request, "table/_state.html", {"state": state})


class _Asked(NamedTuple):
    user_id: int
    table: Table
    since: int | None


@groups.gathered
def _read(asked: Sequence[_Asked]) -> list[tuple[Moment, Wallet | None, Shoe | None, bool]]:
    """The last value says whether there may be news since that entry. Usually there is none."""
    moment, wallets = days.read(), wallet_news.wallets({each.user_id for each in asked})
    earliest: dict[int, int] = {}
    for user_id, _, since in asked:
        if (
            user_id in wallets
            and since is not None
            and since < earliest.get(user_id, wallets[user_id].last_sequence)
        ):
            earliest[user_id] = since
    with_news = wallet_news.latest_after(earliest) if earliest else {}
    seats = {
        table: shoes.private_seats({each.user_id: table.pk for each in asked if each.table == table})
        for table in {each.table for each in asked if each.table.is_private}
    }
    return [
        (moment, wallets.get(pk), seats[table][pk][1] if table in seats else None, pk in with_news)
        for pk, table, _ in asked
    ]


class _Known(NamedTuple):
    version: str
    sequence: int
    news: int
    text: str


class Stamps:
    """The `own` event of a process's viewers. It holds no amounts, and only says when to ask the pulse.

    Its `stamp` and `sequence` are the pulse's. Its `news` is the last entry that may need explaining.
    """

    def __init__(self) -> None:
        self._known: dict[int, _Known] = {}

    def read(self, user_ids: set[int]) -> dict[int, str]:
        known = {pk: each for pk, each in self._known.items() if pk in user_ids}
        versions = wallet_news.versions(user_ids) if user_ids else {}
        changed = [pk for pk, version in versions.items() if pk not in known or known[pk].version != version]
        if changed:
            moment, wallets = days.read(), wallet_news.wallets(changed)
            latest = wallet_news.latest_after({pk: known[pk].sequence for pk in changed if pk in known})
            for pk in changed:
                own = table_state.own_freshness(wallets.get(pk), moment)
                # Nothing is known of what happened before a viewer came.
                news = latest.get(pk, known[pk].news) if pk in known else own["sequence"]
                text = orjson.dumps(own | {"news": news}).decode()
                known[pk] = _Known(versions[pk], own["sequence"], news, text)
        self._known = known
        return {pk: each.text for pk, each in known.items()}
