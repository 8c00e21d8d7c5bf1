"""Every guard and constraint of the game's tables, met with raw SQL."""

from django.apps import apps

from baccarat import summaries
from baccarat.betting import sessions
from baccarat.play import dealer
from baccarat.staffing import shifts, sign_ons
from baccarat.terms import Terms
from tests.casino.books.history import open_round, void
from tests.support.cast import play
from tests.support.corrections import BANKER_WINS, PLAYER_WINS, correct, settled
from tests.support.floor import bet
from tests.support.sql import by, check_guards, copy, frozen, undeletable

ROUND, BET, SESSION = "baccarat_round", "baccarat_bet", "baccarat_session"
SHOE, SEED, RULES = "baccarat_shoe", "baccarat_shoeseed", "baccarat_ruleset"
LONG_AGO = "'2000-01-01'"


def round_cases():
    settled, is_open = "status = 'settled'", "status = 'open'"
    yield "one_round_in_play", copy(ROUND, is_open, status="'closed'")
    yield "position_dealt_once", copy(ROUND, settled)
    yield "round_status_is_dated", copy(ROUND, settled, position="NULL")
    for status in ("settled", "void", "other"):
        yield "round_status_is_dated", f"UPDATE {ROUND} SET status = '{status}' WHERE {is_open}"
    yield "round_status_is_dated", f"UPDATE {ROUND} SET status = 'closed' WHERE {settled}"
    yield from frozen(ROUND, "opening_is_fixed", is_open, table_id=0, shoe_id=0, rules_id=0, number=9)
    yield from frozen(ROUND, "result_is_final", settled, cards="''", winner="''", position=999)
    yield from frozen(ROUND, "result_is_final", settled, natural='NOT "natural"', settled_day=LONG_AGO)
    yield from frozen(ROUND, "never_goes_back", "status = 'void'", cards="''", status="'settled'")
    yield (
        by(ROUND, "never_goes_back"),
        f"UPDATE {ROUND} SET status = 'closed' WHERE {is_open}; "
        + (f"UPDATE {ROUND} SET status = 'open' WHERE status = 'closed'"),
    )


def bet_cases():
    settled, waiting = "result <> '' AND voided_day IS NULL", "result = ''"
    yield "stake_is_positive", copy(BET, waiting, stake=0)
    yield "stake_is_positive", copy(BET, settled, result="'win'", returned="stake", commission=-1)
    yield "return_fits_result", copy(BET, waiting, returned=1)
    yield "return_fits_result", copy(BET, settled, session_id="NULL")
    yield "return_fits_result", copy(BET, settled, taken_back="true")
    for result in ("win", "push", "no_win", "other"):
        yield "return_fits_result", copy(BET, settled, result=f"'{result}'", returned=1, commission=0)
    yield from frozen(BET, "stake_is_fixed", waiting, round_id=0, player_id=0, spot="'tie'", stake=1)
    yield from frozen(BET, "stake_is_fixed", waiting, is_test="true", placed_day=LONG_AGO)
    yield from frozen(BET, "result_is_final", settled, result="''", returned=1, commission=1, session_id=0)
    yield from frozen(BET, "result_is_final", settled, settled_day=LONG_AGO)
    yield from frozen(BET, "void_is_final", "voided_day IS NOT NULL", voided_day="NULL")


def other_cases():
    running, ended = "ended_at IS NULL", "ended_at IS NOT NULL"
    begun = f"{running} AND position > 0"
    yield from undeletable(ROUND, BET, SESSION, SHOE, SEED, RULES)
    yield "one_open_session", copy(SESSION, running)
    yield from frozen(SESSION, "stay_is_fixed", player_id=0, table_id=0, gaming_day=LONG_AGO, is_test="true")
    yield from frozen(SESSION, "end_is_final", ended, ended_at="NULL", last_played_at=LONG_AGO)
    yield "one_private_shoe", copy(SHOE, f"{running} AND player_id IS NOT NULL")
    yield "one_table_shoe", copy(SHOE, f"{running} AND player_id IS NULL")
    yield from frozen(
        SHOE, "shuffle_is_fixed", running, decks=1, reshuffle="true", cut_card=99, commitment="''"
    )
    yield from frozen(SHOE, "begun_shoe_keeps_its_order", begun, client_seed="'x'", burn_card="''")
    yield from frozen(SHOE, "cards_stay_used", begun, position="position - 1")
    yield from frozen(SHOE, "cards_stay_used", ended, ended_at="NULL")
    yield from frozen(SEED, "no_update", seed="sha256(seed)")
    yield from frozen(RULES, "no_update", commission="'0'")
    yield "one_hour_summary", copy("baccarat_hoursummary")
    yield "one_player_summary", copy("baccarat_playersummary")
    yield "rule_version", copy(RULES)
    yield from frozen("baccarat_table", "mode_is_fixed", mode="'dealer'")


def correction_cases():
    request, correction, row = "baccarat_correctionrequest", "baccarat_correction", "baccarat_correctedbet"
    yield from undeletable(request, correction, row)
    for table in request, correction, row:
        yield from frozen(table, "no_update", gaming_day=LONG_AGO)
    software = f"(SELECT min(id) FROM {ROUND} WHERE status = 'settled' AND dealer_id IS NULL)"
    for table in request, correction:
        yield by(table, "only_a_dealers_round"), copy(table, round_id=software)
    for table in correction, row:
        closing = f"UPDATE accounts_house SET closed_through = (SELECT gaming_day FROM {correction})"
        yield by(table, "only_on_an_open_day"), f"{closing}; {copy(table)}"
    follows = {"number": 2, "previous_cards": "cards"}
    yield by(correction, "replaces_what_stands"), copy(correction, number=2)
    yield by(correction, "replaces_what_stands"), copy(correction, previous_cards="cards")
    yield "correction_changes_cards", copy(correction, **follows)
    yield (
        "correction_takes_two_people",
        copy(correction, **follows, cards="''", approved_by_id="requested_by_id"),
    )
    # Only two transactions at once could get past the trigger to this one.
    untriggered = f"ALTER TABLE {correction} DISABLE TRIGGER USER"
    yield "corrections_in_turn", f"{untriggered}; {copy(correction, approval_id=0)}"
    replaces = {"previous_returned": "returned", "previous_commission": "commission"}
    yield by(row, "replaces_what_stands"), copy(row)
    yield "one_row_per_bet_and_correction", copy(row, **replaces)
    yield "corrected_return_fits_result", copy(row, **replaces, result="'no_win'")
    yield from frozen(SHOE, "recounted_only_by_corrections", "extra_cards = 2", extra_cards=0)
    yield (
        by(SHOE, "cards_stay_used"),
        f"UPDATE {SHOE} SET extra_cards = 1, ended_at = NULL WHERE ended_at IS NOT NULL",
    )


def staffing_cases():
    plan, spell, running = "baccarat_shiftplan", "baccarat_signon", "ended_at IS NULL"
    yield from undeletable(plan, spell)
    yield from frozen(plan, "no_update", first_day="first_day + 1")
    yield "shifts_change_ahead", copy(plan, first_day="gaming_day")
    yield "one_dealer_at_a_table", copy(spell, running, dealer_id=0)
    yield "one_table_for_a_dealer", copy(spell, running, table_id=0)
    yield from frozen(spell, "start_is_fixed", running, dealer_id=0, table_id=0, started_at=LONG_AGO)
    yield from frozen(spell, "end_is_final", "ended_at IS NOT NULL", ended_at="NULL")


def test_every_guard_refuses(cast, subtests):
    void(cast, play(cast.player, cast.signature, banker="10.00").round)
    sessions.leave(cast.player, cast.signature)
    play(cast.player, cast.super_six, banker="10.00")
    open_round(cast, cast.player, banker="10.00")
    dealt = cast.new_table("dealt", Terms.preset("commission"), mode="dealer")
    dealer.start_shoe(cast.dealer, dealt.pk)
    bet(cast.rival, dealt, banker="10.00")
    correct(cast, settled(cast, PLAYER_WINS, dealt), BANKER_WINS)
    shifts.change(cast.manager, shifts.FIRST_SHIFTS[:2], "Two will do")
    for table in (cast.studio, dealt):
        sign_ons.sign_on(cast.dealer, table)
    summaries.catch_up()
    check_guards(
        subtests,
        apps.get_app_config("baccarat"),
        [*round_cases(), *bet_cases(), *other_cases(), *correction_cases(), *staffing_cases()],
    )
