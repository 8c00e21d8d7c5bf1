"""A visitor becomes a player."""

from datetime import date, timedelta

from django.conf import settings
from django.db import IntegrityError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts import audit, cashier, ledger
from accounts.branding import terms
from accounts.calendar import days
from accounts.controls import admission
from accounts.core import money
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.identity import addresses, demo
from accounts.models import PlayerRecord, Role, User
from accounts.models.people import name_key

PLAY_MONEY = "10000"
OLDEST = 120
NAME_HELD_FOR = timedelta(hours=1)
"""Time to open the mailed link, in which no stranger can take the name."""


def age(born: date, today: date) -> int:
    """Someone born on 29 February ages on 1 March in other years."""
    return today.year - born.year - ((today.month, today.day) < (born.month, born.day))


def require_adult(born: date) -> None:
    years = age(born, timezone.localdate())
    if not 0 <= years <= OLDEST:
        raise Refusal(Code.INVALID, "Check the year of your date of birth.", field="date_of_birth")
    if years < settings.CASINO_MINIMUM_AGE:
        raise Refusal(
            Code.INVALID,
            "You must be at least {age} to open an account.",
            field="date_of_birth",
            age=settings.CASINO_MINIMUM_AGE,
        )


def unconfirmed() -> QuerySet[User]:
    """Players who have signed up, but have never confirmed their address or signed in."""
    never_in = User.objects.filter(role=Role.PLAYER, is_active=True, last_login=None)
    return never_in.exclude(email="").exclude(emailaddress__verified=True)


@action
def submit(
    player: User,
    born: date,
    password: str,
    *,
    own: User | None = None,
    terms_version: int | None = None,
    language: str = "en",
) -> User:
    """Register the player, or correct the unconfirmed sign-up that has the same name and password.

    An address that another account has is accepted, so that the form does not reveal it. Confirming it will fail.
    `own` is a sign-up whose password this visitor has given before, so its name is not held against them.
    `terms_version` is the version of the terms that they accepted, on a page in that `language`.
    """
    accepted = terms.require_accepted(terms_version)
    player = _register_or_correct(player, born, password, own)
    admission.require_sign_up_open(days.enter())  # The gate comes after every other lock.
    if accepted:
        terms.record_acceptance(player, accepted, language)
    return player


def _register_or_correct(player: User, born: date, password: str, own: User | None) -> User:
    key = name_key(player.username)
    with connection.cursor() as cursor:  # The second of two presses waits, and then finds the first.
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('sign-ups'), hashtext(%s))", [key])
    named = User.objects.select_for_update(no_key=True).filter(username_key=key).first()
    if named and unconfirmed().filter(pk=named.pk).exists():
        if named.check_password(password):
            return _correct(named, player.email, born)
        if named != own and timezone.now() < named.date_joined + NAME_HELD_FOR:
            raise Refusal(
                Code.INVALID,
                "That name is held for a sign-up of the last hour. "
                "If it was yours, give the same password to correct it.",
                field="username",
            )
        _release_name(named)
    register(player, born)
    addresses.replace(player, verified=False)
    return player


@action
def register(player: User, born: date) -> User:
    require_adult(born)
    player.date_of_birth, player.is_demo = born, demo.is_on()
    try:
        with transaction.atomic():
            player.save()
    except IntegrityError as error:
        raise Refusal(Code.INVALID, "That name is taken.", field="username") from error
    if player.is_demo:
        _give_play_money(player)
    audit.record(player, "signed_up", player)
    return player


def _correct(player: User, email: str, born: date) -> User:
    require_adult(born)
    if (email, born) == (player.email, player.date_of_birth):
        return player
    if born != player.date_of_birth:  # Staff may have verified the old date at the desk.
        verified = PlayerRecord.objects.filter(user=player, verification=PlayerRecord.Verification.VERIFIED)
        verified.update(verification=PlayerRecord.Verification.PENDING, changed_at=timezone.now())
    is_new_address = email != player.email
    player.email, player.date_of_birth, player.date_joined = email, born, timezone.now()
    player.save(update_fields=["email", "date_of_birth", "date_joined"])
    if is_new_address:
        addresses.replace(player, verified=False)
    audit.record(player, "sign_up_corrected", player)
    return player


def _release_name(player: User) -> None:
    """Users are never deleted, so the old sign-up is deactivated and given a name that nobody can choose."""
    if ledger.lock(player.pk).cash_movements.exists() and not player.is_demo:
        return  # A cashier has taken somebody's money for it, so it keeps its name.
    before = {"username": player.username}
    player.username, player.email, player.is_active = f"{player.username[:120]}~{player.pk}", "", False
    player.save()
    addresses.replace(player, verified=False)
    audit.record(None, "sign_up_replaced", player, before=before, after={"username": player.username})


def _give_play_money(player: User) -> None:
    tellers = User.objects.filter(is_demo=True, is_active=True, role__in=[Role.CASHIER, Role.ADMIN])
    if teller := tellers.order_by("is_superuser", "pk").first():
        reason = "Play money"  # not translated
        cashier.deposit(teller, player.pk, money.from_text(PLAY_MONEY), reason, "demo sign-up", "other")
