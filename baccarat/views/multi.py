"""Several shared or dealer tables on one page. Its bets go to each table's own routes."""

from collections.abc import Iterable, Sequence

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_safe

from accounts.core.web import posted_from, signed_in
from accounts.models import User
from accounts.protection import breaks
from baccarat import tables
from baccarat.betting import sessions
from baccarat.display import patterns, shared_state, tile
from baccarat.models import Table
from baccarat.play import chosen_tables, preferences
from baccarat.records import access, guests
from baccarat.records.guests import Guest
from baccarat.views import events


@require_safe
@login_required
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    """`?tables=a,b` shows those tables, and leaves the user's stored choice as it is."""
    user = signed_in(request)
    if breaks.of_visitor(user):
        return render(request, "profile/on_break.html")
    guest = Guest.of(user)
    if "tables" in request.GET:
        chosen = chosen_tables.named(request.GET["tables"].split(","))
    else:
        chosen = chosen_tables.side_by_side(user, guest)
    shown = [table for table in chosen if guest.may_watch(table)]
    left_out = [str(guest.why_shut_out(table)) for table in chosen if table not in shown]
    drawn, house = [(table, tile.current(table.pk, guest.maximums)) for table in shown], guest.house
    setup = {
        "user": user.pk,
        "messages": [str(message) for message in messages.get_messages(request)],
        "tiles": [
            {"seat": f"{user.pk}:{table.pk}", "state": drawing.state, "own": shared_state.own(user, table)}
            for table, drawing in drawn
        ],
    }
    context = {
        "tiles": drawn,
        "shown": _slugs(shown),
        "left_out": left_out,
        "setup": setup,
        "marks": preferences.of(user)["marks"],
        "one_table_at_a_time": house.one_table_at_a_time,
        "pattern_note": patterns.NOTE,
        "most": chosen_tables.MOST_AT_ONCE,
    }
    return render(request, "multi/page.html", context)


@posted_from("multi")
@login_required
def choose(request: HttpRequest) -> HttpResponse:
    """`tables` lists the choice. The player leaves any table that the page had `shown` and that is not chosen."""
    user, shown = signed_in(request), _posted(request, "shown")
    chosen = _posted(request, "tables")
    # The tables that stay keep their places.
    chosen.sort(key=lambda table: shown.index(table) if table in shown else len(shown))
    _leave(user, [table for table in shown if table not in chosen])
    chosen_tables.set_side_by_side(user, chosen)
    return redirect(f"{reverse('multi')}?tables={_slugs(chosen)}")


@posted_from("multi")
@login_required
def leave(request: HttpRequest) -> HttpResponse:
    _leave(signed_in(request), _posted(request, "shown"))
    return redirect("lobby")


@require_GET
@login_required
def stream(request: HttpRequest, slug: str) -> HttpResponse:
    table = access.table(slug)
    tables.require_mode(table, Table.Mode.SHARED, Table.Mode.DEALER)
    guests.require_watching(signed_in(request), table)
    return events.stream(request, "tile", table.pk)


@require_GET
@login_required
@never_cache
def own_limits(request: HttpRequest, slug: str) -> HttpResponse:
    """A tile's sign and spots, at the player's own maximums."""
    table, guest = access.table(slug), Guest.of(request.user)
    tables.require_mode(table, Table.Mode.SHARED, Table.Mode.DEALER)
    guest.require_watching(table)
    return render(request, "table/_state.html", {"state": tile.own_parts(table, guest.maximums)})


def _posted(request: HttpRequest, name: str) -> list[Table]:
    return chosen_tables.named(",".join(request.POST.getlist(name)).split(","))


def _slugs(chosen: Iterable[Table]) -> str:
    return ",".join(table.slug for table in chosen)


def _leave(user: User, left: Sequence[Table]) -> None:
    for table in left if user.is_player else ():
        sessions.leave(user, table)
