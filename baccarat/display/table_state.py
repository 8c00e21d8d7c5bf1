"""The state that every kind of table's page needs: the shoe, the boards, and whether the table takes bets."""

import hashlib
from datetime import date
from typing import Any

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

from accounts.calendar.days import Moment
from accounts.models import House, Wallet
from baccarat.betting import maximums, reservations
from baccarat.display import awareness, drawing, patterns
from baccarat.models import RuleSet, Shoe, Table
from baccarat.models.tables import ALL_STOPPED
from baccarat.records import boards

Json = dict[str, Any]

CONSOLE_COLUMNS = 22

_CLOSED_NOTICES: dict[str, str] = {
    ALL_STOPPED: gettext_noop("All gaming is stopped for now."),
    Table.State.PAUSED: gettext_noop("This table is paused."),
    Table.State.CLOSED: gettext_noop("This table is closed."),
}


def shoe_and_boards(
    table: Table,
    shoe: Shoe | None,
    rule_set: RuleSet,
    day: date,
    on_boards: Shoe | None = None,
    *,
    house: House | None = None,
) -> Json:
    """`on_boards` is the shoe whose roads to draw, if that is not the one that deals next.

    Patterns are named only if the `house` is given, and shows them.
    """
    on_boards = on_boards or shoe
    finished = on_boards != shoe
    with boards.scoreboard(table, on_boards, day) as scoreboard:
        drawn = drawing.all_boards(scoreboard, finished=finished)
        named = patterns.shown(scoreboard, house) if house and not finished else []
        if table.mode == Table.Mode.DEALER:
            drawn["main"] = drawing.main_road(scoreboard, CONSOLE_COLUMNS)
    return {
        "table": table,
        "shoe": shoe,
        "boards": drawn,
        "patterns": patterns.labelled(tuple(named)),
        "boards_shoe": on_boards,
        "boards_finished": finished,
        "coverage": boards.coverage(table, shoe),
        "side_bets_open": rule_set.terms.side_bets_open(shoe.next_number if shoe else 1),
    }


def freshness(table: Table, wallet: Wallet | None, private_shoe: Shoe | None, moment: Moment) -> Json:
    """The wallet's last entry, and a stamp that changes whenever the player's own part of the page should."""
    if not table.is_private:  # It hears of the rest through its events.
        return own_freshness(wallet, moment)
    shoe = private_shoe and (private_shoe.pk, private_shoe.client_seed)
    house = moment.house
    return own_freshness(
        wallet,
        moment,
        closed_notice(table, house),
        house.show_patterns,
        table.rules_id,
        table.appearance,
        shoe,
    )


def own_freshness(wallet: Wallet | None, moment: Moment, *more: object) -> Json:
    sequence = wallet.last_sequence if wallet else 0
    # A stream makes this stamp in English, and a page that had another would never stop asking why.
    with translation.override(settings.LANGUAGE_CODE):
        barred = wallet and awareness.barred(wallet, moment)
    facts = [sequence, barred, moment.house.no_turbo, *more]
    if wallet and (wallet.tier_id or wallet.maximums):
        ranks = {pk: tier["rank"] for pk, tier in moment.house.tiers.items()}
        facts += [wallet.tier_id, ranks, maximums.of(wallet, moment.house)]
    return {"sequence": sequence, "stamp": hashlib.sha256(repr(facts).encode()).hexdigest()[:16]}


def privileges(table: Table, wallet: Wallet | None, house: House) -> Json:
    """The player's own maximums, and why this table no longer admits them, if so. Staff have no wallet."""
    refusal = wallet and reservations.why_shut_out(table, wallet, house)
    return {"maximums": maximums.of(wallet, house), "shutOut": refusal.detail if refusal else ""}


def closed_notice(table: Table, house: House) -> str:
    return gettext(_CLOSED_NOTICES[why]) if (why := table.why_no_bets(house)) else ""
