"""The lobby's cards. Each has two live parts, its road and its phase, which are drawn again only when they change."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import languages
from baccarat import shoes
from baccarat.betting.maximums import Maximums
from baccarat.display import awareness, drawing, limit_sign, patterns, shared_state, table_state
from baccarat.models import Round, Shoe, Table
from baccarat.records import boards, listed_tables
from baccarat.records.guests import Guest
from baccarat.rounds import lifecycle
from baccarat.tables import paytable

ROAD_COLUMNS = 18


class Card(NamedTuple):
    table: Table
    road: SafeString
    phase: SafeString
    maximums: Maximums | None = None
    """Those of the player who is looking."""

    @property
    def rows(self) -> list[paytable.Row]:
        return paytable.rows(self.table.rule_set, self.maximums)

    @property
    def headline(self) -> limit_sign.SignLine:
        return limit_sign.lines(self.rows)[0]

    @property
    def limits(self) -> tuple[int, int]:
        """Those of the first bet on offer, which is a main bet if the table has any."""
        return self.rows[0].minimum, self.rows[0].maximum


class Listing(NamedTuple):
    moment: Moment
    cards: Sequence[Card]

    @property
    def signature(self) -> str:
        """A hash of all that the live parts leave out. A page fetches its cards again when this changes."""
        facts = [
            (card.table.rules_id, card.table.slug, card.table.local_name, card.table.tier_id)
            for card in self.cards
        ]
        switches = (
            self.moment.house.show_patterns,
            self.moment.house.one_table_at_a_time,
            self.moment.house.tiers,
        )
        return hashlib.sha256(repr([facts, switches]).encode()).hexdigest()

    def seen_by(self, guest: Guest) -> "Listing":
        """Only the tables that are open to them, at their own maximums."""
        cards = [card._replace(maximums=guest.maximums) for card in self.cards if guest.may_watch(card.table)]
        return self._replace(cards=cards)

    def events(self) -> dict[str, str]:
        """A private table's road is its player's own, so it is never an event."""
        roads = {f"table-{card.table.pk}": card.road for card in self.cards if not card.table.is_private}
        phases = {f"phase-{card.table.pk}": card.phase for card in self.cards}
        return {"tables": self.signature, **roads, **phases}


def listing(player_id: int | None) -> Listing:
    moment, listed, active = days.read(), listed_tables.with_newest_rounds(), shoes.active_for(player_id)
    cards = []
    for table, newest in listed:
        shoe, round = active.get(table.pk), newest if newest and newest.in_play else None
        if table.is_private and shoe:
            drawn = road(table, shoe, moment, is_finished=False)
        else:
            drawn = _kept_road(table, newest, shoe, moment)
        cards.append(Card(table, drawn, _phase_of(table, round, shoe, moment)))
    return Listing(moment, cards)


def road(table: Table, shoe: Shoe | None, moment: Moment, *, is_finished: bool) -> SafeString:
    """The shoe's Main Road, counts and patterns. A finished shoe has no pattern, since nobody can bet on it."""
    with boards.scoreboard(table, shoe, moment.day) as scoreboard:
        named = [] if is_finished else patterns.shown(scoreboard, moment.house)
        context = {
            "road": drawing.main_road(scoreboard, ROAD_COLUMNS),
            "counts": scoreboard.tallies_json(),
            "patterns": {code: patterns.name(code) for code in named},
        }
    return render_to_string("lobby/_road.html", context | {"is_finished": is_finished, "note": patterns.NOTE})


_roads: dict[object, tuple[object, SafeString]] = {}
"""The latest road of each table in each language, with what it depends on."""


def _kept_road(table: Table, newest: Round | None, shoe: Shoe | None, moment: Moment) -> SafeString:
    key = table.pk, languages.shown()
    setting = newest and (newest.pk, newest.status), shoe, table.voids, moment.day, moment.house.show_patterns
    kept = _roads.get(key)
    if not kept or kept[0] != setting:
        on_road = (
            None if table.is_private else lifecycle.shoe_on_boards(table, lifecycle.round_in_play(table))
        )
        kept = _roads[key] = setting, road(table, on_road, moment, is_finished=on_road != shoe)
    return kept[1]


class _Phase(NamedTuple):
    closed: str
    is_private: bool
    round_id: int | None
    is_open: bool
    due_at: int | None
    seconds: int
    is_new_shoe: bool


def _phase_of(table: Table, round: Round | None, shoe: Shoe | None, moment: Moment) -> SafeString:
    is_open = round is not None and round.status == Round.Status.OPEN
    phase = _Phase(
        str(table_state.closed_notice(table, moment.house)),
        table.is_private,
        round.pk if round else None,
        is_open,
        awareness.timestamp(round.due_at) if round and round.due_at and is_open else None,
        shared_state.betting_seconds(round) if round else 0,
        bool(not table.is_private and shoe and not (shoe.reshuffle or shoe.rounds_dealt)),
    )
    return _draw_phase(phase, languages.shown())


@lru_cache(maxsize=1024)
def _draw_phase(phase: _Phase, language: object) -> SafeString:
    return render_to_string("lobby/_phase.html", phase._asdict())
