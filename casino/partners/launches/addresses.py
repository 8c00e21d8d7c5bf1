"""Making the address that works once, and using it up."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.sessions.models import Session
from django.urls import reverse

from accounts.calendar import days
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.models import User
from baccarat.records import access
from casino.partners import players, suspension
from casino.partners.models import Launch, Partner

WORKS_FOR = timedelta(minutes=2)
KEPT_FOR = timedelta(days=7)
"""A login ends with its launch, so this is also the longest that one can last."""
_FORGOTTEN_AT_ONCE = 20


@action
def make(
    partner: Partner, external_id: str, table: str = "", language: str = "", lobby_url: str = ""
) -> tuple[Launch, str]:
    """The launch and its path. A blocked or excluded player gets one, since they may still read their history."""
    suspension.require_active(partner)
    player = players.find(partner, external_id, "player")
    if not player.user.is_active:
        raise Refusal(Code.PLAYER_BLOCKED, "This player's account is closed.", field="player")
    secret = secrets.token_hex(32)
    launch = Launch.objects.create(
        player=player,
        digest=_digest(secret),
        table=table and _slug_now(table),
        language=language,
        lobby_url=lobby_url,
        expires_at=days.now() + WORKS_FOR,
    )
    _forget_some_old(launch)
    return launch, reverse("launch", args=[secret])


def find(secret: str) -> Launch | None:
    return _one(digest=_digest(secret))


def with_id(pk: int) -> Launch | None:
    return _one(pk=pk)


def destination(launch: Launch) -> str:
    return reverse("table", args=[launch.table]) if launch.table else reverse("lobby")


def is_waiting(launch: Launch) -> bool:
    return launch.used_at is None and launch.expires_at > days.now()


def use_up(launch: Launch) -> bool:
    """Whether it still worked. Of two requests at once, the second waits for the row and finds it used."""
    partner, now = launch.player.partner, days.now()
    if not (partner.is_active and launch.player.user.is_active):
        return False
    unused = Launch.objects.filter(pk=launch.pk, used_at=None, expires_at__gt=now)
    return bool(unused.update(used_at=now, origins=partner.origins))


def erase(player: User) -> None:
    """A way back may name the player."""
    launches = Launch.objects.filter(player=player.pk)
    Session.objects.filter(pk__in=launches.values("session_key")).delete()
    launches.delete()


def _one(**where: object) -> Launch | None:
    return Launch.objects.select_related("player__partner", "player__user").filter(**where).first()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _slug_now(slug: str) -> str:
    try:
        return access.table(slug).slug
    except Refusal:
        raise Refusal(Code.NOT_FOUND, "There is no such table.", field="table") from None


def _forget_some_old(newest: Launch) -> None:
    """Each launch clears away more than it adds, so the table needs no job."""
    old = Launch.objects.filter(expires_at__lt=newest.expires_at - KEPT_FOR).order_by("expires_at")
    free = old.select_for_update(skip_locked=True).values("pk")[:_FORGOTTEN_AT_ONCE]
    Launch.objects.filter(pk__in=free).delete()
