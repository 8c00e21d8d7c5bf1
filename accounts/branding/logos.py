"""Checks an uploaded logo, and draws it at each size that the site uses. The upload itself is never served."""

from io import BytesIO
from pathlib import PurePath

from PIL import Image, ImageOps, UnidentifiedImageError

from accounts.branding import colours
from accounts.core.refusals import Code, Refusal

MAX_KILOBYTES = 240
"""The whole form must fit in a request's body, which may have 256 KiB."""
MIN_SIDE, MAX_SIDE = 32, 2048
FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".gif": "GIF"}

_HEADER_BOX = (240, 80)
# Each icon's side, and the share of it that the logo may fill. A maskable icon may be cut to a circle.
_ICONS = {
    "icon-180.png": (180, 0.8),
    "icon-192.png": (192, 0.8),
    "icon-512.png": (512, 0.8),
    "maskable-512.png": (512, 0.56),
}


def draw(file_name: str, content: bytes) -> dict[str, bytes]:
    """The images by file name. Only the first two are loaded by pages, so those are kept small."""
    logo = _read(file_name, content)
    header = _fitted(logo, _HEADER_BOX)
    favicon = _square(logo, 48, 1, (0, 0, 0, 0)).quantize(128)
    return {
        "header.webp": _encoded(header, "WEBP", quality=85, alpha_quality=70),
        "favicon.png": _encoded(favicon, "PNG"),
        **{
            name: _encoded(_square(logo, side, share, colours.PAGE).convert("RGB"), "PNG")
            for name, (side, share) in _ICONS.items()
        },
    }


def _read(file_name: str, content: bytes) -> Image.Image:
    if len(content) > MAX_KILOBYTES * 1000:
        raise Refusal(Code.INVALID, "The logo may have at most {most} kB.", field="logo", most=MAX_KILOBYTES)
    named = FORMATS.get(PurePath(file_name).suffix.lower())
    if not named:
        raise _not_an_image()
    try:
        # Opening reads only the header, so nothing is unpacked before the size is known.
        image = Image.open(BytesIO(content), formats=sorted(set(FORMATS.values())))
        _require_fit(image, named)
        image.verify()
        logo = _in_colour(ImageOps.exif_transpose(Image.open(BytesIO(content), formats=[named])))
    except UnidentifiedImageError:
        raise _not_an_image() from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _wrong_size() from None
    except Refusal:
        raise
    except Exception:  # Pillow's decoders raise many kinds of error for a damaged file.
        raise Refusal(Code.INVALID, "That image is damaged or incomplete.", field="logo") from None
    if not (visible := logo.getbbox()):
        raise Refusal(Code.INVALID, "That image is wholly transparent.", field="logo")
    logo.info.clear()
    return logo.crop(visible)


def _require_fit(image: Image.Image, named: str) -> None:
    found = "JPEG" if image.format == "MPO" else image.format  # A camera's JPEG with a preview inside.
    if found != named:
        raise Refusal(
            Code.INVALID,
            "That file is named as {named} but holds {found}.",
            field="logo",
            named=named,
            found=found,
        )
    if min(image.size) < MIN_SIDE or max(image.size) > MAX_SIDE:
        raise _wrong_size()


def _in_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey to white.
        image = image.point(lambda level: level / 257)
    return image.convert("RGBA")


def _not_an_image() -> Refusal:
    return Refusal(
        Code.INVALID, "The logo must be a PNG, JPEG, WebP or GIF image. SVG is not accepted.", field="logo"
    )


def _wrong_size() -> Refusal:
    return Refusal(
        Code.INVALID,
        "Each side of the logo must have {least} to {most} pixels.",
        field="logo",
        least=MIN_SIDE,
        most=MAX_SIDE,
    )


def _fitted(logo: Image.Image, box: tuple[int, int]) -> Image.Image:
    scale = min(box[0] / logo.width, box[1] / logo.height)
    size = max(round(logo.width * scale), 1), max(round(logo.height * scale), 1)
    return logo.resize(size, Image.Resampling.LANCZOS)


def _square(logo: Image.Image, side: int, share: float, ground: str | tuple[int, ...]) -> Image.Image:
    inner = _fitted(logo, (round(side * share),) * 2)
    square = Image.new("RGBA", (side, side), ground)
    square.alpha_composite(inner, ((side - inner.width) // 2, (side - inner.height) // 2))
    return square


def _encoded(image: Image.Image, format: str, **options: int) -> bytes:
    file = BytesIO()
    image.save(file, format, **options)
    return file.getvalue()
