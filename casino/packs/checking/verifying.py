"""Runs every check of a pack in turn."""

import sqlite3
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from casino.packs import contents
from casino.packs.checking import archive as archives
from casino.packs.checking import chain, files, ledger, partners, payouts, records, reports, totals
from casino.packs.checking.amounts import Amounts
from casino.packs.checking.archive import Archive
from casino.packs.checking.faults import Fault, UnreadableError
from casino.packs.manifest import Manifest
from casino.seals.format import Signed

_TOTALS = ("turnover", "returned", "house_win", "deposits", "paid_withdrawals", "adjustments")


def faults(
    path: Path, kept: chain.Kept, findings: list[str], max_gigabytes: int = archives.MAX_GIGABYTES
) -> Generator[Fault, None, None]:
    """Yields each fault as it is found. What a sound pack shows is added to `findings`, in sentences."""
    try:
        with archives.opened(path, max_gigabytes) as archive, closing(records.scratch()) as db:
            manifest = files.read_manifest(archive)
            yield from _readable(files.check_manifest(archive, manifest))
            yield from files.check_files(archive, manifest)
            if manifest.differences:
                problem = f"the casino's own check of its books found differences ({manifest.differences:,})"
                yield Fault(contents.RECONCILIATION, problem)
            seals = chain.read(archive)
            yield from chain.check_links(seals, manifest)
            yield from chain.check_kept(seals, manifest, kept)
            yield from chain.check_sign_offs(seals, manifest)
            yield from _check_books(db, archive, manifest, seals)
            findings += _describe(db, manifest, seals, kept)
    except UnreadableError as error:
        yield error.fault
    except (OverflowError, sqlite3.OperationalError) as error:
        # Numbers too large to add up, or no room for the scratch tables.
        yield Fault("The check", f"could not be finished: {error}")


def _check_books(
    db: sqlite3.Connection, archive: Archive, manifest: Manifest, seals: Sequence[Signed]
) -> Iterator[Fault]:
    amounts, days = Amounts(manifest.decimals), chain.sealed_days(seals, manifest)
    statements = {seal.statement.day: seal.statement for seal in seals}
    for day in days:
        if day not in statements:
            raise UnreadableError(contents.records(day), "cannot be checked without its seal")
        yield from records.load(db, archive, statements[day])
    records.index(db)
    # Repeated ids would multiply the rows of every join below.
    repeated = False
    for fault in payouts.check_once(db):
        repeated = True
        yield fault
    if repeated:
        return
    yield from payouts.check_rounds(db)
    yield from payouts.check_payouts(db, amounts)
    yield from payouts.check_steps(db, manifest.first_day)
    yield from ledger.check_causes(db, amounts)
    yield from ledger.load_players(db, archive, amounts)
    yield from ledger.check_wallets(db, amounts)
    yield from _readable(ledger.check_copy(db, archive, amounts, manifest.currency))
    totals.add_up(db)
    yield from _readable(totals.check_closings(db, days, amounts))
    reports.add_balances(db, days)
    # A pack from before there were partners has neither their file and columns, nor a seal in a later format.
    knows_partners = partners.FILE in archive.members or any(seal.statement.format > 1 for seal in seals)
    for kind in reports.LAYOUTS:
        yield from _readable(reports.check_report(db, archive, kind, amounts, knows_partners))
    yield from _readable(reports.check_journal(db, archive, amounts))
    yield from _readable(reports.check_trial_balance(db, archive, amounts))
    if knows_partners:
        yield from partners.check_transfers(db)
        yield from _readable(partners.check_statements(db, archive, amounts))


def _readable(check: Iterable[Fault]) -> Iterator[Fault]:
    """For a check that no later one builds on, so that those go ahead if its file cannot be read."""
    try:
        yield from check
    except UnreadableError as error:
        yield error.fault


def _describe(
    db: sqlite3.Connection, manifest: Manifest, seals: Sequence[Signed], kept: chain.Kept
) -> Iterator[str]:
    yield f"{manifest.casino}, gaming days {manifest.first_day} to {manifest.last_day}."
    if not manifest.signed_off:
        yield "NOT SIGNED OFF: this pack was made before sign-off."
    for each in manifest.sign_offs:
        despite = ", despite differences in the books" if each.differences else ""
        yield f"{each.first_day} to {each.last_day}: signed off by {each.signed_by} and {each.agreed_by}{despite}."
    if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'figure'").fetchone():
        counted = {
            "entries": "entry",
            "rounds": "round_settled",
            "pay-outs": "bet_settled",
            "corrected pay-outs": "bet_corrected",
        }
        counts = (
            f"{noun} {db.execute(f'SELECT count(*) FROM {table}').fetchone()[0]:,}"
            for noun, table in counted.items()
        )
        yield f"Checked: files {len(manifest.files):,}, seals {len(seals):,}, {', '.join(counts)}."
        sums, amounts = (
            totals.of_days(db, manifest.first_day, manifest.last_day, False, _TOTALS),
            Amounts(manifest.decimals),
        )
        listed = ", ".join(f"{name.replace('_', ' ')} {amounts.text(sums[name])}" for name in _TOTALS)
        yield f"Added up again, in {manifest.currency} and without test play: {listed}."
    yield from chain.remarks(seals, manifest)
    yield f"Key: {manifest.key}"
    yield f"Latest seal, of {seals[-1].statement.day}: {seals[-1].digest}"
    if any(kept):
        yield "The pack agrees with what you kept."
        yield from chain.reach_of_kept(seals, manifest, kept)
    else:
        yield "You gave no --key or --seal, so this shows that the pack agrees with itself, and not who made it."
