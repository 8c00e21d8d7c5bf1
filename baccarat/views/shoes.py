import json

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.core.web import signed_in
from baccarat.records import access
from baccarat.shoes import proofs

PAGE_SIZE = 25


@require_safe
@login_required
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    found = proofs.shoes_of(signed_in(request), request.GET, PAGE_SIZE)
    return render(request, "shoes/list.html", {"page": found})


@require_safe
@login_required
@never_cache
def verify(request: HttpRequest, id: int) -> HttpResponse:
    user = signed_in(request)
    shoe = access.shoe_for(user, id)
    if shoe.is_physical or not shoe.ended_at:
        return render(request, "shoes/verify.html", {"shoe": shoe})
    context = {"shoe": shoe, "proof": proofs.of(shoe), "played": proofs.rounds_played(user, shoe)}
    return render(request, "shoes/verify.html", context)


@require_safe
@login_required
@never_cache
def download(request: HttpRequest, id: int) -> HttpResponse:
    proof = proofs.of(access.shoe_for(signed_in(request), id))
    return HttpResponse(
        json.dumps(proof, indent=2) + "\n",
        content_type="application/json",
        headers={"Content-Disposition": f'attachment; filename="shoe-{id}.json"'},
    )


@require_safe
@login_required
@never_cache
def previous(request: HttpRequest, slug: str, id: int) -> HttpResponse:
    """Looked up only when asked for, so that the link costs a round no query."""
    table = access.table(slug)
    if shoe := proofs.previous_shoe(signed_in(request), table, before=id):
        return redirect("verify", shoe.pk)
    messages.info(request, _("You have no earlier shoe at {table}.").format(table=table.local_name))
    return redirect("shoes")
