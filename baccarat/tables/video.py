"""The address of a dealer table's video. Its origin goes into a content security policy, so the check is strict."""

import re

from django.conf import settings

from accounts.core.refusals import Code, Refusal

_FIELD = "video_url"
_LABEL = r"[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
# A policy has no way to name an IPv6 address, or a host with any other character.
_ADDRESS = re.compile(
    rf"(?P<scheme>https?)://(?P<host>{_LABEL}(?:\.{_LABEL})*)(?::(?P<port>[1-9][0-9]{{0,4}}))?"
    r"(?:[/?][a-z0-9._~%/?=&:+@-]*)?",
    re.ASCII | re.IGNORECASE,
)
_LOOPBACK = re.compile(r"localhost|127(\.[0-9]{1,3}){3}", re.IGNORECASE)
_WITH_LOGIN = re.compile(r"[^/]*//[^/?#]*@")
_HIGHEST_PORT = 65535


def check_address(address: str) -> None:
    if _WITH_LOGIN.match(address):
        detail = "Leave out the user name and password, since every viewer is sent this address."
        raise Refusal(Code.INVALID, detail, field=_FIELD)
    found = _ADDRESS.fullmatch(address)
    if not found or int(found["port"] or 0) > _HIGHEST_PORT:
        detail = "Give a WHEP address with a plain host name, such as https://video.example.com/studio/whep."
        raise Refusal(Code.INVALID, detail, field=_FIELD)
    if found["scheme"].lower() == "http" and not (
        settings.CASINO_LOCAL or _LOOPBACK.fullmatch(found["host"])
    ):
        detail = "Use https, since browsers refuse plain http on a secure page."
        raise Refusal(Code.INVALID, detail, field=_FIELD)
