"""Where the logo's images are, and what they hold."""

from django.templatetags.static import static
from django.urls import reverse

from accounts.branding.brand import Branding
from accounts.models import LogoImage

_DRAWN_AS_VECTORS = ("header.webp", "favicon.png")


def url(branding: Branding, name: str) -> str:
    if branding.logo:
        return reverse("logo", args=[branding.logo, name])
    return static("img/icon.svg" if name in _DRAWN_AS_VECTORS else f"img/{name}")


def content(name: str) -> bytes | None:
    image = LogoImage.objects.filter(pk=name).first() if name.isprintable() else None
    return bytes(image.content) if image else None
