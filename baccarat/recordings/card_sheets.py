"""Sheets of cards: a column for each hand, or all the cards in dealing order."""

from collections.abc import Sequence

from accounts.core.sheets.errors import UnreadableError
from baccarat.engine.cards import Card
from baccarat.engine.coup import Coup, OutOfCardsError, deal
from baccarat.recordings import cells, headings
from baccarat.recordings.headings import HANDS, Kind
from baccarat.recordings.recording import Recording
from baccarat.recordings.rows import SAMPLE_ROWS, Row
from baccarat.recordings.sheet import Sheet

NOT_A_CARD = "is not a card; write a rank and a suit, such as As, Td or 9h"
_NAME_THE_COLUMNS = "name the columns Player and Banker, or Cards if they are in dealing order"
# Cards in dealing order fit the rules as two hands about one time in three.
_ROWS_BEYOND_CHANCE = 12


def is_by_hand(sheet: Sheet) -> bool:
    return all(map(sheet.columns, HANDS))


def by_hand(sheet: Sheet) -> list[Recording]:
    player, banker = (_hand_columns(sheet, hand) for hand in HANDS)
    played, shoe = player + banker, next(iter(sheet.columns(Kind.SHOE)), None)
    sheet.leave_out(played, sheet.columns(Kind.SHOE, Kind.COUP, Kind.WINNER), NOT_A_CARD)
    found: dict[int, Recording] = {}
    for row, recording in sheet.by_shoe(played, shoe):
        held = _cards(row, player), _cards(row, banker)
        coup = _coup_of_hands(*held)
        if not coup and _alternate(player, banker) and not any(map(row.at, banker[2:])):
            # With no gap left for it, Banker's third card stands under Player's heading.
            coup = _whole_coup(_cards(row, sorted(played)))
        if not coup:
            hands = " and Banker ".join(" ".join(hand[:4]) or "nothing" for hand in held)
            raise UnreadableError(f"Player has {hands}, which the drawing rules do not give", row.line)
        _check_winner(sheet.winners(row), coup, row)
        found.setdefault(id(recording), recording).cards += coup.cards
    return list(found.values())


def in_dealing_order(sheet: Sheet) -> list[Recording]:
    played = sheet.columns(Kind.CARDS)
    played += [column for column in sheet.columns(Kind.UNNAMED) if sheet.holds(column, cells.cards)]
    played = played or [column for column in sheet.columns(Kind.OTHER) if sheet.holds(column, cells.cards)]
    if not played:
        raise UnreadableError(f"it is not clear which columns hold the cards; {_NAME_THE_COLUMNS}")
    shoe = next(iter(sheet.columns(Kind.SHOE)), None)
    sheet.leave_out(played, sheet.columns(Kind.SHOE, Kind.COUP, Kind.WINNER), NOT_A_CARD)
    refuse_unnamed_hands(sheet)
    found: dict[int, Recording] = {}
    for row, recording in sheet.by_shoe(played, shoe):
        cards = _cards(row, played)
        if sheet.winners(row) or any(map(_names_a_side, row.cells)):
            # Either the row's winner, or the hand that holds its cards.
            if not (coup := _whole_coup(cards)):
                problem = "the cards are not one whole round in dealing order"
                raise UnreadableError(f"{problem}; give each hand a column, named Player or Banker", row.line)
            _check_winner(sheet.winners(row), coup, row)
        found.setdefault(id(recording), recording).cards += cards
    return list(found.values())


def refuse_unnamed_hands(sheet: Sheet) -> None:
    """Refuses rows that look like two hands. Read in dealing order, they would silently give wrong winners."""
    if sheet.columns(Kind.CARDS) and not any(map(_mentions_a_side, sheet.names)):
        return
    rows = [row for row in sheet.body[:SAMPLE_ROWS] if any(map(cells.cards, row.cells))]
    dealt = [[card for cell in row.cells for card in cells.cards(cell)] for row in rows]
    fitting = sum(map(_could_be_hands, dealt))
    if not rows or fitting < 0.8 * len(rows):
        return
    above = [*sheet.titles, *sheet.body[: sheet.body.index(rows[0])]]
    has_header = bool(sheet.header) or any(map(_may_name_hands, above[-1:]))
    in_two_cells = all(
        [len(each) > 1 for each in map(cells.cards, row.cells) if each] == [True] * 2 for row in rows
    )
    is_likelier = fitting > sum(_whole_coup(cards) is not None for cards in dealt)
    if (
        any(map(_lacks_a_third_card, rows))
        or (has_header and in_two_cells)
        or (is_likelier and (has_header or in_two_cells or len(rows) >= _ROWS_BEYOND_CHANCE))
    ):
        raise UnreadableError(
            f"the cards seem to be one hand's and then the other's; {_NAME_THE_COLUMNS}", rows[0].line
        )


def _mentions_a_side(text: str) -> bool:
    return any(side in text.lower() for side in ("player", "bank"))


def _may_name_hands(title: Row) -> bool:
    words = title.cells[0].split()
    return sum(map(bool, title.cells)) > 1 or {headings.read(word).kind for word in words} >= set(HANDS)


def _names_a_side(cell: str) -> bool:
    return bool(cells.outcomes(cell)) or headings.read(cell).kind in HANDS


def _lacks_a_third_card(row: Row) -> bool:
    """As in "4s,5h,,Kd,Qc". In dealing order the first four cards are always there."""
    shape = "".join(str(len(cells.cards(cell)))[0] for cell in row.cells).strip("0")
    return shape in ("11011", "110111")


def _hand_columns(sheet: Sheet, hand: Kind) -> list[int]:
    """Beside "Player 1" and "Player 2", a plain "Player" may hold a total or a name."""
    columns = sheet.columns(hand)
    numbered = [column for column in columns if sheet.headings[column].place]
    if len(numbered) > 1:
        return sorted(numbered, key=lambda column: sheet.headings[column].place)
    with_cards = [column for column in columns if column in numbered or sheet.holds(column, cells.cards)]
    return with_cards or columns


def _alternate(player: list[int], banker: list[int]) -> bool:
    """Whether the hands' columns stand in dealing order: P1, B1, P2, B2, P3, B3."""
    columns = sorted(player + banker)
    return len(columns) >= 4 and (player, banker) == (columns[::2], columns[1::2])


def _cards(row: Row, columns: Sequence[int]) -> list[Card]:
    found: list[Card] = []
    for cell in filter(None, map(row.at, columns)):
        if not (cards := cells.cards(cell)):
            token = next((word for word in cell.replace(",", " ").split() if not cells.cards(word)), cell)
            advice = ", or put # before a remark" if cells.is_remark(token) else ""
            raise UnreadableError(f"{cells.shown(token)} {NOT_A_CARD}{advice}", row.line)
        found += cards
    return found


def _whole_coup(cards: Sequence[Card]) -> Coup | None:
    try:
        coup = deal(cards)
    except OutOfCardsError:
        return None
    return coup if len(coup.cards) == len(cards) else None


def _coup_of_hands(player: list[Card], banker: list[Card]) -> Coup | None:
    coup = _whole_coup([*player[:1], *banker[:1], *player[1:2], *banker[1:2], *player[2:], *banker[2:]])
    return coup if coup and (coup.player, coup.banker) == (tuple(player), tuple(banker)) else None


def _could_be_hands(cards: list[Card]) -> bool:
    return any(
        _coup_of_hands(cards[:size], cards[size:]) or _coup_of_hands(cards[size:], cards[:size])
        for size in (2, 3)
    )


def _check_winner(recorded: Sequence[str], coup: Coup, row: Row) -> None:
    for cell in recorded:
        if cells.outcomes(cell) != (coup.score.winner,):
            problem = (
                f"the winner is given as {cells.shown(cell)}, but the cards give {coup.score.winner.title()}"
            )
            raise UnreadableError(problem, row.line)
