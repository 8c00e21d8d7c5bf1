"""Rows that collide with the accounts that exist now. A failed import keeps these, so they quote only usernames."""

from collections.abc import Iterator, Sequence

from django.db.models import F
from django.db.models.functions import Upper

from accounts.identity import addresses
from accounts.imports.reading.results import Player, Problem
from accounts.models import PlayerRecord, User
from accounts.models.mailboxes import mailbox_of
from accounts.models.people import name_key

_REMOVE_OR_CHANGE = "Remove the row if this is the same person, or else give them another."


def among(players: Sequence[Player]) -> list[Problem]:
    taken = list(_of_usernames(players))
    # Where the player is already here, their address and number would only say so again.
    rows = {problem.row for problem in taken}
    others = [player for player in players if player.row not in rows]
    found = [*taken, *of_mailboxes(others), *_of_member_numbers(others)]
    return sorted(found, key=lambda problem: problem.row or 0)


def _of_usernames(players: Sequence[Player]) -> Iterator[Problem]:
    rows = {name_key(player.username): player.row for player in players}
    for key, name in User.objects.filter(username_key__in=rows).values_list("username_key", "username"):
        yield Problem(rows[key], "username", f"The username {name} already exists. {_REMOVE_OR_CHANGE}")


def _of_member_numbers(players: Sequence[Player]) -> Iterator[Problem]:
    rows = {player.member_number.upper(): player.row for player in players if player.member_number}
    records = PlayerRecord.objects.exclude(member_number="").annotate(number=Upper("member_number"))
    for number, name in records.filter(number__in=rows).values_list("number", "user__username"):
        yield Problem(
            rows[number], "member_number", f"{name} already has this member number. {_REMOVE_OR_CHANGE}"
        )


def of_mailboxes(players: Sequence[Player]) -> Iterator[Problem]:
    """One mailbox is one account, within the file too."""
    mailboxes = addresses.mailboxes({player.email for player in players if player.email})
    users = addresses.confirmed_users().annotate(mailbox=mailbox_of(F("email")))
    owners = dict(users.filter(mailbox__in=set(mailboxes.values())).values_list("mailbox", "username"))
    barred = addresses.barred(list(mailboxes))
    first_rows: dict[str, int] = {}
    for player in players:
        if not (mailbox := mailboxes.get(player.email)):
            continue
        first = first_rows.setdefault(mailbox, player.row)
        if mailbox in owners:
            yield Problem(
                player.row,
                "email",
                f"This address reaches the mailbox of {owners[mailbox]}. {_REMOVE_OR_CHANGE}",
            )
        elif player.email in barred:
            yield Problem(
                player.row, "email", "This address belongs to a person who is still excluded. Remove the row."
            )
        elif first != player.row:
            yield Problem(
                player.row,
                "email",
                f"The address in row {first} reaches the same mailbox. Keep it in only one of the rows.",
            )
