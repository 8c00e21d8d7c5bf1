"""Checks the chain of seals, and how far what the auditor kept vouches for it."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from casino.packs import contents
from casino.packs.checking.archive import Archive
from casino.packs.checking.faults import Fault, UnreadableError
from casino.packs.manifest import Manifest, unsigned_days
from casino.seals import format
from casino.seals.format import Signed

MAX_SEALS = 20_000
MAX_BYTES = 64 * 2**20


class Kept(NamedTuple):
    """What the auditor got earlier, by some way other than this pack."""

    keys: Sequence[str] = ()
    seals: Sequence[Signed] = ()
    digests: Sequence[str] = ()


def read(archive: Archive) -> list[Signed]:
    seals, size = [], 0
    for number, line in enumerate(archive.lines(contents.SEALS), 1):
        size += len(line)
        if number > MAX_SEALS or size > MAX_BYTES:
            raise UnreadableError(contents.SEALS, "is far longer than any casino's chain")
        try:
            seals.append(Signed.from_json(line))
        except format.Malformed as error:
            raise UnreadableError(f"{contents.SEALS}, line {number}", str(error)) from None
    if not seals:
        raise UnreadableError(contents.SEALS, "is empty")
    return seals


def sealed_days(seals: Sequence[Signed], manifest: Manifest) -> list[date]:
    """The period may begin before the books do."""
    return [day for day in manifest.days if day >= seals[0].statement.day]


def check_links(seals: Sequence[Signed], manifest: Manifest) -> Iterator[Fault]:
    for before, seal in zip([None, *seals], seals, strict=False):
        said = seal.statement
        for problem in format.faults(seal, before):
            yield Fault(f"{contents.SEALS}, {said.day}", problem)
        if (said.currency, said.decimals) != (manifest.currency, manifest.decimals):
            yield Fault(
                f"{contents.SEALS}, {said.day}", "its seal is in another currency than the manifest's"
            )
    present = {seal.statement.day for seal in seals}
    for day in sealed_days(seals, manifest) or [manifest.last_day]:
        if day not in present:
            yield Fault(f"{contents.SEALS}, {day}", "has no seal")


def check_sign_offs(seals: Sequence[Signed], manifest: Manifest) -> Iterator[Fault]:
    digests = {seal.statement.day: seal.digest for seal in seals}
    for each in manifest.sign_offs:
        subject = f"The sign-off of {each.first_day} to {each.last_day}"
        if digests.get(each.last_day) != each.seal:
            yield Fault(subject, "was given for other books than these")
        if each.signed_by == each.agreed_by:
            yield Fault(subject, "had no second person")
    if manifest.signed_off and (days := unsigned_days(sealed_days(seals, manifest), manifest.sign_offs)):
        yield Fault(contents.MANIFEST, f"says that the period is signed off, but {days[0]} is not")


def check_kept(seals: Sequence[Signed], manifest: Manifest, kept: Kept) -> Iterator[Fault]:
    """A key vouches for its seals, by their hashes for all before them, and for the key that it handed over to."""
    by_digest = {seal.digest: seal for seal in seals}
    trusted = set(kept.keys)
    for seal in kept.seals:
        trusted.add(seal.statement.key)
        day = seal.statement.day
        # A seal from after the pack was made cannot be in it. It still tells the key.
        if seal.digest not in by_digest and day <= max(seals[-1].statement.day, manifest.last_day):
            yield Fault(f"{contents.SEALS}, {day}", "its seal is not the one that you kept")
    for digest in kept.digests:
        if digest in by_digest:
            trusted.add(by_digest[digest].statement.key)
        else:
            yield Fault(contents.SEALS, f"has no seal {digest}, which you kept")
    for key in set(kept.keys) - {manifest.key, *(seal.statement.key for seal in seals)}:
        yield Fault(contents.SEALS, f"has no seal made with the key {key}, which you kept")
    if not trusted:
        return
    for before, seal in pairwise(seals):
        if before.statement.key in trusted and seal.is_countersigned_by(before.statement.key):
            trusted.add(seal.statement.key)
    reach = max((seal.statement.day for seal in seals if seal.statement.key in trusted), default=date.min)
    if beyond := [day for day in sealed_days(seals, manifest) if day > reach]:
        problem = "is sealed with a key that nothing you kept vouches for, as are the days after it"
        yield Fault(f"{contents.SEALS}, {beyond[0]}", problem)
    if manifest.key not in trusted:
        problem = f"is signed with the key {manifest.key}, which nothing you kept vouches for"
        yield Fault(contents.MANIFEST, f"{problem}; if the casino confirms that key, give it with --key")


def reach_of_kept(seals: Sequence[Signed], manifest: Manifest, kept: Kept) -> Iterator[str]:
    """Whoever holds the key can sign any day again that no kept seal pins, and can end the chain where they like."""
    digests = {*kept.digests, *(seal.digest for seal in kept.seals)}
    pinned = max((seal.statement.day for seal in seals if seal.digest in digests), default=date.min)
    if pinned >= manifest.last_day:
        yield f"The period is as it was when the seal of {pinned}, which you kept, was made."
        return
    yield f"The days from {max(manifest.first_day, pinned + timedelta(1))} rest on the key alone."
    if later := [seal.statement.day for seal in kept.seals if seal.statement.day > seals[-1].statement.day]:
        yield f"The pack's chain ends before your seal of {min(later)}. Ask for a new pack, which will reach it."


def remarks(seals: Sequence[Signed], manifest: Manifest) -> Iterator[str]:
    """What is no fault, but makes the seals prove less."""
    days = set(manifest.days)
    for origin, how in [
        (format.Origin.UPGRADE, "on upgrade, after they had closed"),
        (format.Origin.LATE, "late, some time after they had closed"),
    ]:
        if marked := [
            s.statement.day for s in seals if s.statement.origin == origin and s.statement.day in days
        ]:
            yield f"Days sealed {how}: {len(marked)}, from {marked[0]} to {marked[-1]}."
    for before, seal in pairwise(seals):
        if seal.statement.key != before.statement.key:
            how = (
                "the old key signed the change"
                if seal.countersignature
                else "the old key did NOT sign the change"
            )
            yield f"The key changed with the seal of {seal.statement.day}, and {how}."
    if manifest.key != seals[-1].statement.key:
        yield "The pack is NOT signed with the key of the latest seal. Ask the casino whether that key was lost."
