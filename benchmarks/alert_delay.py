"""How soon a running casino raises alerts, while its job first meets a long history.

`alert_delay:100000` stores that many old bets instead of a million. The job is held back until they are stored.
"""

import time
from collections.abc import Iterator
from contextlib import closing
from datetime import date

from accounts import cashier
from accounts.core import money
from accounts.core.sql import databases
from accounts.models import PlayerRecord, Role
from baccarat.betting.slips import Slip
from baccarat.models import Table
from baccarat.play import dealer, private, shared
from baccarat.rounds import lifecycle
from benchmarks.support import people
from benchmarks.support.casino import running_casino
from benchmarks.support.figures import Figure, none_of, under
from benchmarks.support.history import History
from casino.risk.models import Alert, Kind, Look, Progress

TARGET_SECONDS, PATIENCE_SECONDS = 60, 120
STORIES = {Kind.CASH_TOTAL, Kind.STRUCTURING, Kind.MINIMAL_PLAY, Kind.SAME_PERSON, Kind.OPPOSITE_BETTING}


def _act_out_stories() -> list[int]:
    teller, croupier = people.staff(Role.CASHIER), people.staff(Role.DEALER)
    launderer, first, second = people.players(3, funds="3000", name="suspect")
    for whole in ("9500", "9700", "9800", "9900"):
        cashier.deposit(teller, launderer.pk, money.from_text(whole), "Buy-in", whole, "cash")
    private.play(launderer, people.new_table("quick"), Slip({"banker": money.from_text("300")}))
    cashier.pay_out(teller, launderer.pk, money.from_text("19700"), "Cash-out", "out", "cash")
    table = people.new_table("studio", mode=Table.Mode.DEALER)
    dealer.start_shoe(croupier, table.pk)
    for suit in ("shdc" * 4)[:14]:
        round = lifecycle.round_in_play(Table.objects.get(pk=table.pk)) or dealer.open_betting(
            croupier, table.pk
        )
        for player, spot in ((first, "banker"), (second, "player")):
            shared.place(player, round.pk, Slip({spot: money.from_text("100")}))
        dealer.close_betting(croupier, round.pk)
        dealer.submit_cards(croupier, round.pk, [rank + suit for rank in "9TKQ"])
    for player in (first, second):
        player.date_of_birth = date(1980, 1, 31)
        player.save()
        PlayerRecord.objects.create(user=player, legal_name="One Person")
    return [launderer.pk, first.pk, second.pk]


def measure(bets: str = "1000000") -> Iterator[Figure]:
    with running_casino():
        Progress.objects.get_or_create()
        # A lock on its progress stops the job without stopping the worker's other jobs.
        with closing(databases.direct()) as holder, holder.cursor() as cursor:
            cursor.execute("BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0")
            cursor.execute("SELECT FROM risk_progress FOR UPDATE")
            History(int(bets)).grow_to(int(bets))
            suspects = _act_out_stories()
            cursor.execute("DELETE FROM risk_progress; COMMIT")
        started = time.monotonic()
        raised = Alert.objects.filter(players__in=suspects).values_list("kind", flat=True)
        while (missing := STORIES - set(raised.all())) and time.monotonic() < started + PATIENCE_SECONDS:
            time.sleep(0.5)
        yield none_of("Kinds of alert that were not raised", len(missing))
        yield under(
            f"Time to the last, on {int(bets):,} old bets", time.monotonic() - started, TARGET_SECONDS, "s"
        )
        yield Figure("Examinations of the past still waiting", f"{Look.objects.count():,}")
