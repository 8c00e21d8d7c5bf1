"""Checks the chain against its copies, and each seal against what the database now holds for its day."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import groupby
from typing import NamedTuple

from accounts.models import House
from casino.seals import copies, format, keys, records
from casino.seals.facts import TYPES, WITHHELD
from casino.seals.format import Malformed, Signed
from casino.seals.models import Seal


class Fault(NamedTuple):
    day: date
    problem: str


def faults(copied: Sequence[date], since: date = date.min) -> Iterator[Fault]:
    """The whole chain is checked, but copies and records only from `since`.

    The caller holds a snapshot, and listed the days that are `copied` before taking it.
    """
    stored = list(Seal.objects.order_by("day"))
    readable: list[Seal] = []
    for seal in stored:
        try:
            if seal.signed.statement.day != seal.day:
                raise Malformed(f"its seal is that of {seal.signed.statement.day}")
        except Malformed as error:
            yield Fault(seal.day, str(error))
            continue
        before = readable[-1].signed if readable else None
        yield from (Fault(seal.day, problem) for problem in format.faults(seal.signed, before))
        readable.append(seal)
    yield from _against_copies(stored, copied, since)
    yield from _strangers(readable, copied)
    yield from _against_records([seal for seal in readable if seal.day >= since])


def _against_copies(seals: list[Seal], copied: Sequence[date], since: date) -> Iterator[Fault]:
    by_day = {seal.day: seal for seal in seals}
    for day in copied:
        if day not in by_day:
            yield Fault(day, "was sealed, but its seal is no longer in the database")
        # The latest copy vouches for all the chain before it.
        elif (day >= since or day == copied[-1]) and by_day[day].signed.to_json() != copies.read(day):
            yield Fault(day, "its seal differs from the copy in the file storage")


def _strangers(seals: list[Seal], copied: Sequence[date]) -> Iterator[Fault]:
    """Seals with no copy yet. One that a known key signed vouches for those before it."""
    known = set()
    with suppress(keys.Unusable):  # A machine that does not seal needs no key.
        known |= set(map(format.public_key, keys.held()[:1]))
    if copied:
        with suppress(Malformed):
            known.add(Signed.from_json(copies.read(copied[-1])).statement.key)
    for seal in reversed(seals):
        if (copied and seal.day <= copied[-1]) or seal.signed.statement.key in known:
            return
        if copies.exists(seal.day) and copies.read(seal.day) == seal.signed.to_json():  # Made since the list.
            return
        yield Fault(seal.day, "its seal is signed by a key that this casino does not know")


def _against_records(seals: list[Seal]) -> Iterator[Fault]:
    house = House.objects.get() if seals else House()
    # Days that follow each other in one format are read together.
    runs = groupby(
        enumerate(seals), lambda at: (at[1].day.toordinal() - at[0], at[1].signed.statement.format)
    )
    for (_, version), numbered in runs:
        run = [seal for _, seal in numbered]
        opens_chain = run[0].signed.statement.previous is None
        contents = records.contents(version, run[0].day, run[-1].day, opens_chain=opens_chain)
        for seal in run:
            sealed, now = seal.signed.statement, contents[seal.day]
            units = house.currency, house.decimals, house.time_zone, house.day_start.isoformat()
            if (sealed.currency, sealed.decimals, sealed.time_zone, sealed.day_start) != units:
                yield Fault(seal.day, "was sealed in another currency or calendar than the books now have")
            for name, kind in TYPES[version].items():
                then, found = sealed.sections.get(name), now.sections.get(name)
                if name != WITHHELD and then != found:
                    was, are = (section.records if section else 0 for section in (then, found))
                    counts = f": {was:,} were sealed, and there are {are:,}" if was != are else ""
                    yield Fault(seal.day, f"its {kind.noun} have changed since it was sealed{counts}")
            if now.blinded(bytes(seal.salt)) != sealed.withheld:
                yield Fault(seal.day, "its withheld audit events have changed since it was sealed")
