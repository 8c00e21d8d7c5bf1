"""Turns any accent colour into shades that can be read on the site's dark pages."""

import colorsys
import re
from typing import NamedTuple

from accounts.core.refusals import Code, Refusal

# These repeat base.css and forms.css.
PAGE = "#0c1210"
_LIGHTEST_PANEL = "#222c28"
_LIGHTEST_FELT = "#116343"
_BUTTON_TEXT = "#221a08"
# The contrasts that WCAG asks for.
_FOR_TEXT, _FOR_SHAPES = 4.5, 3.0


class Shades(NamedTuple):
    text: str
    button_top: str
    button_bottom: str


def read(typed: str) -> str:
    """
    >>> read(" C0F "), read("#1E90FF")
    ('#cc00ff', '#1e90ff')
    """
    digits = typed.strip().lower().removeprefix("#")
    if not re.fullmatch("[0-9a-f]{3}|[0-9a-f]{6}", digits):
        raise Refusal(Code.INVALID, "Write the colour like #e3c27a.", field="accent")
    return "#" + (digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))


def shades(accent: str) -> Shades:
    """Each keeps the accent's hue, and is only as much lighter as it needs to be."""
    text = _standing_out(_standing_out(accent, _LIGHTEST_PANEL, _FOR_TEXT), _LIGHTEST_FELT, _FOR_SHAPES)
    button = _standing_out(accent, _BUTTON_TEXT, _FOR_TEXT)
    return Shades(text, _lighter(button, 0.3), button)


def stylesheet(accent: str) -> str:
    text, top, bottom = shades(accent)
    return f":root {{ --gold: {text}; --gold-fill: linear-gradient({top}, {bottom}); }}\n"


def _standing_out(colour: str, dark: str, contrast: float) -> str:
    steps = (_lighter(colour, step / 100) for step in range(101))
    return next(each for each in steps if _luminance(each) + 0.05 >= contrast * (_luminance(dark) + 0.05))


def _lighter(colour: str, share: float) -> str:
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(colour))
    channels = colorsys.hls_to_rgb(hue, lightness + (1 - lightness) * share, saturation)
    return "#" + bytes(round(each * 255) for each in channels).hex()


def _luminance(colour: str) -> float:
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in _channels(colour)
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _channels(colour: str) -> list[float]:
    return [each / 255 for each in bytes.fromhex(colour[1:])]
