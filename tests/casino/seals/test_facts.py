"""What breaks a seal, and what does not."""

import json
import re
from datetime import time, timedelta
from decimal import Decimal
from pathlib import Path

import pytest
from django.apps import apps
from django.db import transaction

from accounts import audit, cashier
from accounts.calendar import days
from accounts.cashier import drawers
from accounts.controls import approvals
from accounts.identity import closing as leaving
from accounts.identity import erasure
from accounts.models import Approval, Reconciliation, User
from baccarat.models import Table
from baccarat.play import recovery, shared
from baccarat.staffing import shifts, sign_ons
from casino.journal import codes
from casino.packs.models import SignOff
from casino.revenue import tax
from casino.seals import checking, copies, format, records
from casino.seals.facts import TYPES, WITHHELD
from tests.casino.books.history import bring_in, correct, deal, open_round, tamper, void
from tests.casino.seals.support import FIRST, SECOND, THIRD, begin, chain, found, next_day
from tests.support import floor, partners, sql

TAMPERING = {
    "closing": "UPDATE accounts_closedday SET figures = jsonb_set(figures, '{real,deposits}', '1')",
    "rules": "UPDATE baccarat_ruleset SET commission = '1/25'",
    "entry": "UPDATE accounts_entry SET memo = memo || ' '",
    "session": "UPDATE baccarat_session SET is_test = true",
    "round_settled": "UPDATE baccarat_round SET cards = '4h Kd 5h Kc' WHERE cards = '4s Kd 5h Kc'",
    "round_voided": "UPDATE baccarat_round SET void_reason = 'Another' WHERE status = 'void'",
    "bet_placed": "UPDATE baccarat_bet SET placed_at = placed_at + interval '1 microsecond'",
    "bet_settled": "UPDATE baccarat_bet SET commission = 49 WHERE commission = 50",
    "bet_voided": "UPDATE baccarat_bet SET taken_back = false",
    "correction_requested": "DELETE FROM baccarat_correctionrequest",
    "round_corrected": "UPDATE baccarat_correction SET reason = 'Another'",
    "bet_corrected": "UPDATE baccarat_correctedbet SET previous_commission = 1",
    "cash_requested": "DELETE FROM accounts_openingbalance",
    "cash_taken_up": "UPDATE accounts_cashmovement SET reference = 'Another' WHERE status = 'pending'",
    "cash_decided": "DELETE FROM accounts_handover WHERE done_at IS NULL",
    "cash_handed_over": "UPDATE accounts_handover SET done_by_id = 0",
    "approval_requested": f"""INSERT INTO accounts_approval
        (kind, subject_id, summary, reason, requested_by_id, requested_at, status, decision_note)
        VALUES ('void', 0, '', '', 0, '{FIRST} 12:00Z', 'pending', '')""",
    "approval_decided": "UPDATE accounts_approval SET decided_by_id = 0 WHERE status = 'approved'",
    "period_signed_off": "UPDATE packs_signoff SET status = 'signed' WHERE status = 'declined'",
    "drawer_opened": "UPDATE accounts_drawer SET opening_float = opening_float + 1",
    "drawer_entry": "DELETE FROM accounts_drawerentry",
    "drawer_counted": "UPDATE accounts_drawercount SET counted = expected",
    "drawer_signed_off": "DELETE FROM accounts_drawersignoff",
    "shifts_set": "UPDATE baccarat_shiftplan SET starts[1] = '07:00'",
    "tax_rate_set": "UPDATE revenue_taxrate SET percent = percent + 0.0001",
    "account_codes_set": "DELETE FROM journal_chart",
    "dealer_signed_on": "UPDATE baccarat_signon SET dealer_id = 0 WHERE ended_at IS NULL",
    "dealer_signed_off": "UPDATE baccarat_signon SET ended_by_id = 0",
    "transfer": "UPDATE partners_transfer SET external_id = 'another'",
    "partner_player": "UPDATE accounts_wallet SET partner_id = NULL",
    "event": "UPDATE accounts_auditevent SET after = after || '{\"one\": 1}' WHERE action = 'round_corrected'",
    WITHHELD: "DELETE FROM accounts_auditevent WHERE action = 'alert_raised'",
}
ADDED_IN_FORMAT_2 = {
    "transfer": "amount at balance_after cash day direction id is_test partner player reference type",
    "partner_player": "day id partner partner_name type",
}
ONE_CENT_MORE = [
    "UPDATE accounts_cashmovement SET amount = amount + 1",
    "UPDATE accounts_entry SET amount = amount + (kind = 'deposit')::int, balance_after = balance_after + 1",
    "UPDATE accounts_wallet SET balance = balance + 1 WHERE balance > 0",
    "UPDATE accounts_playerday SET deposited = deposited + 1",
    """UPDATE accounts_closedday SET figures = jsonb_set(
        jsonb_set(figures, '{real,deposits}', '100001'), '{real,closing,wallets}', '100951')""",
]


def faults():
    return [f"{fault.day}: {fault.problem}" for fault in checking.faults(copies.days())]


def ask_for_sign_off(cast, day):
    """Past the checks of `signing_off.ask`, since nothing can have been sealed before the first day."""
    now = days.now()
    run = Reconciliation.objects.create(origin="command", requested_at=now, gaming_day=day, finished_at=now)
    sign_off = SignOff.objects.create(
        first_day=day, last_day=day, reconciliation=run, requested_by=cast.finance, requested_at=now
    )
    return approvals.ask(cast.finance, "sign_off", sign_off.pk, "Sign off", "Checked")


def test_later_steps_break_no_seal_and_any_other_change_does(cast, clock, subtests):
    won, leaver = begin(cast, clock), cast.new_player("leaver")
    sign_ons.sign_on(cast.dealer, cast.studio)
    sign_ons.sign_off(cast.dealer, cast.studio)
    sign_ons.sign_on(cast.dealer, cast.studio)
    floor.bet(cast.player, cast.studio, banker="4.00")
    misread = deal(cast, "4s Kd 5h Kc")
    correct(cast, misread, "Kh 4d Qh 5d")
    void(cast, floor.bet(cast.player, cast.studio, tie="1.00").round)
    carried = floor.bet(cast.player, cast.main_floor, banker="2.00", tie="1.00").round
    shared.take_back(cast.player, carried.pk, ["tie"])
    open_round(cast, cast.player, banker="3.00")
    partners.make_player(partners.make_partner(), balance="5.00")
    bring_in(cast, {"ann": "12.50"})
    shifts.change(cast.manager, [shifts.Shift("All", time(6))], "Simpler")
    tax.set_rate(cast.finance, FIRST, Decimal("12.5"), "The licence")
    codes.change(cast.finance, {**codes.FIRST_CODES, "cage": "77"}, FIRST, "Our chart")
    drawer = drawers.open_drawer(cast.cashier, 100_00)
    asked = cashier.request_withdrawal(cast.player, 5_00)
    large = [
        cashier.deposit(cast.cashier, cast.rival.pk, 9_999_999_00, "Desk", f"R{n}", tender="cash")
        for n in range(3)
    ]
    for cash in large[:2]:
        approvals.decline(cast.finance, approvals.pending("cash", cash.pk).pk, "Too much")
    cashier.hand_over(cast.cashier, large[0].pk)
    drawers.close(cast.cashier, drawer.pk, 1, "Short")
    drawers.sign_off(cast.manager, drawer.pk, "Found")
    approvals.decline(cast.manager, ask_for_sign_off(cast, FIRST - timedelta(2)).pk, "Not yet")
    waiting = ask_for_sign_off(cast, FIRST - timedelta(1))
    audit.record(None, "alert_raised", "Alert 7")
    assert next_day(clock) == [FIRST]

    (first,) = chain()
    assert {*first.statement.sections, WITHHELD} == set(TYPES[2]) == set(TAMPERING)
    lines = {name: list(records.lines(first.statement, name)) for name in first.statement.sections}
    assert {name: format.section(each) for name, each in lines.items()} == first.statement.sections
    assert b"Alert 7" not in b"".join(lines["event"])
    released = json.loads(Path(__file__).with_name("format_1.json").read_text())
    assert {name: " ".join(json.loads(each[0])) for name, each in lines.items()} == released[
        "fields"
    ] | ADDED_IN_FORMAT_2
    for name, change in TAMPERING.items():
        with subtests.test(name), transaction.atomic():
            tamper(change)
            named = "\n".join(faults())
            transaction.set_rollback(True)
            assert f"{FIRST}: its {TYPES[2][name].noun} have changed since it was sealed" in named

    approvals.decline(cast.manager, waiting.pk, "Not yet")
    floor.finish(cast.main_floor)
    void(cast, won)
    correct(cast, misread, "9h 4d Qh 4c")
    cashier.pay(cast.cashier, asked.pk, "Wire 1", "bank")
    approvals.approve(cast.finance, Approval.objects.get(status="pending").pk)
    drawers.open_drawer(cast.cashier, 9_999_999_00)
    cashier.hand_over(cast.cashier, large[1].pk)
    sign_ons.sign_off(cast.dealer, cast.studio)
    with transaction.atomic():
        assert recovery.retire_software_shoes().bets == 1
    cashier.pay(cast.cashier, cashier.request_withdrawal(leaver, 1000_00).pk, "Wire 2", "bank")
    leaving.close(cast.manager, leaver.pk, "Asked to")
    erasure.erase(cast.admin, leaver.pk, "Asked to")
    User.objects.filter(pk=cast.player.pk).update(username="renamed")
    Table.objects.filter(pk=cast.studio.pk).update(name="Renamed", slug="renamed")
    assert next_day(clock) == [SECOND]
    void(cast, misread)
    assert next_day(clock) == [THIRD]
    assert found() == found(SECOND) == found(THIRD) == []


def test_a_cent_with_the_books_made_to_fit_is_seen_only_by_the_seal(cast, clock):
    begin(cast, clock)
    next_day(clock)
    for change in ONE_CENT_MORE:
        tamper(change)
    nouns = "closing figures", "ledger entries", "cash requests", "cash decisions"
    assert found() == [f"Day {FIRST}: its {noun} have changed since it was sealed" for noun in nouns]


@pytest.mark.parametrize(("day", "named"), [(SECOND, SECOND), (FIRST - timedelta(days=900), FIRST)])
def test_an_event_slipped_in_is_named_even_if_dated_before_the_chain(cast, clock, day, named):
    begin(cast, clock)
    next_day(clock), next_day(clock)
    tamper(sql.copy("accounts_auditevent", gaming_day=f"'{day}'"))
    (fault,) = faults()
    was, are = re.fullmatch(
        rf"{named}: its audit events have .*: (\d+) were sealed, and there are (\d+)", fault
    ).groups()
    assert int(are) == int(was) + 1


def test_what_is_timed_in_a_sealed_day_counts_on_the_day_that_the_gate_gave(cast, clock):
    won = begin(cast, clock)
    next_day(clock)
    clock.set(days.end_of(FIRST) - timedelta(minutes=1))
    void(cast, won)
    assert days.day_of(Approval.objects.get().decided_at) == FIRST
    clock.set(days.end_of(SECOND) - timedelta(hours=1))
    assert next_day(clock) == [SECOND]
    assert {"approval_requested", "approval_decided"} <= chain()[1].statement.sections.keys()
    assert faults() == []


def test_every_column_of_the_books_is_sealed_or_known_not_to_be():
    unsealed = {
        "accounts_entry": "",
        "accounts_auditevent": "",
        "accounts_cashmovement": "",
        "accounts_approval": "",
        "packs_signoff": "",
        "partners_transfer": "",
        "baccarat_bet": "",
        "baccarat_correction": "",
        "baccarat_correctedbet": "",
        "baccarat_round": "status due_at player_squeezer_id banker_squeezer_id peel peel_direction",
    }
    models = {model._meta.db_table: model for model in apps.get_models()}
    for table, expected in unsealed.items():
        queries = " ".join(kind.sql for kind in TYPES[format.FORMAT].values() if table in kind.sql)
        columns = {field.column for field in models[table]._meta.fields}
        assert columns - set(re.findall(r"\w+", queries)) == set(expected.split()), table
