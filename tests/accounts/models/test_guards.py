"""Every guard and constraint of the money tables, met with raw SQL."""

from django.apps import apps

from accounts import cashier
from accounts.branding import editing, terms
from accounts.calendar import days
from accounts.cashier import drawers
from accounts.core.keys.idempotency import once
from accounts.identity import records
from accounts.models import (
    Approval,
    CashMovement,
    ClosedDay,
    Handover,
    HashKey,
    OpeningBalance,
    PlayerImport,
    PlayerRecord,
    Reconciliation,
)
from accounts.protection import breaks, limits
from tests.casino.books.history import void
from tests.support.cast import balance, play_to
from tests.support.sql import by, check_guards, copy, frozen, refusal_of, run, undeletable

ENTRY, WALLET, CASH = "accounts_entry", "accounts_wallet", "accounts_cashmovement"
APPROVAL, HOUSE, USER = "accounts_approval", "accounts_house", "accounts_user"
DAYS = "accounts_playerday"
BALANCE = f"(SELECT balance FROM {WALLET})"
NEXT = f"(SELECT last_sequence + 1 FROM {WALLET})"


def next_entry(kind, amount="amount", /, **changes):
    """Another entry like the latest of this kind, correctly chained unless `changes` say otherwise."""
    chained = {"sequence": NEXT, "amount": amount, "balance_after": f"{BALANCE} + {amount}"}
    return copy(ENTRY, f"kind = '{kind}'", **chained | changes)


def reversal_of(kind, amount="-amount", **changes):
    return next_entry(kind, amount, kind="'reversal'", reverses_id="id", **changes)


def entry_cases():
    yield from frozen(ENTRY, "no_update", amount=1, memo="''")
    yield "entry_sequence", next_entry("stake", bet_id=-1, sequence=1)
    yield "does not follow", next_entry("stake", bet_id=-1, sequence=f"{NEXT} + 1")
    yield "does not follow", next_entry("stake", bet_id=-1, balance_after=BALANCE)
    yield "one_stake_and_payout_per_bet", next_entry("stake")
    yield "one_stake_and_payout_per_bet", next_entry("payout")
    yield "one_stake_and_payout_per_bet", "; ".join([next_entry("payout", correction_id=1)] * 2)
    yield "corrections_move_only_payouts", next_entry("stake", correction_id=1)
    yield "corrections_move_only_payouts", reversal_of("stake", correction_id=1)
    yield "one_reversal_per_entry", next_entry("reversal", bet_id=-1)
    yield "one_entry_per_cash_step", next_entry("deposit")
    yield "no_overdraft", next_entry("stake", f"-{BALANCE} - 1", bet_id=-1)
    for kind in ("stake", "payout", "deposit", "withdrawal", "release"):
        yield "entry_fits_its_kind", next_entry(kind, "-sign(amount)")
    yield "entry_fits_its_kind", next_entry("reversal", 0)
    yield "entry_fits_its_kind", next_entry("deposit", book="'held'")
    yield "entry_has_one_cause", next_entry("stake", bet_id="NULL")
    yield "entry_has_one_cause", next_entry("deposit", cash_id="NULL")
    yield "entry_has_one_cause", next_entry("deposit", bet_id=-1)
    yield "only_reversals_reverse", next_entry("reversal", reverses_id="NULL")
    yield "only_reversals_reverse", next_entry("stake", reverses_id="id")
    yield "exact opposite", reversal_of("payout", "1 - amount")
    yield "exact opposite", reversal_of("payout", bet_id=-1)
    yield "exact opposite", reversal_of("payout", is_test="true")
    yield "exact opposite", reversal_of("reversal")
    yield "is closed", next_entry("stake", bet_id=-1, gaming_day="gaming_day - 1")


def cash_cases():
    pending = "status = 'pending'"
    yield "cash_amount_has_its_sign", copy(CASH, "kind = 'deposit'", amount=-1)
    yield "cash_amount_has_its_sign", copy(CASH, "kind = 'adjustment'", amount=0)
    yield "cash_decision_is_dated", f"UPDATE {CASH} SET status = 'declined' WHERE {pending}"
    yield "cash_decision_is_dated", f"UPDATE {CASH} SET decided_day = now() WHERE {pending}"
    yield "adjustment_needs_two_people", copy(CASH, "status = 'done'", kind="'adjustment'")
    yield from frozen(CASH, "decision_is_final", "status = 'done'", status="'declined'")
    yield from frozen(
        CASH, "request_is_fixed", pending, wallet_id=0, kind="'withdrawal'", amount=1, reason="'x'"
    )
    yield from frozen(CASH, "request_is_fixed", pending, is_test="true", requested_day="'2000-01-01'")
    yield from undeletable("accounts_handover")
    yield from frozen("accounts_handover", "handover_is_final", done_at="NULL")
    yield "one_pending_approval", copy(APPROVAL, pending)
    for decider in ("requested_by_id", "NULL"):
        yield "nobody_approves_their_own", copy(APPROVAL, status="'approved'", decided_by_id=decider)
    yield from frozen(APPROVAL, "request_is_fixed", pending, subject_id=9, requested_by_id=0, reason="'x'")
    yield from frozen(APPROVAL, "decision_is_final", "status = 'declined'", status="'pending'")


def other_cases():
    yield from undeletable(ENTRY, WALLET, CASH, APPROVAL, HOUSE, "accounts_closedday", "accounts_auditevent")
    yield from frozen(WALLET, "moved_only_by_entries", balance=1, last_sequence=0)
    yield by(WALLET, "starts_empty"), copy(WALLET, player_id=0)
    yield from frozen(WALLET, "breaks_are_never_shortened", break_until="break_until - interval '1 s'")
    yield from frozen(WALLET, "breaks_are_never_shortened", break_until="NULL")
    yield "one_limit_per_name", copy("accounts_limit")
    yield "loosening_has_a_start", "UPDATE accounts_limit SET loosening_to = 1"
    yield "one_row_per_player_day", copy("accounts_playerday")
    yield from frozen("accounts_playerday", "moved_only_by_entries", staked=0)
    yield by(DAYS, "begun_only_by_entries"), copy(DAYS, day="day + 1")
    yield from undeletable("accounts_playerday")
    yield from frozen(HOUSE, "books_keep_their_units", currency="'EUR'", decimals=0, time_zone="'Asia/Macau'")
    yield from frozen(HOUSE, "books_keep_their_units", day_start="'00:00'")
    yield "one_house", copy(HOUSE, id=2)
    yield from frozen(HOUSE, "closed_days_stay_closed", closed_through="closed_through - 1")
    yield from frozen(HOUSE, "closed_days_stay_closed", closed_through="NULL")
    yield from frozen("accounts_closedday", "no_update", figures="'[]'")
    yield from frozen("accounts_auditevent", "no_update", reason="'x'")
    yield from undeletable("accounts_reconciliation")
    yield from frozen("accounts_reconciliation", "result_is_final", difference_count=1)
    yield "one_daily_reconciliation", copy("accounts_reconciliation")
    yield "one_use_per_key", copy("accounts_operation")
    yield "staff_flag_follows_role", f"UPDATE {USER} SET is_staff = true WHERE role = 'player'"
    yield "staff_flag_follows_role", f"UPDATE {USER} SET is_staff = false WHERE role = 'manager'"
    yield "only_admins_are_superusers", f"UPDATE {USER} SET is_superuser = true"
    yield "username_key", copy(USER, username="upper(username)")


def branding_cases():
    yield "one_brand", copy("accounts_brand", id=2)
    yield "terms_accepted_once", copy("accounts_termsacceptance")
    yield from frozen("accounts_terms", "no_update", texts="'{}'")
    yield from frozen("accounts_termsacceptance", "no_update", language="'zh-hant'")
    yield from undeletable("accounts_terms", "accounts_termsacceptance")


def import_cases():
    table = "accounts_playerimport"
    yield from undeletable(table, "accounts_openingbalance")
    yield from frozen("accounts_openingbalance", "no_update", player_import_id=0)
    yield from frozen(table, "request_is_fixed", "status = 'pending'", total=1, player_count=1, invite="true")
    yield from frozen(table, "outcome_is_final", "status = 'done'", status="'approved'")


def drawer_cases():
    drawer, entry, count = "accounts_drawer", "accounts_drawerentry", "accounts_drawercount"
    is_open = f"id = (SELECT max(id) FROM {drawer})"
    yield from frozen(CASH, "tender_is_fixed", "status = 'pending' AND tender = 'cash'", tender="'bank'")
    yield from undeletable(drawer, entry, count, "accounts_drawersignoff")
    for table in (drawer, entry, count, "accounts_drawersignoff"):
        yield from frozen(table, "no_update", gaming_day="gaming_day - 1")
    yield by(drawer, "one_open_drawer"), copy(drawer, is_open)
    yield "float_is_not_negative", copy(drawer, cashier_id=0, opening_float=-1)
    yield "cash_changes_hands_once", copy(entry)
    yield "drawer_entry_has_its_sign", copy(entry, kind="'pay_out'")
    counted = f"(SELECT drawer_id FROM {count})"
    yield by(entry, "counted_drawer_is_shut"), copy(entry, kind="'fill'", drawer_id=counted)
    yield "count_is_not_negative", copy(count, counted=-1)


def record_cases():
    yield "one_hash_key", copy("accounts_hashkey", id=2)
    yield from frozen("accounts_hashkey", "no_update", id=1)
    yield from undeletable("accounts_hashkey")
    records = "accounts_playerrecord"
    yield "one_player_per_member_number", copy(records, user_id=0, member_number="lower(member_number)")
    yield from frozen("accounts_playernote", "no_update", text="'x'")
    for table in ("accounts_user", "accounts_wallet"):
        yield from frozen(table, "partner_is_fixed", partner_id=1)


def add_drawers_and_a_record(cast):
    short = drawers.open_drawer(cast.cashier, 100)
    drawers.close(cast.cashier, short.pk, 99)
    drawers.sign_off(cast.manager, short.pk, "A lost cent")
    drawers.open_drawer(cast.cashier, 100)
    cashier.deposit(cast.cashier, cast.player.pk, 2_000_000, "At the desk", "8", "cash")
    HashKey.load()
    PlayerRecord.objects.update_or_create(user=cast.player, defaults={"member_number": "M1"})
    records.add_note(cast.manager, cast.player.pk, "Prefers Banker")


def test_every_guard_refuses(cast, subtests):
    add_drawers_and_a_record(cast)
    editing.publish_terms(cast.admin, {"en": "Play fair."}, "Opening")
    terms.record_acceptance(cast.player, terms.numbered(1), "en")
    void(cast, play_to("banker", cast.player, cast.signature, banker="10.00").round)
    play_to("banker", cast.player, cast.signature, banker="10.00")
    cashier.decline(cast.cashier, cashier.request_withdrawal(cast.player, 500).pk, "No")
    cashier.adjust(cast.cashier, cast.player.pk, 5, "Goodwill", "7")
    Handover.objects.create(cash=CashMovement.objects.earliest("pk"), done_at=days.now())
    limits.choose(cast.player, {"daily_loss": 1})
    breaks.take(cast.player, 1)
    once(cast.player, "key", "/", {}, dict)
    for status in ("declined", "pending"):
        Approval.objects.create(
            subject_id=1, requested_by=cast.manager, requested_at=days.now(), status=status
        )
    for status, ended in (("pending", None), ("done", days.now())):
        made = PlayerImport.objects.create(
            status=status, uploaded_by=cast.manager, uploaded_at=days.now(), finished_at=ended
        )
    OpeningBalance.objects.create(cash=CashMovement.objects.earliest("pk"), player_import=made)
    Reconciliation.objects.create(
        origin="daily", requested_at=days.now(), gaming_day=days.today(), finished_at=days.now()
    )
    ClosedDay.objects.create(day=days.today() - days.ONE_DAY, closed_at=days.now(), figures={})
    run(f"UPDATE {HOUSE} SET closed_through = (SELECT min(gaming_day) - 1 FROM {ENTRY})")

    # The cases differ from these sound entries in one respect each.
    assert refusal_of(next_entry("stake", bet_id=-1)) == refusal_of(reversal_of("payout")) == ""
    cases = [*entry_cases(), *cash_cases(), *other_cases(), *branding_cases(), *import_cases()]
    check_guards(subtests, apps.get_app_config("accounts"), [*cases, *drawer_cases(), *record_cases()])


def test_only_a_reversal_takes_a_wallet_below_zero_and_credits_repay_it(cast):
    play_to("banker", cast.player, cast.signature, banker="10.00")
    run(next_entry("stake", f"-{BALANCE}", bet_id=-1))
    run(reversal_of("payout"))
    assert balance(cast.player) == "-19.50"
    assert "no_overdraft" in refusal_of(next_entry("stake", -1, bet_id=-2))
    run(next_entry("payout", 50, bet_id=-1))
    assert balance(cast.player) == "-19.00"


def test_no_setting_switches_a_guard_off(cast):
    cast.new_player("first")
    names = run("SELECT array_agg(tgname)::text FROM pg_trigger WHERE NOT tgisinternal")[0][0]
    run("CREATE ROLE clerk; GRANT SELECT, UPDATE ON ALL TABLES IN SCHEMA public TO clerk")
    run(f"SET LOCAL ROLE clerk; SET LOCAL pgtrigger.ignore = '{names}'")

    assert by("accounts_auditevent", "no_update") in refusal_of("UPDATE accounts_auditevent SET reason = ''")
    assert (
        run("SELECT proname FROM pg_proc WHERE prorettype = 'trigger'::regtype AND prosrc LIKE '%ignore%'")
        == []
    )


def test_a_temporary_table_fools_no_guard(cast):
    play_to("banker", cast.player, cast.signature, banker="10.00")
    run(f"UPDATE {HOUSE} SET closed_through = (SELECT max(gaming_day) FROM {ENTRY})")
    in_a_closed_day = next_entry("stake", bet_id=-1)
    run(f"""
        CREATE TEMP TABLE {HOUSE} (closed_through date);
        CREATE FUNCTION pg_temp.enrich() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN UPDATE {WALLET} SET balance = balance + 1; RETURN NULL; END';
        CREATE TRIGGER enrich AFTER INSERT ON pg_temp.{HOUSE} EXECUTE FUNCTION pg_temp.enrich();
    """)

    assert "is closed" in refusal_of(in_a_closed_day)
    assert by(WALLET, "moved_only_by_entries") in refusal_of(f"INSERT INTO pg_temp.{HOUSE} VALUES (NULL)")


def stakes(*rows):
    """One statement of (player, step in sequence, amount, change to the balance so far), in this order."""
    values = ", ".join(str((place, player.pk, *rest)) for place, (player, *rest) in enumerate(rows, start=1))
    return f"""
        INSERT INTO {ENTRY}
            (wallet_id, sequence, amount, balance_after, bet_id, created_at, gaming_day, is_test, kind, book, memo)
        SELECT player_id, last_sequence + step, amount, balance + change, -place, now(), '{days.today()}', false,
            'stake', 'game', ''
        FROM (VALUES {values}) new (place, player_id, step, amount, change) JOIN {WALLET} USING (player_id)
        ORDER BY place
    """


def test_every_entry_of_a_statement_must_follow_from_the_one_before(cast, subtests):
    one, two = cast.player, cast.rival
    sound = [(one, 1, -1, -1), (two, 1, -10, -10), (one, 2, -2, -3), (one, 3, -4, -7)]
    for fault, rows in {
        "a wrong balance in the middle": [*sound[:2], (one, 2, -2, -2), sound[3]],
        "a wrong balance in another wallet": [sound[0], (two, 1, -10, 0), *sound[2:]],
        "the same error in each": [(one, 1, -1, 99), (one, 2, -2, 97)],
        "a gap": [*sound[:3], (one, 4, -4, -7)],
        "a late start": [(one, 2, -1, -1), (one, 3, -2, -3)],
        "the wrong order": sound[::-1],
    }.items():
        with subtests.test(fault):
            assert "does not follow" in refusal_of(stakes(*rows))
    run(stakes(*sound))
    assert (balance(one), balance(two)) == ("999.93", "999.90")
    assert run(f"SELECT staked FROM {DAYS} ORDER BY staked") == [(7,), (10,)]


def test_a_statement_cannot_move_a_wallet_or_its_totals_ahead_of_its_own_entries(cast):
    forged = stakes((cast.player, 1, -1, 500), (cast.player, 2, -1, 499))
    moved = f"UPDATE {WALLET} SET balance = balance + 499, last_sequence = last_sequence + 2"
    assert "does not follow" in refusal_of(
        f"WITH new AS ({forged} RETURNING 1) {moved} WHERE (SELECT count(*) FROM new) > 0"
    )
    counted = f"UPDATE {DAYS} SET staked = 1, first_sequence = 2, last_sequence = 2"
    assert by(DAYS, "moved_only_by_entries") in refusal_of(
        f"WITH new AS ({stakes((cast.player, 1, -1, -1))} RETURNING 1) {counted} WHERE EXISTS (SELECT FROM new)"
    )


def test_daily_totals_change_only_by_entries_that_they_have_not_counted(cast, subtests):
    play_to("banker", cast.player, cast.signature, banker="10.00")
    for change in [
        f"UPDATE {DAYS} SET staked = 0",
        f"UPDATE {DAYS} SET day = day - 40",
        f"UPDATE {DAYS} SET returned = 2 * returned, first_sequence = last_sequence",
        f"UPDATE {DAYS} SET last_sequence = 0",
        f"UPDATE {DAYS} SET first_sequence = 98, last_sequence = 99",
        copy(DAYS, day="day - 1", deposited=0),
        copy(DAYS, day="day - 1", staked=-1, first_sequence=0, last_sequence=0),
    ]:
        from_a_trigger = f"""
            CREATE TEMP TABLE lever ();
            CREATE FUNCTION pg_temp.pull() RETURNS trigger LANGUAGE plpgsql
                AS $$ BEGIN EXECUTE '{change}'; RETURN NULL; END $$;
            CREATE TRIGGER pull AFTER INSERT ON lever EXECUTE FUNCTION pg_temp.pull();
            INSERT INTO lever DEFAULT VALUES
        """
        with subtests.test(change):
            assert "_only_by_entries" in refusal_of(from_a_trigger)
