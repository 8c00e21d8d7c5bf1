import re

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction

from accounts import cashier
from accounts.cashier import drawers
from baccarat import shoes
from baccarat.models import Round, ShoeSeed
from baccarat.play import dealer
from casino.books import reconcile
from tests.casino.books.history import open_round, tamper, void
from tests.support import floor
from tests.support.cast import play, play_to

WON = "result = 'win' AND voided_day IS NULL AND stake = 1000"
DEALT_DOWN = "shoe_id IN (SELECT id FROM baccarat_shoe WHERE NOT reshuffle AND player_id IS NOT NULL)"
TAMPERING = [
    ("UPDATE accounts_wallet SET balance = balance + 1", "Wallet .* but the ledger has"),
    ("UPDATE accounts_wallet SET last_sequence = 99", "Wallet .* after 99 entries"),
    ("DELETE FROM accounts_wallet", "Wallet .* does not exist"),
    ("UPDATE accounts_entry SET balance_after = balance_after + 1 WHERE sequence = 2", "Entry .* not follow"),
    ("UPDATE accounts_entry SET sequence = sequence + 99 WHERE sequence > 3", "Entry .* not follow"),
    ("UPDATE accounts_entry SET reverses_id = -id WHERE kind = 'reversal'", "Entry .* not the opposite"),
    ("DELETE FROM accounts_entry WHERE kind = 'payout'", "Bet .* lacks its payout entry of 19.50"),
    ("DELETE FROM accounts_entry WHERE kind = 'reversal'", "Bet .* lacks its reversal entry of -4.00"),
    ("UPDATE accounts_entry SET gaming_day = gaming_day + 1 WHERE kind = 'stake'", "Bet .* lacks its stake"),
    ("UPDATE accounts_entry SET is_test = true WHERE kind = 'stake'", "Day .* of test money is unexplained"),
    (f"DELETE FROM baccarat_bet WHERE {WON}", "Bet .* has an unexplained stake entry of -10.00"),
    (f"UPDATE baccarat_bet SET returned = 1951 WHERE {WON}", "Day .* -0.01 of real money is unexplained"),
    (f"UPDATE baccarat_bet SET commission = 49 WHERE {WON}", "Bet .* cards give win .* commission 0.50"),
    (f"UPDATE baccarat_bet SET spot = 'player' WHERE {WON}", "Bet .* cards give no_win"),
    (f"UPDATE baccarat_bet SET spot = 'red' WHERE {WON}", "Bet .* do not offer"),
    (
        f"UPDATE baccarat_bet SET settled_day = settled_day + 1 WHERE {WON}",
        "Bet .* not settle with its round",
    ),
    (f"UPDATE baccarat_bet SET voided_day = settled_day WHERE {WON}", "Bet .* not voided with its round"),
    ("UPDATE baccarat_bet SET taken_back = true WHERE result = ''", "Bet .* taken back but not voided"),
    ("UPDATE baccarat_session SET gaming_day = gaming_day - 1", "Bet .* session of another"),
    (
        "UPDATE baccarat_round SET status = 'void', voided_day = now() WHERE status = 'open'",
        "Bet .* undecided",
    ),
    ("DELETE FROM baccarat_round", "Bet .* round that does not exist"),
    ("UPDATE accounts_cashmovement SET amount = amount + 1", "Cash .* lacks its deposit entry of 1000.01"),
    (
        "UPDATE accounts_cashmovement SET status = 'done' WHERE status = 'declined'",
        "Cash .* unexplained release",
    ),
    ("DELETE FROM accounts_cashmovement", "Cash .* unexplained withdrawal"),
    ("UPDATE baccarat_round SET winner = 'tie'", "Round .* recorded outcome"),
    ('UPDATE baccarat_round SET "natural" = NOT "natural"', "Round .* recorded outcome"),
    ("UPDATE baccarat_round SET player_pair = NOT player_pair", "Round .* recorded outcome"),
    ("UPDATE baccarat_round SET banker_pair = NOT banker_pair", "Round .* recorded outcome"),
    ("UPDATE baccarat_round SET cards = '9s 9s Ks Ks 2d'", "Round .* not one complete round"),
    ("UPDATE baccarat_round SET cards = 'no such card s'", "Round .* not one complete round"),
    ("UPDATE baccarat_round SET cards = translate(cards, 'shdc', 'hdcs')", "Round .* not those of shoe"),
    (
        f"UPDATE baccarat_round SET position = position - 1 WHERE number = 2 AND {DEALT_DOWN}",
        "Round .* overlaps",
    ),
    ("UPDATE baccarat_ruleset SET commission = '1/10' WHERE style = 'commission'", "Bet .* returning 19.00"),
    ("UPDATE baccarat_ruleset SET style = 'other'", "Round .* unreadable"),
    ("UPDATE baccarat_shoeseed SET seed = sha256(seed)", "Shoe .* its commitment"),
    ("DELETE FROM baccarat_shoeseed", "Shoe .* seed is missing"),
    ("DELETE FROM baccarat_shoe", "Round .* shoe does not exist"),
    ("UPDATE baccarat_shoe SET commitment = ''", "Shoe .* its commitment"),
    ("UPDATE baccarat_shoe SET client_seed = 'another'", "Round .* not those of shoe"),
    ("UPDATE baccarat_shoe SET burn_card = ''", "Shoe .* burn card"),
    ("UPDATE baccarat_shoe SET position = position + 1", "Shoe .* do not account"),
    ("UPDATE baccarat_shoe SET position = 0", "Shoe .* its rounds reach"),
]


@pytest.fixture
def history(cast):
    play_to("banker", cast.player, cast.signature, banker="10.00", tie="1.00")
    void(cast, play_to("tie", cast.player, cast.signature, banker="4.00").round)
    for _ in range(3):
        play(cast.player, cast.super_six, banker="5.00", super_six="1.00")
    cashier.decline(cast.cashier, cashier.request_withdrawal(cast.player, 500).pk, "No")
    open_round(cast, cast.player, banker="4.00")


def test_each_kind_of_tampering_is_named_without_giving_a_card_away(history, subtests):
    assert reconcile() == []
    seeds = [bytes(secret.seed).hex() for secret in ShoeSeed.objects.all()]
    for sql, expected in TAMPERING:
        with subtests.test(sql=sql), transaction.atomic():
            tamper(sql)
            report = "\n".join(map(str, reconcile()))
            transaction.set_rollback(True)
            assert re.search(expected, report)
            assert not re.search(r"\b[2-9TJQKA][shdc]\b", report)
            assert not any(seed in report for seed in seeds)


def test_a_closed_round_is_checked_as_far_as_it_is_shown(cast):
    round = open_round(cast, cast.player, banker="4.00")
    first = shoes.next_coup(round.shoe).cards[0]
    Round.objects.update(status="closed", cards=f"{first} ?? ?? ??")
    assert reconcile() == []
    Round.objects.update(cards=f"{'As' if first != 'As' else 'Ks'} ?? ?? ??")
    assert [subject for subject, _ in reconcile()] == [str(round)]


def test_a_physical_shoe_needs_no_seed_and_may_hold_a_misdeal(cast):
    misdeal = floor.bet(cast.player, cast.studio, banker="4.00").round
    dealer.close_betting(cast.dealer, misdeal.pk)
    for place, card in enumerate(["As", "Ks", "2d"]):
        dealer.enter_card(cast.dealer, misdeal.pk, place, card)
    void(cast, misdeal)
    dealt = floor.bet(cast.player, cast.studio, banker="4.00").round
    dealer.close_betting(cast.dealer, dealt.pk)
    dealer.submit_cards(cast.dealer, dealt.pk, ["9s", "Kh", "Kd", "Kh"])
    assert reconcile() == []


def test_a_short_drawer_balances_but_an_altered_one_is_named(cast):
    player, drawer = cast.player, drawers.open_drawer(cast.cashier, 100_00)
    cashier.deposit(cast.cashier, player.pk, 30_00, "Cash", "R1", "cash")
    cashier.pay(cast.cashier, cashier.request_withdrawal(player, 5_00).pk, "R2", "cash")
    drawers.close(cast.cashier, drawer.pk, 120_00)
    assert reconcile() == []
    tamper("UPDATE accounts_drawerentry SET amount = -1000 WHERE kind = 'pay_out'")
    assert list(map(str, reconcile())) == [
        f"{drawer}: was counted against 125.00, but its float and entries come to 120.00",
        f"{drawer}: its entry {drawer.entries.get(kind='pay_out').pk} does not match a cash movement",
    ]


def test_the_command_sums_up_or_names_the_differences(history, capsys):
    call_command("reconcile")
    assert re.fullmatch(r"Checked: wallets 1, .* bets 10, .*\nThe books balance.\n", capsys.readouterr().out)
    tamper("UPDATE accounts_wallet SET balance = 1")
    with pytest.raises(CommandError, match="off: 1 difference") as failure:
        call_command("reconcile")
    assert failure.value.returncode == 1
    assert "holds 0.01" in capsys.readouterr().out
