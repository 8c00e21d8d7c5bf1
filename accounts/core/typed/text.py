"""Short texts that people type, such as a reason or a reference."""

from accounts.core.refusals import Code, Refusal


def require_line(typed: str, field: str, most: int, message: str) -> str:
    """The text with single spaces. It is refused if it is empty, longer than `most` or not printable."""
    text = " ".join(typed.split())
    if not text or len(text) > most or not text.isprintable():
        raise Refusal(Code.INVALID, message, field=field, most=most)
    return text
