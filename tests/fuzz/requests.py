"""Requests for Schemathesis to send: its own, crossed with ones that work so that they reach the actions."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.core import NOT_SET

from baccarat.engine.cards import DECK
from baccarat.engine.spots import SPOTS
from tests.roles.who_may import API, SIGNED_IN

KEY = "Idempotency-Key"
FRESH_KEY = object()
"""Stands for a key not used before."""
SLUGS = ["signature", "super-six", "main-floor", "studio", "squeezed", "dealing", "idle", "paused"]

# What a schema does not suggest: values at the edges of PostgreSQL, of dates and of Unicode.
EDGES = st.sampled_from(
    [
        *(None, True, 0, -1, 2**31, 2**63, 10**30, 1e308, 0.5, [], {}, [[]], [None], {"": {}}),
        *("", " ", "a\0b", "\ud800", "\u202e", "²", "x" * 300, "9" * 30, "NaN", "0001-01-01", "9999-12-31"),
    ]
)
AMOUNTS = st.integers(1, 600).map(str) | st.sampled_from(["1.01", "0.99", "0.001", "-1", "0", "10000000000"])
LIKELY = {
    "bets": st.dictionaries(st.sampled_from(list(SPOTS)[:4]), AMOUNTS, min_size=1, max_size=2)
    | st.dictionaries(st.sampled_from([*SPOTS, "\0"]), AMOUNTS | EDGES, max_size=3),
    "cards": st.lists(st.sampled_from(DECK), min_size=4, max_size=6)
    | st.lists(EDGES, min_size=4, max_size=4),
    "burn": st.sampled_from(DECK),
    "amount": AMOUNTS,
    "table": st.sampled_from(SLUGS),
    "player": st.sampled_from(["player1", "ext-1"]),
}


class Request(NamedTuple):
    operation: str
    role: str
    path: dict
    query: dict
    body: object
    key: object = FRESH_KEY


def working(operation, names):
    """The requests of `who_may` for this operation. Each succeeds on fresh test data."""
    pattern = re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", operation.path)
    return [
        Request(
            operation.label,
            min(door.who, key=lambda role: (role == "admin", role != "player", role)),
            found.groupdict(),
            dict(parse_qsl(address.query)),
            _body(door, operation, names),
        )
        for door in API
        if door.who
        and door.method == operation.method.upper()
        and (address := urlsplit("/" + door.path.format(**names)))
        and (found := re.fullmatch(pattern, address.path))
    ]


def _body(door, operation, names):
    if not operation.body:
        return NOT_SET
    return {name: each.format(**names) if isinstance(each, str) else each for name, each in door.body.items()}


def varied(operation, names):
    """A working request, with its input changed and at times its caller, subject or key."""
    generated = operation.as_strategy()
    if operation.body or operation.query:
        generated |= operation.as_strategy(GenerationMode.NEGATIVE)
    fields = [name for body in operation.body for name in body.optimized_schema.get("properties", ())]
    filters = [parameter.name for parameter in operation.query]
    ids = sorted({each for each in names.values() if isinstance(each, int)})
    subjects = {"slug": st.sampled_from(SLUGS), "id": st.sampled_from([*ids, 0, 2**31, 2**63, 10**30])}
    starts = working(operation, names)

    @st.composite
    def vary(draw):
        request = draw(st.sampled_from(starts))
        inputs = ["generated", "field", "field"] if fields or filters else ["subject"]
        changes = {
            draw(st.sampled_from(inputs)),
            draw(st.sampled_from(["", "", "", "role", "subject", "address", "key"])),
        }
        if "generated" in changes:
            case = draw(generated)
            request = request._replace(query=case.query or {}, body=case.body)
        if "field" in changes:
            name = draw(st.sampled_from(fields or filters))
            value = draw(LIKELY.get(name, AMOUNTS) | EDGES)
            if fields:
                request = request._replace(body=request.body | {name: value})
            else:
                text = str(value).encode(errors="replace").decode()
                request = request._replace(query=request.query | {name: text})
        if "role" in changes:
            request = request._replace(role=draw(st.sampled_from(sorted(SIGNED_IN))))
        if "subject" in changes:
            path = {name: draw(subjects.get(name, st.just(own))) for name, own in request.path.items()}
            request = request._replace(path=path)
        if "address" in changes and request.path:
            request = request._replace(path=draw(operation.as_strategy()).path_parameters)
        if "key" in changes:
            request = request._replace(
                key=draw(st.sampled_from([None, "", "used before", "k" * 201, "é\x7f"]))
            )
        return request

    return vary()
