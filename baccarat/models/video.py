"""The address of a dealer table's video. Its origin goes into a header, so only a plain address is accepted."""

import re

_LABEL = r"[a-z0-9](?:[a-z0-9-]*[a-z0-9])?"
# A content security policy cannot name an IPv6 address. A user name and password would be shown to every viewer.
_ADDRESS = re.compile(
    rf"(?P<origin>https?://{_LABEL}(?:\.{_LABEL})*(?::(?P<port>[1-9]\d{{0,4}}))?)/[\w.~%!$&()*+,=:@/?-]*",
    re.ASCII | re.IGNORECASE,
)
_HIGHEST_PORT = 65535


def origin(address: str) -> str:
    """The scheme, host and port of a WHEP address, or "" if it is not an acceptable one."""
    found = _ADDRESS.fullmatch(address)
    return found["origin"].lower() if found and int(found["port"] or 0) <= _HIGHEST_PORT else ""
