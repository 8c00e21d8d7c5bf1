"""A rule version in words, for the felt, the limit sign and the help."""

from bisect import bisect_left
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from django.utils.translation import gettext as _

from accounts.core import languages
from accounts.core.wording import say
from baccarat.betting import maximums
from baccarat.betting.maximums import Maximums
from baccarat.engine.odds import percent
from baccarat.engine.rules import Rules, Style, ratio_text
from baccarat.engine.spots import SPOTS, WIN
from baccarat.models import RuleSet, Table
from baccarat.tables import chip_sizes
from baccarat.terms import Limits

_SIDE_BETS_IN_ONE_ROW = 5


class Row(NamedTuple):
    key: str
    name: str
    wins_when: str
    colour: str
    is_side_bet: bool
    odds: str
    """Short enough for the felt."""
    lines: list[str]
    minimum: int
    maximum: int
    rtp: str


def rows(rule_set: RuleSet, own: Maximums | None = None) -> list[Row]:
    """In the active language. Here and below, `own` is a player's own maximums, which replace the table's."""
    public = _rows(rule_set, languages.current())
    if not own:
        return public
    limits = limits_of(rule_set, own)
    return [row._replace(maximum=limits[row.key].maximum) for row in public if row.key in limits]


def limits_of(rule_set: RuleSet, own: Maximums | None) -> Mapping[str, Limits]:
    """A player who can make none of the table's bets is shown the table's own limits."""
    return maximums.limits(rule_set.terms, own or {}) or rule_set.terms.limits


@lru_cache(maxsize=768)
def _rows(rule_set: RuleSet, language: str) -> list[Row]:
    terms = rule_set.terms
    return [
        Row(
            spot.key,
            say(spot.name),
            say(spot.wins_when),
            spot.colour.value,
            spot.is_side_bet,
            _short_odds(terms.rules, spot.key),
            lines(terms.rules, spot.key),
            *terms.limits[spot.key],
            percent(terms.rtp[spot.key]),
        )
        for spot in SPOTS.values()
        if spot.key in terms.limits
    ]


def felt(rule_set: RuleSet, own: Maximums | None = None) -> dict[str, list[Row]]:
    """The main and the side bets, each from Player's end of the table to Banker's."""
    side = [row for row in rows(rule_set, own) if row.is_side_bet]
    main = [row for row in rows(rule_set, own) if not row.is_side_bet]
    return {
        "side": _two_rows(side) if len(side) > _SIDE_BETS_IN_ONE_ROW else _across(side),
        "main": _across(main),
    }


def _by_colour(spots: list[Row]) -> list[list[Row]]:
    return [[row for row in spots if row.colour == colour] for colour in ("player", "tie", "banker")]


def _across(spots: list[Row]) -> list[Row]:
    """Banker's bets mirror Player's."""
    player, neither, banker = _by_colour(spots)
    return [*player, *neither, *reversed(banker)]


def _two_rows(spots: list[Row]) -> list[Row]:
    """Order the bets for two rows, each with its share of both hands' bets. The upper row takes any odd one."""
    player, neither, banker = _by_colour(spots)
    upper = [*_larger_half(player), *_larger_half(banker), *neither][: len(_larger_half(spots))]
    return _across(upper) + _across([row for row in spots if row not in upper])


def _larger_half(spots: list[Row]) -> list[Row]:
    return spots[: (len(spots) + 1) // 2]


def for_scripts(rule_set: RuleSet, own: Maximums | None = None) -> dict[str, dict[str, object]]:
    """What a page needs to know of each spot to place chips on it."""
    return {
        row.key: {"name": row.name, "minimum": row.minimum, "maximum": row.maximum, "side": row.is_side_bet}
        for row in rows(rule_set, own)
    }


def chips_of(table: Table, rule_set: RuleSet | None = None, own: Maximums | None = None) -> list[int]:
    """The table's chips, ascending. Give `rule_set` for a round that is still on an earlier version.

    Staff's chips are checked against the newest limits, so they may not suit such a round. Nor were they chosen for
    a player who may bet more than the table's highest maximum.
    """
    rule_set = rule_set or table.rule_set
    limits = limits_of(rule_set, own)
    is_raised = chip_sizes.highest_maximum(limits) > chip_sizes.highest_maximum(rule_set.terms.limits)
    if table.chips and not is_raised and chip_sizes.fit(table.chips, limits):
        return list(table.chips)
    return chip_sizes.derive(limits)


def first_chip(table: Table, rule_set: RuleSet | None = None, own: Maximums | None = None) -> int:
    """The index in `chips_of` of the smallest chip that the main bets accept."""
    least = chip_sizes.opening(limits_of(rule_set or table.rule_set, own)).minimum
    return bisect_left(chips_of(table, rule_set, own), least)


def _to_one(odds: Fraction) -> str:
    return _("{odds} to 1").format(odds=ratio_text(odds))


def _short_odds(rules: Rules, key: str) -> str:
    odds = sorted(rules.odds[key].values())
    if key == "banker":
        return _to_one(odds[0] * (1 - rules.commission))
    if odds[0] == odds[-1]:
        return _to_one(odds[0])
    return _("{odds} to 1").format(odds=f"{ratio_text(odds[0])}–{ratio_text(odds[-1])}")


def lines(rules: Rules, key: str) -> list[str]:
    if key == "banker":
        return _banker_lines(rules)
    return [
        _("{odds} to 1 {when}").format(odds=ratio_text(odds), when=say(label))
        if (label := SPOTS[key].lines[line].label)
        else _to_one(odds)
        for line, odds in rules.odds[key].items()
    ]


def _banker_lines(rules: Rules) -> list[str]:
    odds = rules.odds["banker"][WIN]
    if rules.style is Style.COMMISSION:
        share = f"{ratio_text(rules.commission * 100)}%"
        return [_("{odds} to 1, less {share} of the win").format(odds=ratio_text(odds), share=share)]
    if rules.style is Style.SEVEN_PUSH:
        return [_to_one(odds), _("A win with a three-card 7 pushes")]
    return [_to_one(odds), _("{odds} to 1 on a win with 6").format(odds=ratio_text(odds / 2))]
