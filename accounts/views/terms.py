"""The terms in force, and every earlier version."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.branding import brand, terms
from accounts.core import languages
from accounts.models import User


@require_safe
@never_cache
def page(request: HttpRequest, version: int | None = None) -> HttpResponse:
    """`lang` chooses among the version's texts, without changing the language of the page."""
    accepted = terms.last_accepted(request.user.pk) if isinstance(request.user, User) else None
    shown = terms.numbered(brand.of(request).terms_version if version is None else version)
    if shown is None:
        if version is not None:
            raise Http404
        return render(request, "terms/page.html")
    code = terms.language_for(shown, request.GET.get("lang") or languages.current())
    others = {each: name for each, name in languages.names().items() if each in shown.texts and each != code}
    context = {
        "terms": shown,
        "code": code,
        "text": shown.texts[code],
        "others": others,
        "accepted": accepted,
    }
    return render(request, "terms/page.html", context)
