"""A day's seal as it is mailed. A copy that has left the casino cannot be rewritten along with the database."""

from contextlib import suppress
from datetime import date
from typing import NamedTuple

from casino.seals.format import Malformed
from casino.seals.models import Seal


class MailedSeal(NamedTuple):
    hash: str
    public_key: str
    file_name: str
    file: bytes


def of(day: date) -> MailedSeal | None:
    """None also if it is damaged, so that the reports still go. Reconciliation names such a day."""
    if seal := Seal.objects.filter(day=day).first():
        signed = seal.signed
        with suppress(Malformed):
            if signed.is_genuine:
                return MailedSeal(signed.digest, signed.statement.key, f"seal-{day}.json", signed.to_json())
    return None
