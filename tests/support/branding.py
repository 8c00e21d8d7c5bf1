"""Logos, and a house with a face of its own."""

from io import BytesIO

from PIL import Image, ImageDraw

from accounts.branding import editing, logos

DETAILS = {
    "name": "Lotus Palace",
    "accent": "#8b0000",
    "contact": "help@lotus.example",
    "helpline": "1800 858 858",
}


def picture(format="PNG", size=(300, 200), colour="crimson", **options):
    image, file = Image.new("RGB", size, colour), BytesIO()
    ImageDraw.Draw(image).ellipse((size[0] // 4, size[1] // 4, size[0] * 3 // 4, size[1] * 3 // 4), "gold")
    image.save(file, format, **options)
    return file.getvalue()


def dress(administrator):
    editing.change_details(administrator, **DETAILS, reason="Opening")
    editing.change_logo(administrator, logos.draw("logo.png", picture()), "Opening")
    editing.publish_terms(administrator, {"en": "Play fair.", "zh-hant": "請公平博彩。"}, "Opening")
