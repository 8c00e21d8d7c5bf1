"""The proof file of an ended shoe: its fields, and reading one that anybody may have edited."""

import json
import re
from typing import Any, Literal, TypedDict, cast

from baccarat.engine.cards import DECK, MAX_DECKS, Card
from baccarat.engine.coup import Winner
from baccarat.engine.messages import Code, EngineError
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


class ProofProblem(Code):
    EMPTY = "The file is empty."
    WRONG_ENCODING = "The file is neither UTF-8 nor UTF-16 text; download it again."
    NOT_JSON = "The file is not valid JSON at line {line}, column {column}; download it again."
    TOO_LARGE = "The file holds a number or a nesting too large to read; download it again."
    REPEATED_FIELD = "The field {field} is given twice."
    NOT_A_PROOF = "This is not a proof file; download one from a shoe's Verify page."
    WRONG_VERSION = "The file's version is {found}, and this program reads version {wanted}."
    MISSING_FIELD = 'The file has no "{field}".'
    WRONG_VALUE = 'The file has {found} for "{field}"; it must be {wanted}.'
    ROUND_NOT_AN_OBJECT = 'Item {place} of "rounds" must be a JSON object, not {found}.'
    ROUND_MISSING_FIELD = 'Item {place} of "rounds" has no "{field}".'
    ROUND_WRONG_VALUE = 'Item {place} of "rounds" has {found} for "{field}"; it must be {wanted}.'


class Wanted(Code):
    """What a field must hold."""

    ID = "a whole number"
    COUNT = "a whole number up to {most}"
    DIGEST = "64 hexadecimal digits"
    BOOLEAN = "true or false"
    TEXT = "text"
    CARD = 'a card such as "Td", or null'
    CARDS = 'a list of cards such as "Td"'
    LIST = "a list"
    STATUS = '"settled" or "void"'
    WINNER = '"player", "banker", "tie" or null'


class UnreadableProofError(EngineError):
    """Says what is wrong with the file."""


def is_digest(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("[0-9a-fA-F]{64}", value))


def _is_text(value: object) -> bool:
    # JSON can spell half a surrogate pair, which has no UTF-8 form.
    return isinstance(value, str) and not re.search("[\ud800-\udfff]", value)


_ID = (Wanted.ID(), lambda value: type(value) is int and value >= 0)
_COUNT = (Wanted.COUNT(most=_MOST_CARDS), lambda value: type(value) is int and 0 <= value <= _MOST_CARDS)
_DIGEST = (Wanted.DIGEST(), is_digest)
_SHOE_FIELDS = {
    "shoe": _ID,
    "decks": _COUNT,
    "reshuffle": (Wanted.BOOLEAN(), lambda value: isinstance(value, bool)),
    "cut_card": _COUNT,
    "commitment": _DIGEST,
    "seed": _DIGEST,
    "client_seed": (Wanted.TEXT(), _is_text),
    "burn_card": (Wanted.CARD(), lambda value: value in (*DECK, None)),
    "cards_used": _COUNT,
    "rounds_dealt": _COUNT,
    "rounds": (Wanted.LIST(), lambda value: isinstance(value, list)),
}
_ROUND_FIELDS = {
    "id": _ID,
    "number": _COUNT,
    "status": (Wanted.STATUS(), lambda value: value in ("settled", "void")),
    "position": _COUNT,
    "cards": (Wanted.CARDS(), lambda value: isinstance(value, list) and all(card in DECK for card in value)),
    "winner": (Wanted.WINNER(), lambda value: value in (*Winner, None)),
}


def read_proof(data: bytes) -> Proof:
    """Checks the form only. Whether the file tells the truth is for `verify`."""
    found = _parse(data)
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise UnreadableProofError(ProofProblem.NOT_A_PROOF())
    if type(version := found.get("version")) is not int or version != VERSION:
        raise UnreadableProofError(ProofProblem.WRONG_VERSION(found=_shown(version), wanted=VERSION))
    _require(found, _SHOE_FIELDS, ProofProblem.MISSING_FIELD, ProofProblem.WRONG_VALUE)
    for place, round in enumerate(found["rounds"], 1):
        if not isinstance(round, dict):
            raise UnreadableProofError(ProofProblem.ROUND_NOT_AN_OBJECT(place=place, found=_shown(round)))
        _require(
            round,
            _ROUND_FIELDS,
            ProofProblem.ROUND_MISSING_FIELD,
            ProofProblem.ROUND_WRONG_VALUE,
            place=place,
        )
    try:
        ShoePlan(found["decks"], found["reshuffle"], found["cut_card"])
    except EngineError as error:
        raise UnreadableProofError(error.message) from None
    return cast(Proof, found)


def _parse(data: bytes) -> object:
    if not data.strip():
        raise UnreadableProofError(ProofProblem.EMPTY())
    try:
        # Given bytes, json tells UTF-8, UTF-16 and UTF-32 apart, with or without a byte-order mark.
        return json.loads(data, object_pairs_hook=_without_repeats, parse_float=_number)
    except UnreadableProofError:
        raise
    except UnicodeDecodeError:
        problem = ProofProblem.WRONG_ENCODING()
    except json.JSONDecodeError as error:
        problem = ProofProblem.NOT_JSON(line=error.lineno, column=error.colno)
    except (ValueError, RecursionError):
        problem = ProofProblem.TOO_LARGE()
    raise UnreadableProofError(problem)


def _number(text: str) -> float:
    """Some tools write 8 as 8.0, which is the same JSON number."""
    value = float(text)
    return int(value) if value.is_integer() else value


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """With a field given twice, a person could read one value while the check took the other."""
    fields: dict[str, object] = {}
    for name, value in pairs:
        if name in fields:
            raise UnreadableProofError(ProofProblem.REPEATED_FIELD(field=_shown(name)))
        fields[name] = value
    return fields


def _require(
    found: dict[str, object], fields: dict[str, Any], missing: Code, wrong: Code, **values: int
) -> None:
    for name, (wanted, fits) in fields.items():
        if name not in found:
            raise UnreadableProofError(missing(field=name, **values))
        if not fits(found[name]):
            raise UnreadableProofError(wrong(field=name, found=_shown(found[name]), wanted=wanted, **values))


def _shown(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}..."
