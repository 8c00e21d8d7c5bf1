"""A box for each of a table's chips. In one box, the commas of "1,000, 5,000" could be read two ways."""

from typing import Any

from django import forms

from accounts.core import money
from accounts.core.fields import AmountField
from baccarat.tables import chip_sizes


class _Boxes(forms.MultiWidget):
    def decompress(self, value: Any) -> list[Any]:
        return []


class ChipsField(forms.MultiValueField):
    """Its initial and cleaned values are minor units, ascending. The boxes may be filled in any order."""

    def __init__(self, **options: Any) -> None:
        boxes = [AmountField(required=False) for _ in range(chip_sizes.MOST)]
        for number, box in enumerate(boxes, 1):
            box.widget.attrs["aria-label"] = f"Chip {number}"
        widget = _Boxes([box.widget for box in boxes])
        super().__init__(boxes, widget=widget, required=False, require_all_fields=False, **options)

    def prepare_value(self, value: Any) -> list[Any]:
        return [money.to_text(each) if isinstance(each, int) else each for each in value or ()]

    def compress(self, data_list: list[int | None]) -> list[int]:
        return sorted(set(filter(None, data_list)))
