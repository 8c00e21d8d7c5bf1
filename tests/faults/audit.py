"""Compares what the clients were told with what the casino holds."""

import csv
import io
import zipfile
from collections import Counter
from contextlib import suppress

import httpx

from tests.faults.fleet import PATIENCE_SECONDS
from tests.faults.partner import cents
from tests.support.stack import wait_until

UNSETTLED = "SELECT id FROM baccarat_bet WHERE settled_day IS NULL"
UNFINISHED = "SELECT id FROM reports_report WHERE status IN ('queued', 'running')"
USED_KEYS = "SELECT key FROM accounts_operation WHERE key = ANY(%s)"
DEALT_TWICE = """
    SELECT id FROM (
        SELECT id, position, lag(position + cardinality(string_to_array(cards, ' ')))
            OVER (PARTITION BY shoe_id ORDER BY position) AS first_unused
        FROM baccarat_round WHERE position IS NOT NULL
    ) rounds WHERE position < first_unused
"""
PARTNERS_BALANCES = """
    SELECT external_id, balance FROM partners_partnerplayer JOIN accounts_wallet ON player_id = user_id
"""
PARTNERS_BETS = """
    SELECT external_id, round_id, spot, stake, returned
    FROM partners_partnerplayer JOIN baccarat_bet ON player_id = user_id
"""


def await_quiet(fleet, crowd):
    """Whatever is still open at the end shows in the findings."""

    def is_quiet():
        fleet.hurry_dealing()
        if fleet.sql(f"{UNSETTLED} UNION ALL {UNFINISHED}"):
            return False
        fleet.hurry_webhooks()
        crowd.partner.read_feed()
        return not _unheard(fleet, crowd.partner) and not _undelivered(fleet, crowd.partner)

    fleet.receiver.recover()
    with suppress(TimeoutError):
        wait_until(is_quiet, PATIENCE_SECONDS)


def grouped_slips(fleet):
    """How many slips shared their transaction with another."""
    sizes = "SELECT count(*) FROM accounts_operation GROUP BY xmin::text HAVING count(*) > 1"
    return sum(size for (size,) in fleet.sql(sizes))


def findings(fleet, crowd):
    """Each promise, with whatever broke it."""
    receipts = crowd.private + crowd.shared
    stored = {
        bet: (round, spot, f"{stake / 100:.2f}", sorted(cards.split()))
        for bet, round, spot, stake, cards in fleet.sql(
            "SELECT bet.id, round_id, spot, stake, cards"
            " FROM baccarat_bet bet JOIN baccarat_round round ON round.id = round_id"
            " WHERE player_id NOT IN (SELECT user_id FROM partners_partnerplayer)"
        )
    }
    # Each receipt uses its row up, so two receipts cannot share one.
    lost = [receipt for receipt in receipts if not _agrees(receipt, stored.pop(receipt.bet, None))]
    asked_for = {report for (report,) in fleet.sql("SELECT id FROM reports_report WHERE requested_by_id > 0")}
    books = fleet.run("reconcile", node="b", check=False)
    with httpx.Client(headers=fleet.logins["finance"], timeout=PATIENCE_SECONDS, trust_env=False) as finance:
        undone = [fault for report in crowd.reports if (fault := _report_fault(fleet, finance, report))]
    return {
        "Acknowledged bets lost or changed": lost,
        "Bets stored but never acknowledged": list(stored),
        "Slips refused for good, yet stored": fleet.sql(USED_KEYS, crowd.refused),
        "Slips accepted though sent too late": crowd.accepted_late,
        "Bets left unsettled": fleet.sql(UNSETTLED),
        "Shoe positions dealt twice": fleet.sql(DEALT_TWICE),
        **_partners_findings(fleet, crowd.partner),
        "Reports not whole on both nodes": undone,
        "Reports stored but never acknowledged": list(asked_for - set(crowd.reports)),
        "Files that belong to no report": _stray_files(fleet),
        "Differences found by reconcile": [books.stdout + books.stderr] if books.returncode else [],
        "Unexpected answers": crowd.surprises,
        "Processes that stopped by themselves": fleet.died(),
    }


def _partners_findings(fleet, partner):
    tally = partner.tally()
    stored = {id for (id,) in fleet.sql("SELECT external_id FROM partners_transfer")}
    ids = Counter(event["id"] for event in partner.events)
    return {
        "Balances that differ from the partner's tally": [
            (player, balance, tally[player])
            for player, balance in fleet.sql(PARTNERS_BALANCES)
            if balance != tally[player]
        ],
        "Transfers lost, or made but not acknowledged": list(stored ^ partner.transfers.keys()),
        "Events that the feed left out": _unheard(fleet, partner),
        "Events that the feed repeated": [id for id, times in ids.items() if times > 1],
        "Events that no webhook brought unchanged": _undelivered(fleet, partner),
        "Webhooks that did not verify": fleet.receiver.unverified,
    }


def _unheard(fleet, partner):
    happened = Counter(fleet.sql(PARTNERS_BETS)) + Counter(list(partner.transfers))
    heard = Counter(transfer["id"] for transfer in partner.heard("transfer.completed")) + Counter(
        (bet["player"], bet["round"], bet["spot"], cents(bet["stake"]), cents(bet["returned"]))
        for bet in partner.heard("bet.settled")
    )
    return list(happened - heard)


def _undelivered(fleet, partner):
    return [event for event in partner.events if fleet.receiver.events.get(event["id"]) != event]


def _agrees(receipt, row):
    return row is not None and row == (receipt.round, receipt.spot, receipt.stake, receipt.cards or row[-1])


def _report_fault(fleet, finance, id):
    report = finance.get(f"{fleet.urls[0]}/api/v1/reports/{id}/").json()
    if report["status"] != "done":
        return f"{id}: {report}"
    first, second = (finance.get(f"{url}/api/v1/reports/{id}/download/") for url in fleet.urls)
    if not (first.is_success and first.content == second.content and _is_whole(report, first.content)):
        return f"{id}: the downloads gave {first} and {second}, with {len(first.content)} bytes"
    return None


def _is_whole(report, content):
    if report["format"] == "xlsx":
        return zipfile.is_zipfile(io.BytesIO(content))  # A zip's directory comes last.
    return len(list(csv.reader(io.StringIO(content.decode(), newline="")))) == 1 + report["rows"]


def _stray_files(fleet):
    # The files are listed first: the day may close at any moment, and bring a seal and reports of its own.
    files = [
        path for path in fleet.files.rglob("*") if path.is_file() and path.parent != fleet.files / "seals"
    ]
    known = {fleet.files / name for (name,) in fleet.sql("SELECT file FROM reports_report")}
    return [path.name for path in files if path.with_name(path.name.removesuffix(".pages")) not in known]
