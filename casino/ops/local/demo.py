"""Logins, tables and a little real play, to try the casino with."""

import random
from collections.abc import Iterator

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db.models import Q
from django.utils.text import slugify

from accounts import cashier
from accounts.calendar import days
from accounts.core import money
from accounts.core.actions import action
from accounts.models import Role, User
from baccarat import tables
from baccarat.betting import sessions
from baccarat.betting.slips import Slip
from baccarat.engine.shoe import ShoePlan
from baccarat.models import Table
from baccarat.play import dealer, private, reveal
from baccarat.rounds import lifecycle
from baccarat.terms import Terms
from casino.ops.errors import LaunchError

PLAYERS = [f"player{number}" for number in range(1, 17)]
STAFF = [Role.ADMIN, Role.MANAGER, Role.DEALER, Role.CASHIER, Role.FINANCE, Role.AUDITOR, Role.COMPLIANCE]
OPENING_FUNDS = "10000"
ROUNDS_EACH = 12
ROUNDS_ON_THE_ROADS = 30
"""Enough to fill all five boards, and early enough in the shoe that side bets are still open."""


def _table(name: str, simplified: str, traditional: str, mode: Table.Mode = Table.Mode.PRIVATE) -> Table:
    names = {"zh-hans": simplified, "zh-hant": traditional}
    return Table(slug=slugify(name), name=name, names=names, mode=mode)


def _tables() -> Iterator[tuple[Table, Terms]]:
    yield (
        _table("Signature", "经典厅", "經典廳"),
        Terms.preset("commission", ("player", "banker", "tie"), ShoePlan(reshuffle=True)),
    )
    yield _table("Super Six", "超级六", "超級六"), Terms.preset("no-commission")
    yield _table("Main Floor", "中场", "中場", Table.Mode.SHARED), Terms.preset("no-commission")
    yield _table("Studio", "真人厅", "真人廳", Table.Mode.DEALER), Terms.preset("commission")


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
        cashier.deposit(
            staff[Role.CASHIER], player.pk, money.from_text(OPENING_FUNDS), "Play money", "demo", "other"
        )
    made = [tables.configure(staff[Role.MANAGER], table, terms, reason="Demo") for table, terms in _tables()]
    for table in made:
        if table.mode == Table.Mode.DEALER:
            dealer.start_shoe(staff[Role.DEALER], table.pk)
        elif table.mode == Table.Mode.SHARED:
            _deal_ahead(table)
    for player in players[-4:]:
        for table in made:
            if table.is_private:
                _play(player, table)


def add_missing_staff(password: str) -> None:
    """A demo that an earlier release made gains a login for each newer role."""
    for role in STAFF:
        if not User.objects.named(role.value):
            User.objects.create_user(role.value, password=password, role=role, is_demo=True)


def staff_names() -> list[str]:
    names = User.objects.filter(is_demo=True, is_staff=True).values_list("username", flat=True)
    return [role.value for role in STAFF if role in names]


def set_password(password: str) -> None:
    """Leaves the hashes alone if they already fit, since a new hash signs everyone out."""
    # Not those who signed up, one of whom may have taken the name of a role that came later.
    ours = Q(username__in=PLAYERS) | Q(username__in=STAFF) & ~Q(role=Role.PLAYER)
    logins = User.objects.filter(ours, is_demo=True)
    if not logins.earliest("pk").check_password(password):
        logins.update(password=make_password(password))


def _deal_ahead(table: Table) -> None:
    """Take the table runner's own steps, without its waits. The table is not yet committed, so nobody has bet."""
    table = lifecycle.lock(table.pk)
    while (round := lifecycle.round_in_play(table)) and round.number <= ROUNDS_ON_THE_ROADS:
        reveal.step(round, days.now())


def _play(player: User, table: Table) -> None:
    for _ in range(ROUNDS_EACH):
        stakes = {
            random.choice(["player", "banker"]): money.from_text(random.choice(["5", "10", "25", "100"]))
        }
        if random.randrange(4) == 0:
            stakes["tie"] = money.from_text("5")
        private.play(player, table, Slip(stakes))
    sessions.leave(player, table)
