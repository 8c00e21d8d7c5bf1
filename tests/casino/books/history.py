"""Short ways to make a history through the real actions, and to tamper with it."""

from django.db import connection, transaction

from accounts import imports
from accounts.controls import approvals
from baccarat.play import correcting, dealer, voiding
from baccarat.terms import Terms
from tests.support import floor


def tamper(sql, *params):
    """Change rows as a superuser could, with triggers and foreign keys off."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")
        cursor.execute(sql, params or None)
        assert cursor.rowcount
        cursor.execute("SET LOCAL session_replication_role = origin")


def open_round(cast, player, slug="floor", /, **stakes):
    """A bet at a new shared table, waiting for its cards."""
    table = cast.new_table(slug, Terms.preset("commission"), mode="shared")
    return floor.bet(player, table, **stakes).round


def void(cast, round):
    _, approval = voiding.void(cast.manager, round.pk, "A fault")
    if approval:
        approvals.approve(cast.finance, approval.pk)


def deal(cast, cards):
    return dealer.submit_cards(cast.dealer, floor.closed(cast).pk, cards.split())


def correct(cast, round, cards):
    _, approval = correcting.ask(cast.manager, round.pk, cards.split(), "Misread")
    approvals.approve(cast.finance, approval.pk)


def bring_in(cast, balances):
    """Import players, by username."""
    lines = ["username,balance", *(f"{name},{balance}" for name, balance in balances.items())]
    draft = imports.upload(cast.admin, "players.csv", "\n".join(lines).encode())
    approvals.approve(cast.finance, imports.ask(cast.admin, draft.pk, "The old system").pk)
    imports.run_waiting()
