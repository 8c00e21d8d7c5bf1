"""What a group is called."""

from datetime import date

WITHOUT_DEALER = "(no dealer)"
"""No username has brackets."""


def of_period(by: str, day: date) -> str:
    return f"{day:%Y-%m}" if by == "month" else str(day)
