"""Reading the addresses that an administrator gives for a partner."""

import re
from urllib.parse import SplitResult, urlsplit

from accounts.core.refusals import Code, Refusal

MAX_WEBHOOK_LENGTH = 500
_USUAL_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"(?=.{1,253}$)[a-z0-9-]+(\.[a-z0-9-]+)*")


def origin(typed: str) -> str:
    """As a browser writes it. It goes into a header, so nothing else may get through.

    >>> origin("HTTPS://Bücher.example:443/"), origin("http://localhost:9000")
    ('https://xn--bcher-kva.example', 'http://localhost:9000')
    """
    parts = _split(typed)
    host = _ascii_host(parts) if parts else ""
    if not parts or not _HOST.fullmatch(host) or parts.path not in ("", "/") or parts.query:
        message = "{text} is not a site's origin. Write it like https://www.example.com, with no path."
        raise Refusal(Code.INVALID, message, field="origins", text=typed[:100])
    port = "" if parts.port in (None, _USUAL_PORTS[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{host}{port}"


def webhook(typed: str) -> str:
    """Only its form is checked. Whether it may be reached is judged at each delivery."""
    text = typed.strip()
    if text and (len(text) > MAX_WEBHOOK_LENGTH or not _split(text)):
        message = "Give an http or https address of at most {most} characters, with no password in it."
        raise Refusal(Code.INVALID, message, field="webhook_url", most=MAX_WEBHOOK_LENGTH)
    return text


def without_query(url: str) -> str:
    """For logs, and for staff who only read. A receiver may take a key in its query.

    >>> without_query("https://acme.example/hook?key=1"), without_query("https://acme.example/hook")
    ('https://acme.example/hook?…', 'https://acme.example/hook')
    """
    start, _, query = url.partition("?")
    return f"{start}?…" if query else start


def _split(typed: str) -> SplitResult | None:
    text = typed.strip()
    try:
        parts = urlsplit(text)
        has_host = _ascii_host(parts) and parts.port != 0
    except ValueError:
        return None
    is_plain = text.isprintable() and not re.search(r"[\s\\#]", text) and "@" not in parts.netloc
    return parts if has_host and is_plain and parts.scheme in _USUAL_PORTS else None


def _ascii_host(parts: SplitResult) -> str:
    return (parts.hostname or "").encode("idna").decode()
