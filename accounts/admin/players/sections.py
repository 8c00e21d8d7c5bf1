"""Lists on a player's page. Other apps register theirs."""

from collections.abc import Callable, Iterator

from django.http import HttpRequest

from accounts.admin.common.base import SECTION_ROWS, Section
from accounts.admin.common.columns import NOTHING, time_text
from accounts.models import Wallet

Maker = Callable[[HttpRequest, Wallet], Section | None]

_registered: list[Maker] = []


def register(maker: Maker) -> None:
    """The maker returns None for someone who may not see its list."""
    _registered.append(maker)


def registered(request: HttpRequest, wallet: Wallet) -> Iterator[Section | None]:
    return (maker(request, wallet) for maker in _registered)


def sign_ins(request: HttpRequest, wallet: Wallet) -> Section | None:
    if not request.user.has_perm("accounts.view_signin"):
        return None
    latest = wallet.player.sign_ins.order_by("-pk")[: SECTION_ROWS + 1]
    rows = [[time_text(each.at), each.address or NOTHING, each.browser or NOTHING] for each in latest]
    headings = ["time", "address", "browser"]
    return Section("Sign-ins", headings, rows[:SECTION_ROWS], has_more=len(rows) > SECTION_ROWS, url="")
