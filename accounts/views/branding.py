"""The house's stylesheet, images and manifest. None of them reads the session."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from accounts.branding import brand, colours, images

_FOR_GOOD = "max-age=31536000, public, immutable"
_ICONS = [("icon-192.png", 192, "any"), ("icon-512.png", 512, "any"), ("maskable-512.png", 512, "maskable")]


@require_safe
def accent(request: HttpRequest, digits: str) -> HttpResponse:
    """The colour is in the address, so this needs no database."""
    css = colours.stylesheet(colours.read(digits))
    return HttpResponse(css, content_type="text/css", headers={"Cache-Control": _FOR_GOOD})


@require_safe
def logo(request: HttpRequest, digest: str, name: str) -> HttpResponse:
    """A page from before a change gets the new logo, but may not keep it under the old address."""
    if not (content := images.content(name)):
        raise Http404
    headers = {"Cache-Control": _FOR_GOOD if digest == brand.of(request).logo else "no-cache"}
    return HttpResponse(content, content_type=f"image/{name.rpartition('.')[2]}", headers=headers)


@require_safe
@cache_control(no_cache=True)
def manifest(request: HttpRequest) -> HttpResponse:
    """What a browser needs to install the game. It needs no service worker, so nothing is ever played offline."""
    branding, lobby = brand.of(request), reverse("lobby")
    icons = [
        {
            "src": images.url(branding, name),
            "sizes": f"{side}x{side}",
            "type": "image/png",
            "purpose": purpose,
        }
        for name, side, purpose in _ICONS
    ]
    fields = {
        "id": lobby,
        "name": branding.name,
        "start_url": lobby,
        "scope": lobby,
        "display": "standalone",
        "background_color": colours.PAGE,
        "theme_color": branding.accent or colours.PAGE,
        "icons": icons,
    }
    return JsonResponse(fields, content_type="application/manifest+json")
