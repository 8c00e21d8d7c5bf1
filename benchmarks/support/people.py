"""Many players at once. They have no passwords, since hashing one is slow by design."""

import io
import json
import uuid

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.models import Session
from django.core.management import call_command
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


def partner(name: str, webhook: str = "") -> tuple[Headers, str]:
    """Its token's header, and its webhook secret."""
    call_command("partner", name, *(["--webhook", webhook] if webhook else []), stdout=(out := io.StringIO()))
    keys = json.loads(out.getvalue())
    return {"Authorization": f"Token {keys['token']}"}, keys["webhook_secret"]


def with_token(user: User) -> Headers:
    return {"Authorization": f"Token {ApiToken.objects.create(user)[1]}"}


@transaction.atomic
def tokens(users: list[User]) -> list[Headers]:
    return [with_token(user) for user in users]


def signed_in(user: User) -> Headers:
    client = Client()
    client.force_login(user)
    return _browser(client.cookies[settings.SESSION_COOKIE_NAME].value)


def logins(users: list[User]) -> list[Headers]:
    """As `signed_in` gives, but faster: the first user really signs in, and the others get copies of that session."""
    client = Client()
    client.force_login(users[0])
    store, expiry = client.session, client.session.get_expiry_date()
    sessions = []
    for user in users:
        own = {auth.SESSION_KEY: str(user.pk), auth.HASH_SESSION_KEY: user.get_session_auth_hash()}
        sessions.append(Session(uuid.uuid4().hex, store.encode(dict(store.items()) | own), expiry))
    return [_browser(session.session_key) for session in Session.objects.bulk_create(sessions)]


def _browser(session_key: str) -> Headers:
    csrf = get_random_string(32)
    return {
        "Cookie": f"{settings.SESSION_COOKIE_NAME}={session_key}; {settings.CSRF_COOKIE_NAME}={csrf}",
        "X-CSRFToken": csrf,
    }
