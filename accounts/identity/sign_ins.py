"""When and from where each player has signed in."""

from datetime import timedelta

from django.http import HttpRequest

from accounts.calendar import days
from accounts.models import SignIn, User

KEPT_FOR = timedelta(days=365)


def record(request: HttpRequest, user: User, **_: object) -> None:
    if user.is_player:
        address, browser = (request.META.get(name, "") for name in ("REMOTE_ADDR", "HTTP_USER_AGENT"))
        SignIn.objects.create(
            player=user, at=days.now(), address=_fit(address, 64), browser=_fit(browser, 200)
        )


def forget_old() -> None:
    SignIn.objects.filter(at__lt=days.now() - KEPT_FOR).delete()


def _fit(header: str, most: int) -> str:
    return "".join(filter(str.isprintable, header))[:most]
