"""Logins, tables and a little real play, to try the casino with."""

import random
from collections.abc import Iterator

from django.conf import settings
from django.contrib.auth.hashers import make_password

from accounts import cashier
from accounts.core import money
from accounts.core.actions import action
from accounts.models import Role, User
from baccarat import tables
from baccarat.betting import sessions
from baccarat.betting.slips import Slip
from baccarat.engine.shoe import ShoePlan
from baccarat.models import Table
from baccarat.play import dealer, private
from baccarat.terms import Terms
from casino.ops.errors import LaunchError

PLAYERS = [f"player{number}" for number in range(1, 17)]
STAFF = [Role.ADMIN, Role.MANAGER, Role.DEALER, Role.CASHIER, Role.FINANCE, Role.AUDITOR]
OPENING_FUNDS = "10000"
ROUNDS_EACH = 12


def _tables() -> Iterator[tuple[Table, Terms]]:
    yield (
        Table(slug="signature", name="Signature"),
        Terms.preset("commission", ("player", "banker", "tie"), ShoePlan(reshuffle=True)),
    )
    yield Table(slug="super-six", name="Super Six"), Terms.preset("no-commission")
    yield Table(slug="main-floor", name="Main Floor", mode=Table.Mode.SHARED), Terms.preset("no-commission")
    yield Table(slug="studio", name="Studio", mode=Table.Mode.DEALER), Terms.preset("commission")


def exists() -> bool:
    return User.objects.filter(is_demo=True).exists()


def require_allowed() -> None:
    if not settings.CASINO_LOCAL:
        raise LaunchError("Demo accounts are for local mode only.")
    if not exists() and User.objects.exists():
        raise LaunchError(
            "This database has real accounts, so it gets no demo ones. "
            "Leave out --demo, or choose another data folder with CASINO_HOME."
        )


@action
def create(password: str) -> None:
    """All or nothing, so that an interrupted first start leaves no half-made demo."""
    require_allowed()
    hashed = make_password(password)  # Once: hashing is slow by design.
    staff = {
        role: User.objects.create(username=role.value, role=role, password=hashed, is_demo=True)
        for role in STAFF
    }
    players = [User.objects.create(username=name, password=hashed, is_demo=True) for name in PLAYERS]
    for player in players:
        cashier.deposit(staff[Role.CASHIER], player.pk, money.from_text(OPENING_FUNDS), "Play money", "demo")
    made = [tables.configure(staff[Role.MANAGER], table, terms, reason="Demo") for table, terms in _tables()]
    for table in made:
        if table.mode == Table.Mode.DEALER:
            dealer.start_shoe(staff[Role.DEALER], table.pk)
    for player in players[-4:]:
        for table in made:
            if table.is_private:
                _play(player, table)


def set_password(password: str) -> None:
    """Leaves the hashes alone if they already fit, since a new hash signs everyone out."""
    logins = User.objects.filter(is_demo=True, username__in=[*PLAYERS, *STAFF])  # Not those who signed up.
    if not logins.earliest("pk").check_password(password):
        logins.update(password=make_password(password))


def _play(player: User, table: Table) -> None:
    for _ in range(ROUNDS_EACH):
        stakes = {
            random.choice(["player", "banker"]): money.from_text(random.choice(["5", "10", "25", "100"]))
        }
        if random.randrange(4) == 0:
            stakes["tie"] = money.from_text("5")
        private.play(player, table, Slip(stakes))
    sessions.leave(player, table)
