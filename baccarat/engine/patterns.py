"""The names that regulars give to the Main Road's latest streaks. They predict nothing."""

from enum import StrEnum

from baccarat.engine.roads import Colour, Scoreboard

LONG_STREAK = 4


class Pattern(StrEnum):
    BANKER_STREAK = "banker_streak"
    PLAYER_STREAK = "player_streak"
    PING_PONG = "ping_pong"
    DOUBLE_PING_PONG = "double_ping_pong"
    ONE_TWO = "one_two"


_ENDINGS = {
    Pattern.PING_PONG: [[1, 1, 1, 1]],
    Pattern.DOUBLE_PING_PONG: [[2, 2, 2]],
    Pattern.ONE_TWO: [[1, 2, 1, 2], [2, 1, 2, 1]],
}
"""The lengths of the last streaks, the current one included."""


def of(scoreboard: Scoreboard) -> list[Pattern]:
    """The patterns that hold now. Ties are ignored.

    >>> from baccarat.engine.coup import Winner
    >>> scoreboard = Scoreboard()
    >>> for winner in [Winner.BANKER, Winner.PLAYER] * 2:
    ...     scoreboard.add_outcome(winner)
    >>> [pattern.value for pattern in of(scoreboard)]
    ['ping_pong']
    """
    streaks = scoreboard.main.streaks
    if streaks and streaks[-1] >= LONG_STREAK:
        is_banker = scoreboard.main.marks[-1].color is Colour.RED
        return [Pattern.BANKER_STREAK if is_banker else Pattern.PLAYER_STREAK]
    return [
        pattern
        for pattern, endings in _ENDINGS.items()
        if any(streaks[-len(ending) :] == ending for ending in endings)
    ]
