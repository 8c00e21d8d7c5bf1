"""Amounts in the pack's own currency, whatever this machine's settings say."""

import re
from decimal import Decimal


class Amounts:
    def __init__(self, decimals: int) -> None:
        self.decimals = decimals
        self._form = re.compile(r"-?[0-9]{1,18}" + (rf"\.[0-9]{{{decimals}}}" if decimals else ""))

    def text(self, amount: int) -> str:
        """
        >>> Amounts(2).text(-7563), Amounts(0).text(500)
        ('-75.63', '500')
        """
        return f"{Decimal(amount).scaleb(-self.decimals):f}"

    def read(self, text: str) -> int:
        """An empty cell counts as nothing."""
        if text and not self._form.fullmatch(text):
            raise ValueError(f"{text[:40]!r} is not an amount with {self.decimals} decimals")
        return int(text.replace(".", "") or 0)
