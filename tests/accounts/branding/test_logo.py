import random
import struct
import zlib
from io import BytesIO

import pytest
from django.contrib.staticfiles import finders
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from accounts.branding import brand, images, logos
from accounts.core.refusals import Refusal
from accounts.models import AuditEvent, LogoImage
from tests.support.admin import form_values, office, submit
from tests.support.branding import dress, picture

FORM = "/admin/accounts/brand/1/logo/"
SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


def png(image):
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def claiming(side):
    """A small PNG whose header says that it is huge."""
    content = picture()
    header = b"IHDR" + struct.pack(">II", side, side) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


BAD = {
    "svg": ("logo.svg", SVG, "SVG is not accepted"),
    "disguised svg": ("logo.png", SVG, "SVG is not accepted"),
    "other format": ("logo.png", picture("BMP", (40, 40)), "must be a PNG"),
    "wrong extension": ("logo.png", picture("JPEG"), "named as PNG but holds JPEG"),
    "cut png": ("logo.png", picture()[:-200], "damaged or incomplete"),
    "cut jpeg": ("logo.jpg", picture("JPEG")[:-500], "damaged or incomplete"),
    "cut webp": ("logo.webp", picture("WEBP")[:-100], "damaged or incomplete"),
    "tiny": ("logo.png", picture(size=(31, 100)), "32 to 2048 pixels"),
    "wide": ("logo.png", picture(size=(2049, 40)), "32 to 2048 pixels"),
    "bomb": ("logo.png", claiming(60_000), "32 to 2048 pixels"),
    "heavy": ("logo.png", picture() + bytes(240_000), "at most 240 kB"),
    "invisible": ("logo.png", png(Image.new("RGBA", (64, 64))), "wholly transparent"),
}


@pytest.mark.parametrize("case", BAD)
def test_what_is_no_fit_image_is_refused_with_the_reason(case):
    name, content, why = BAD[case]
    with pytest.raises(Refusal, match=why):
        logos.draw(name, content)


@pytest.mark.parametrize(
    ("name", "format"), [("a.PNG", "PNG"), ("a.jpeg", "JPEG"), ("a.webp", "WEBP"), ("a.gif", "GIF")]
)
def test_only_the_pixels_are_kept(name, format):
    drawn = logos.draw(name, picture(format, comment=b"a secret") + b"a secret")
    assert not any(b"a secret" in content for content in drawn.values())
    red, green, blue = Image.open(BytesIO(drawn["icon-192.png"])).getpixel((96, 96))
    assert (red > 240, green > 200, blue < 20) == (True, True, True)


def test_deep_grey_keeps_its_shade():
    drawn = logos.draw("grey.png", png(Image.new("I;16", (64, 64), 257 * 100)))
    assert Image.open(BytesIO(drawn["icon-192.png"])).getpixel((96, 96)) == (100, 100, 100)


def test_even_noise_adds_little_to_a_page():
    noise = random.Random(1).randbytes
    square = logos.draw("noise.png", png(Image.frombytes("RGBA", (48, 48), noise(48 * 48 * 4))))
    wide = logos.draw("noise.png", png(Image.frombytes("RGBA", (240, 80), noise(240 * 80 * 4))))
    assert len(square["favicon.png"]) < 3_500  # The only image of the house that a table's page loads.
    assert len(wide["header.webp"]) < 40_000


def test_an_administrator_uploads_and_removes_it(cast, client):
    admin = office(cast.admin)
    opened = admin.get(FORM)
    assert "multipart/form-data" in opened.text
    assert "at most 240 kB" in opened.text

    def send(name, content, form=None):
        fields = form or form_values(admin.get(FORM))
        return admin.post(FORM, fields | {"logo": SimpleUploadedFile(name, content), "reason": "New look"})

    assert "SVG is not accepted" in send("logo.svg", SVG).text
    assert "Either choose a file" in submit(admin, FORM, reason="Nothing").text
    twice = form_values(admin.get(FORM))
    assert [send("logo.png", picture(), twice).status_code for _ in range(2)] == [302, 302]
    assert AuditEvent.objects.get(action="logo_changed").after == {"logo": brand.current().logo}
    assert send("logo.png", picture(colour="navy"), form_values(opened)).context["form"].is_stale

    first = images.url(brand.current(), "header.webp")
    assert first in client.get("/").text
    assert (client.get(first)["Content-Type"], "immutable" in client.get(first)["Cache-Control"]) == (
        "image/webp",
        True,
    )
    send("logo.png", picture(colour="navy"))
    assert first not in client.get("/").text
    assert client.get(first)["Cache-Control"] == "no-cache"

    assert submit(admin, FORM, remove="on", reason="Plain").status_code == 302
    assert not LogoImage.objects.exists()
    assert client.get(first).status_code == 404
    assert "/house/" not in client.get("/").text


@pytest.mark.parametrize("has_logo", [False, True])
def test_the_manifest_has_real_icons(cast, client, has_logo):
    if has_logo:
        dress(cast.admin)
    manifest = client.get("/manifest.webmanifest").json()
    assert (manifest["display"], manifest["theme_color"]) == (
        "standalone",
        "#8b0000" if has_logo else "#0c1210",
    )
    listed = {icon["src"]: icon["sizes"] for icon in manifest["icons"]}
    assert sorted(listed.values()) == ["192x192", "512x512", "512x512"]
    for url, sizes in (listed | {images.url(brand.current(), "icon-180.png"): "180x180"}).items():
        file = BytesIO(client.get(url).content) if has_logo else finders.find(url.removeprefix("/static/"))
        with Image.open(file) as image:
            assert (image.format, f"{image.width}x{image.height}") == ("PNG", sizes)
