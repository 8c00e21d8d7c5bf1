"""The proof file of an ended shoe: its fields, and reading one that anybody may have edited."""

import json
import re
from typing import Any, Literal, TypedDict, cast

from baccarat.engine.cards import DECK, MAX_DECKS, Card
from baccarat.engine.coup import Winner
from baccarat.engine.shoe import ShoePlan

FORMAT = "open-baccarat-proof"
VERSION = 1
_MOST_CARDS = MAX_DECKS * len(DECK)
_SHOWN_CHARACTERS = 40


class ProofRound(TypedDict):
    id: int
    number: int
    status: Literal["settled", "void"]
    position: int
    cards: list[Card]
    winner: str | None


class Proof(TypedDict):
    format: str
    version: int
    shoe: int
    decks: int
    reshuffle: bool
    cut_card: int
    commitment: str
    seed: str
    client_seed: str
    burn_card: Card | None
    cards_used: int
    rounds_dealt: int
    rounds: list[ProofRound]


class UnreadableProofError(ValueError):
    """Says what is wrong with the file, as a sentence."""


def is_digest(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("[0-9a-fA-F]{64}", value))


def _is_text(value: object) -> bool:
    # JSON can spell half a surrogate pair, which has no UTF-8 form.
    return isinstance(value, str) and not re.search("[\ud800-\udfff]", value)


_ID = ("a whole number", lambda value: type(value) is int and value >= 0)
_COUNT = (
    f"a whole number up to {_MOST_CARDS}",
    lambda value: type(value) is int and 0 <= value <= _MOST_CARDS,
)
_DIGEST = ("64 hexadecimal digits", is_digest)
_SHOE_FIELDS = {
    "shoe": _ID,
    "decks": _COUNT,
    "reshuffle": ("true or false", lambda value: isinstance(value, bool)),
    "cut_card": _COUNT,
    "commitment": _DIGEST,
    "seed": _DIGEST,
    "client_seed": ("text", _is_text),
    "burn_card": ('a card such as "Td", or null', lambda value: value in (*DECK, None)),
    "cards_used": _COUNT,
    "rounds_dealt": _COUNT,
    "rounds": ("a list", lambda value: isinstance(value, list)),
}
_ROUND_FIELDS = {
    "id": _ID,
    "number": _COUNT,
    "status": ('"settled" or "void"', lambda value: value in ("settled", "void")),
    "position": _COUNT,
    "cards": (
        'a list of cards such as "Td"',
        lambda value: isinstance(value, list) and all(card in DECK for card in value),
    ),
    "winner": ('"player", "banker", "tie" or null', lambda value: value in (*Winner, None)),
}


def read_proof(data: bytes) -> Proof:
    """Checks the form only. Whether the file tells the truth is for `verify`."""
    found = _parse(data)
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise UnreadableProofError("This is not a proof file; download one from a shoe's Verify page.")
    if type(found.get("version")) is not int or found["version"] != VERSION:
        raise UnreadableProofError(
            f"The file's version is {_shown(found.get('version'))}, and this program reads version {VERSION}."
        )
    _require(found, _SHOE_FIELDS, "The file")
    for place, round in enumerate(found["rounds"], 1):
        _require(round, _ROUND_FIELDS, f'Item {place} of "rounds"')
    try:
        ShoePlan(found["decks"], found["reshuffle"], found["cut_card"])
    except ValueError as error:
        raise UnreadableProofError(str(error)) from None
    return cast(Proof, found)


def _parse(data: bytes) -> object:
    if not data.strip():
        raise UnreadableProofError("The file is empty.")
    try:
        # Given bytes, json tells UTF-8, UTF-16 and UTF-32 apart, with or without a byte-order mark.
        return json.loads(data, object_pairs_hook=_without_repeats, parse_float=_number)
    except UnreadableProofError:
        raise
    except UnicodeDecodeError:
        problem = "The file is neither UTF-8 nor UTF-16 text"
    except json.JSONDecodeError as error:
        problem = f"The file is not valid JSON at line {error.lineno}, column {error.colno}"
    except (ValueError, RecursionError):
        problem = "The file holds a number or a nesting too large to read"
    raise UnreadableProofError(f"{problem}; download it again.")


def _number(text: str) -> float:
    """Some tools write 8 as 8.0, which is the same JSON number."""
    value = float(text)
    return int(value) if value.is_integer() else value


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """With a field given twice, a person could read one value while the check took the other."""
    fields: dict[str, object] = {}
    for name, value in pairs:
        if name in fields:
            raise UnreadableProofError(f"The field {_shown(name)} is given twice.")
        fields[name] = value
    return fields


def _require(found: object, fields: dict[str, Any], subject: str) -> None:
    if not isinstance(found, dict):
        raise UnreadableProofError(f"{subject} must be a JSON object, not {_shown(found)}.")
    for name, (wanted, fits) in fields.items():
        if name not in found:
            raise UnreadableProofError(f'{subject} has no "{name}".')
        if not fits(found[name]):
            raise UnreadableProofError(
                f'{subject} has {_shown(found[name])} for "{name}"; it must be {wanted}.'
            )


def _shown(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}..."
