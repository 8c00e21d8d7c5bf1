"""Serializers whose declared fields make both the OpenAPI schema and the answer, so the two cannot differ.

DRF's own `.data` copies every field for each answer, which is too slow for the path of a bet. `build` works out
once, for each class, how to read and write each field.
"""

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any

from rest_framework import serializers

from accounts.core import money
from accounts.core.api.json import time_text
from accounts.core.api.schema import AmountField

Json = dict[str, Any]
Serializer = serializers.Serializer[Any]
_Steps = list[tuple[str, Callable[[Any], Any]]]


class AnswerSerializer(Serializer):
    # No docstring, since the schema would show it as the description of every subclass.

    @classmethod
    def build(cls, instance: object, **given: object) -> Json:
        """Each field's value is the one given here, or comes from `read_<field>(instance)`, or from its `source`."""
        return cls._build(instance, given)

    @classmethod
    def reader(cls, *names: str) -> Callable[[object], Json]:
        """A function that reads only these fields, for a page. It leaves amounts as numbers, which pages add up."""
        every = dict(_plan(cls)[1])
        reads = [(name, every[name]) for name in names]
        return lambda instance: {name: read(instance) for name, read in reads}

    @classmethod
    def _build(cls, instance: object, given: Json) -> Json:
        blank, reads, writes = _plan(cls, *given)
        answer = blank | given
        for name, read in reads:
            answer[name] = read(instance)
        for name, write in writes:
            if (value := answer[name]) is not None:
                answer[name] = write(value)
        return answer


@cache
def _plan(serializer: type[AnswerSerializer], *given: str) -> tuple[Json, _Steps, _Steps]:
    fields = serializer().fields
    if unknown := set(given) - set(fields):
        raise TypeError(f"{serializer.__name__} has no field {unknown.pop()}.")
    reads = [
        (name, getattr(serializer, f"read_{name}", None) or attrgetter(str(field.source)))
        for name, field in fields.items()
        if name not in given
    ]
    writes = [(name, write) for name, field in fields.items() if (write := _writer(field))]
    return dict.fromkeys(fields), reads, writes


def _writer(field: object) -> Callable[[Any], Any] | None:
    """How a value becomes JSON, unless it is JSON already."""
    match field:
        case AmountField():
            return money.to_text
        case serializers.DateTimeField():
            return time_text
        case serializers.CharField(allow_null=True) | serializers.ChoiceField(allow_null=True):
            return lambda text: text or None
        case serializers.ListSerializer(child=child) if isinstance(child, AnswerSerializer):
            build = child._build
            return lambda items: [build(item, {}) for item in items]
        case serializers.DictField() if write := _writer(field.child):
            return lambda values: {key: write(value) for key, value in values.items()}
    return None
