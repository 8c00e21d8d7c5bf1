"""What an open table asks every few seconds: whether its page is out of date, and why the balance moved.

Live events cannot say so, since they hold nothing private and a private table has none.
"""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from accounts.calendar import days
from accounts.core import paging
from accounts.core.web import signed_in
from accounts.models import Operation
from baccarat import shoes
from baccarat.records import access, wallet_news
from baccarat.views import table_state


@require_GET
@login_required
@never_cache
def pulse(request: HttpRequest, slug: str) -> HttpResponse:
    """`since` is the last wallet entry that the page knows. `key` is that of a bet whose answer it never got."""
    user, table, moment = signed_in(request), access.table(slug), days.enter()
    since, key = paging.position(request.GET, "since"), request.GET.get("key", "")
    # Checked before the wallet is read, so that the stamp always includes a bet that is reported as arrived.
    arrived = bool(key) and key.isprintable() and Operation.objects.filter(user=user, key=key).exists()
    wallet = access.wallet_of(user)
    shoe = shoes.private_in_use(user.pk, table) if table.is_private else None
    state = table_state.freshness(table, wallet, shoe, moment) | {
        "arrived": arrived,
        "news": wallet_news.since(wallet, since) if wallet and since is not None else [],
    }
    return render(request, "table/_state.html", {"state": state})
