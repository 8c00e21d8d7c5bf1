"""Many players at once. They have no passwords, since hashing one is slow by design."""

from django.conf import settings
from django.db import transaction
from django.test import Client
from django.utils.crypto import get_random_string

from accounts import cashier
from accounts.core import money
from accounts.models import ApiToken, House, Role, User
from baccarat import tables
from baccarat.engine.shoe import ShoePlan
from baccarat.models import Table
from baccarat.terms import Terms

Headers = dict[str, str]


def staff(role: Role) -> User:
    """A demo login, which needs no second factor."""
    return User.objects.get_or_create(username=role.value, role=role, is_demo=True)[0]


@transaction.atomic
def players(count: int, *, funds: str = "", name: str = "player") -> list[User]:
    made = [User.objects.create(username=f"{name}{number}") for number in range(1, count + 1)]
    if funds:
        House.objects.update(approval_threshold=money.MAX_AMOUNT)  # Or a large deposit would wait.
        teller = staff(Role.CASHIER)
        for player in made:
            cashier.deposit(teller, player.pk, money.from_text(funds), "Opening funds", "benchmark")
    return made


def new_table(slug: str, *, reshuffle: bool = False, **settings: object) -> Table:
    table = Table(slug=slug, name=slug.title(), **settings)
    return tables.configure(
        staff(Role.MANAGER), table, Terms.preset("no-commission", plan=ShoePlan(reshuffle=reshuffle))
    )


def with_token(user: User) -> Headers:
    return {"Authorization": f"Token {ApiToken.objects.create(user)[1]}"}


def signed_in(user: User) -> Headers:
    client = Client()
    client.force_login(user)
    name = settings.SESSION_COOKIE_NAME
    csrf = get_random_string(32)
    return {
        "Cookie": f"{name}={client.cookies[name].value}; {settings.CSRF_COOKIE_NAME}={csrf}",
        "X-CSRFToken": csrf,
    }
