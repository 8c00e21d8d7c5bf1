from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts.core.refusals import Code, Refusal
from accounts.core.web import signed_in
from baccarat.display import private_state
from baccarat.models import Round
from baccarat.play import private
from baccarat.records import access
from baccarat.views import slips


@require_POST
@login_required
def play(request: HttpRequest, slug: str) -> HttpResponse:
    """Nothing after the bet can refuse, so a refusal always means that nothing was played."""
    round_id, played = slips.submit(request, lambda: access.table(slug))
    if played:
        round, bets, seat = played
        context = private_state.of_seat(round.table, seat, round, bets)
    else:  # A repeat shows the round that the key played, with the balance as it is now.
        round = Round.objects.select_related("table", "shoe").get(pk=round_id)
        try:
            context = private_state.current(signed_in(request), round.table, round)
        except Refusal as refusal:  # The round was played, so the page must ask again rather than give up.
            if refusal.code == Code.TABLE_RESERVED:  # Asking again would never end.
                return HttpResponseClientRedirect(reverse("replay", args=[round_id]))
            raise Refusal(Code.BUSY, "Your round was played, but the table cannot be shown yet.") from refusal
    return render(request, "table/_update.html", context)


@require_POST
@login_required
def client_seed(request: HttpRequest, slug: str) -> HttpResponse:
    player, table = signed_in(request), access.table(slug)
    private.take_seat(player, table, request.POST.get("client_seed", ""), request.POST.get("commitment"))
    return render(request, "table/_update.html", private_state.current(player, table))
