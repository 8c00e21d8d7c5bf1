"""Which chips suit a table's limits. Every amount here is in minor units."""

from collections.abc import Mapping, Sequence
from math import gcd

from accounts.core import money
from accounts.core.money import Amount
from accounts.core.refusals import Code, Refusal
from baccarat.engine.spots import SPOTS
from baccarat.terms import Limits

MOST = 6
_MOST_FOR_MINIMUMS = 4
_TAPS_TO_THE_MAXIMUM = 10


def derive(limits: Mapping[str, Limits]) -> list[int]:
    """Chips that make every minimum, and customary sizes that lead from there towards the highest maximum."""
    first, highest = opening(limits).minimum, highest_maximum(limits)
    needed = _for_minimums(first, {each.minimum for each in limits.values()})
    usual = [
        size
        for size in _customary()
        if min(needed) < size <= highest and not any(_is_close(size, chip) for chip in needed)
    ]
    smaller, larger = [size for size in usual if size < first], [size for size in usual if size > first]
    room = MOST - len(needed)
    # The main bets get most of the room. Side bets with a lower minimum keep one more chip of their own.
    larger = _towards(highest, larger, room - bool(smaller))
    return sorted([*needed, *larger, *_spread(smaller, room - len(larger))])


def opening(limits: Mapping[str, Limits]) -> Limits:
    """The stakes that both Banker and Player accept. If they share none, those of the one that starts higher."""
    main = [limits[side] for side in ("banker", "player") if side in limits] or [min(limits.values())]
    shared = Limits(max(each.minimum for each in main), min(each.maximum for each in main))
    return shared if shared.minimum <= shared.maximum else max(main)


def check(chips: Sequence[int], limits: Mapping[str, Limits]) -> None:
    """Refuse chips of staff's own that would not work at these limits."""
    if len(chips) > MOST:
        raise Refusal(Code.INVALID, "A table has at most {most} chips.", field="chips", most=MOST)
    if list(chips) != sorted(set(chips)) or chips[0] <= 0:
        raise Refusal(Code.INVALID, "Give each chip once, above zero and smallest first.", field="chips")
    if chips[-1] > (highest := highest_maximum(limits)):
        detail = "No bet accepts a chip of {chip}, since the highest maximum is {most}."
        raise Refusal(Code.INVALID, detail, field="chips", chip=Amount(chips[-1]), most=Amount(highest))
    least, most = opening(limits)
    if not any(least <= chip <= most for chip in chips):
        detail = "Include a chip that the main bets accept by itself, from {least} to {most}."
        raise Refusal(Code.INVALID, detail, field="chips", least=Amount(least), most=Amount(most))
    for spot, (least, most) in limits.items():
        if not any(most // chip * chip >= least for chip in chips):
            detail = "Include a chip for {spot}, which takes {least} to {most}."
            name = SPOTS[spot].name
            raise Refusal(
                Code.INVALID, detail, field="chips", spot=name, least=Amount(least), most=Amount(most)
            )


def fit(chips: Sequence[int], limits: Mapping[str, Limits]) -> bool:
    try:
        check(chips, limits)
    except Refusal:
        return False
    return True


def highest_maximum(limits: Mapping[str, Limits]) -> int:
    return max(each.maximum for each in limits.values())


def _for_minimums(first: int, minimums: set[int]) -> set[int]:
    """Each minimum is a stack of one of these chips."""
    chips = {first}
    for minimum in sorted(minimums):
        if all(minimum % chip for chip in chips):
            chips.add(minimum)
    return chips if len(chips) <= _MOST_FOR_MINIMUMS else {first, gcd(*minimums)}


def _customary() -> list[int]:
    """Ones and fives, but with the casino's 25 in place of 10 and 50, in whole units and in cents."""
    unit = 10 ** money.places()
    sizes = {size * 10**power for power in range(len(str(money.MAX_AMOUNT))) for size in (1, 5)}
    for one in (unit, 1) if unit == 100 else (unit,):
        sizes = sizes - {10 * one, 50 * one} | {25 * one}
    return sorted(sizes)


def _is_close(size: int, chip: int) -> bool:
    """A 25 beside a 20 or a 30 would waste a place in the rack."""
    return 2 * max(size, chip) < 3 * min(size, chip)


def _towards(highest: int, sizes: list[int], room: int) -> list[int]:
    """Small chips are used most, so the largest go first, for as long as a few taps still reach the maximum."""
    while len(sizes) > room and sizes[-2] * _TAPS_TO_THE_MAXIMUM >= highest:
        sizes = sizes[:-1]
    return _spread(sizes, room, ends=True)


def _spread(sizes: list[int], room: int, *, ends: bool = False) -> list[int]:
    """Evenly spaced sizes. With `ends`, they include the largest and then the smallest."""
    if len(sizes) <= room:
        return sizes
    if not ends:
        return [sizes[(2 * place + 1) * len(sizes) // (2 * room)] for place in range(room)]
    return [sizes[-1 - place * (len(sizes) - 1) // max(room - 1, 1)] for place in range(room)]
