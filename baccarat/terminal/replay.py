"""A replay's rounds, pay-outs and totals as lines of text."""

from collections.abc import Iterator
from functools import cache
from itertools import zip_longest

from accounts.core import money
from baccarat.engine.coup import Pairs, Winner
from baccarat.engine.payouts import Payout, Result
from baccarat.engine.roads import COLOURS
from baccarat.engine.spots import SPOTS
from baccarat.recordings.replay import Replay
from baccarat.terminal.boards import statistics
from baccarat.terminal.painter import Painter
from baccarat.terminal.style import STYLES, counted

_RESULT_STYLES = {Result.WIN: "bold", Result.PUSH: "", Result.NO_WIN: "dim"}
_HAND_WIDTH = len("As Kd 5h = 6")
_WINNER_WIDTH = len("Player, natural")


def replay_report(replay: Replay, name: str, painter: Painter) -> Iterator[str]:
    rounds = counted(replay.scoreboard.counts.rounds, "round")
    if replay.recording.outcomes:
        yield from painter.section(f"{name}: {rounds}, with no cards.", iter(()))
    else:
        lines = _rounds(replay, painter) if replay.coups else iter(["No complete round."])
        yield from painter.section(f"{name}: {rounds}. {replay.bets.rules.banker_terms}.", lines)
    if replay.left_over:
        cards = " ".join(replay.left_over)
        yield painter.paint(
            f"{counted(len(replay.left_over), 'card')} left over, not played: {cards}", "yellow"
        )
        yield ""
    if replay.coups and replay.bets.stakes:
        yield from painter.section("Totals", _totals(replay, painter))
    if replay.scoreboard.counts.rounds:
        yield from statistics(replay.scoreboard, painter)
        yield ""


def _rounds(replay: Replay, painter: Painter) -> Iterator[str]:
    stakes = replay.bets.stakes
    number_width = max(len("Coup"), len(str(len(replay.coups))))
    bet_width = len("NO WIN ") + max((len(SPOTS[spot].name) for spot in stakes), default=0)
    largest = max((payout.returned for paid in replay.paid.values() for payout in paid), default=0)
    amount_width = max(len("Returned"), len(money.to_text(largest)))

    @cache
    def bet(spot: str, payout: Payout) -> str:
        result = f"{payout.result.upper().replace('_', ' '):6} {SPOTS[spot].name}".ljust(bet_width)
        returned = money.to_text(payout.returned).rjust(amount_width)
        return f" {painter.paint(result, _RESULT_STYLES[payout.result])} {returned}"

    @cache
    def outcome(winner: Winner, natural: bool, pairs: Pairs) -> list[str]:
        """Beside bets, each pair goes on a line of its own."""
        name = painter.paint(winner.title(), STYLES[COLOURS[winner]])
        rest = ", natural" * natural
        paired = [f"{side} pair" for side, pair in zip(("Player", "Banker"), pairs, strict=True) if pair]
        if not stakes:
            return [", ".join([name + rest, *paired])]
        return [
            name + rest.ljust(_WINNER_WIDTH - len(winner)),
            *(each.ljust(_WINNER_WIDTH) for each in paired),
        ]

    start = f"{'Coup':{number_width}} {'Player':{_HAND_WIDTH}}  {'Banker':{_HAND_WIDTH}}  "
    bet_titles = f" {'Bet':{bet_width}} {'Returned':>{amount_width}}" if stakes else ""
    yield from painter.heading(f"{start}{'Winner':{_WINNER_WIDTH}}{bet_titles}")
    indent, no_outcome = " " * len(start), " " * _WINNER_WIDTH
    for number, coup in enumerate(replay.coups, 1):
        score = coup.score
        hands = f"{' '.join(coup.player):8} = {score.player}  {' '.join(coup.banker):8} = {score.banker}"
        lines = zip_longest(
            outcome(score.winner, score.natural, coup.pairs), map(bet, stakes, replay.bets.payouts(coup))
        )
        results = f"\n{indent}".join((said or no_outcome) + (paid or "") for said, paid in lines)
        yield f"{number:<{number_width}} {hands}  {results}"


def _totals(replay: Replay, painter: Painter) -> Iterator[str]:
    stakes = replay.bets.stakes
    groups = [(SPOTS[spot].name, [spot]) for spot in stakes]
    if len(groups) > 1:
        groups.append(("All bets", list(stakes)))
    rows = []
    for label, spots in groups:
        total, stake = replay.total(*spots), sum(stakes[spot] for spot in spots)
        rows.append([label, *map(money.to_text, (stake, *total, total.net))])
    return painter.table(["Bet", "Each round", "Staked", "Returned", "Commission", "Net"], rows, words=1)
