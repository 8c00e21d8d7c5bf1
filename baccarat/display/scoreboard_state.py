"""What a scoreboard shows, in one language or two. It names no player and no stake."""

from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from accounts.branding import brand
from accounts.calendar import days
from accounts.models import House
from baccarat.display import awareness, bilingual, round_state, shared_state, table_state
from baccarat.display.table_state import Json
from baccarat.models import RuleSet, Table
from baccarat.tables import paytable

SIGN_LINES = 7


class SignBet(NamedTuple):
    row: paytable.Row
    name: str


def context(table: Table) -> Json:
    public, house, branding = shared_state.public(table), House.objects.get(), brand.current()
    state = {name: public["state"][name] for name in ("closed", "newShoe", "round", "last")}
    state |= {
        "notices": bilingual.each(lambda: table_state.closed_notice(table, house)),
        "verdicts": bilingual.each(lambda: _verdict(state["last"])),
        # The page reloads when this changes. That ends full screen, so all else is redrawn in place.
        "page": f"{table.video_url} {branding.accent}",
    }
    return public | {"brand": branding, "sign": _sign(public["rules"]), "state": at(days.now(), state)}


def at(now: datetime, state: Json) -> Json:
    shown = state | {"now": awareness.timestamp(now)}
    if round := state["round"]:  # With one player at the table, the totals would show their stakes.
        shown["round"] = {name: value for name, value in round.items() if name != "staked"}
    return shown


def phrases() -> dict[str, list[str]]:
    """The script's text, in each language that is shown."""
    versions = bilingual.each(_phrases)
    return {key: [version[key] for version in versions] for key in versions[0]}


def _phrases() -> dict[str, str]:
    return {
        "player": pgettext("game", "Player"),
        "banker": pgettext("game", "Banker"),
        "waiting": _("Waiting for the dealer"),
        "squeezing_player": _("Squeezing Player's card"),
        "squeezing_banker": _("Squeezing Banker's card"),
        "new_shoe": _("New shoe. Place your bets"),
        "betting": _("Place your bets"),
        "no_more_bets": _("No more bets"),
        "last_hand": _("Last hand · Round {round}"),
        "in_play": _("In play · Round {round}"),
        "void": _("Round void"),
    }


def _verdict(last: Json | None) -> str:
    if not (last and last["winner"]):
        return ""
    return round_state.verdict([step["card"] for step in last["steps"]], is_corrected="corrections" in last)


def _sign(rules: RuleSet) -> list[list[SignBet]]:
    """The bets on each line. On a crowded sign, side bets with the same limits share one, to keep the type large."""
    versions = bilingual.each(lambda: paytable.rows(rules))
    lines: dict[object, list[SignBet]] = {}
    for row, *in_second in zip(*versions, strict=True):
        shares = row.is_side_bet and len(versions[0]) > SIGN_LINES
        name = bilingual.joined(row.name, *(each.name for each in in_second))
        lines.setdefault((row.minimum, row.maximum) if shares else row.key, []).append(SignBet(row, name))
    return list(lines.values())
