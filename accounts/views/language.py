"""Choosing a language, and the translations that the pages' scripts use."""

import hashlib
from functools import cache

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import translation
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe
from django.views.i18n import JavaScriptCatalog

from accounts.core import languages
from accounts.core.web import posted_from
from accounts.identity.login import language


@posted_from("lobby")
def choose(request: HttpRequest) -> HttpResponse:
    language.choose(request, request.POST.get("language", ""))
    page = request.POST.get("next", "")
    return redirect(page if page.startswith("/") and url_has_allowed_host_and_scheme(page, None) else "lobby")


@require_safe
@gzip_page
def catalogue(request: HttpRequest, code: str) -> HttpResponse:
    if code not in languages.names():
        raise Http404
    # During an upgrade, a page may ask an older process for the newer catalogue.
    is_current = request.get_full_path() == catalogue_url(code)
    headers = {"Cache-Control": "max-age=31536000, public, immutable" if is_current else "no-cache"}
    return HttpResponse(_script(code), content_type="text/javascript; charset=utf-8", headers=headers)


@cache
def catalogue_url(code: str) -> str:
    version = hashlib.sha256(_script(code)).hexdigest()[:12]
    return f"{reverse('script_catalogue', args=[code])}?v={version}"


@cache
def _script(code: str) -> bytes:
    with translation.override(code):
        return JavaScriptCatalog(packages=["casino"]).get(HttpRequest()).content
