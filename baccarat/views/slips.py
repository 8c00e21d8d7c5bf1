from collections.abc import Callable

from django.http import HttpRequest, QueryDict

from accounts.core import money
from accounts.core.refusals import Code, Refusal
from accounts.core.web import arrival_of, key_of, signed_in
from baccarat.betting.slips import Slip
from baccarat.models import Table
from baccarat.play import bets

STAKE_PREFIX = "bet-"


def number(form: QueryDict, name: str) -> int:
    text = form.get(name, "")
    if not (text.isascii() and text.isdecimal() and len(text) < 19):
        raise Refusal(Code.INVALID, "That request is incomplete. Reload the page.", field=name)
    return int(text)


def read(form: QueryDict) -> Slip:
    """A page always says which rules and which shoe its player was looking at."""
    version = number(form, "rules_version")
    if "commitment" not in form:
        raise Refusal(Code.INVALID, "That bet does not say which shoe it was made on. Reload the page.")
    stakes = {name.removeprefix(STAKE_PREFIX): form[name] for name in form if name.startswith(STAKE_PREFIX)}
    return Slip.read(stakes, money.from_typed, version, form.get("commitment"))


def submit(request: HttpRequest, target: Callable[[], Table | int]) -> tuple[int, bets.Played | None]:
    """Gives the round's id, and what was played unless the request is a repeat."""
    key = key_of(request)

    def read_ticket() -> bets.Ticket:
        return bets.Ticket(
            signed_in(request),
            target(),
            read(request.POST),
            key,
            lambda played: played.round.pk,
            arrival_of(request),
        )

    return bets.submit(key, read_ticket)
