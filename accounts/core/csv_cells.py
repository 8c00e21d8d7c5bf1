"""Text that is safe to put in a CSV file."""

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def inert(text: str) -> str:
    """A spreadsheet would run such text as a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
