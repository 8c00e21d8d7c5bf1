"""Partners' players against the house's own, at a private table, with webhooks flowing.

Each of 32 players sends a slip of two bets from the page as soon as their last one is answered. A partner's players
come in by a launch. One partner only has the feed, and the other has a webhook receiver on loopback. The three
crowds take short turns, in alternating order, so that they share the machine's noise. No turn begins until every
webhook has arrived, so that sending them never slows the house's own players. Signatures are verified between turns,
since that is work for the partner's machine.

On a machine that stalls for half a second, the private lane turns bets away as `overloaded`. These players ask again at
once, where a page would wait, so one stall can count as many failures.

Turns differ widely, so it takes many. `partners:2` takes only two each.
"""

import re
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial

import uvloop

from baccarat.models import Bet
from benchmarks.support import people, requests
from benchmarks.support.casino import running_casino
from benchmarks.support.client import Connection
from benchmarks.support.figures import Figure, at_least, none_of
from benchmarks.support.load import Load
from casino import books
from casino.ops.local.ports import LOOPBACK
from casino.partners.models import PartnerPlayer
from tests.faults.receiver import Receiver
from tests.support.launching import launched
from tests.support.stack import wait_until

PLAYERS, FUNDS = 32, "100000.00"
TURNS, TURN_SECONDS = 24, 3
OWN, FEED, WEBHOOKS = "The house's own players", "A partner's, with the feed", "A partner's, with webhooks"
_CODE = re.compile(rb'data-code="(\w+)"')


def measure(turns: str = str(TURNS)) -> Iterator[Figure]:
    with Receiver() as receiver, running_casino(CASINO_WEBHOOK_NETWORKS=f"{LOOPBACK}/32") as casino:
        people.new_table("private")
        crowds = {OWN: people.logins(people.players(PLAYERS, funds=FUNDS))}
        for name, webhook in [(FEED, ""), (WEBHOOKS, receiver.url)]:
            login, receiver.secret = people.partner("Hooked" if webhook else "Reading", webhook)
            crowds[name] = [launched(casino.url, login, f"member-{n}", FUNDS) for n in range(PLAYERS)]
        hooked = PartnerPlayer.objects.filter(partner__name="Hooked").values("pk")
        page_round, loads = requests.page_round("private"), {name: Load() for name in crowds}
        lags, sent_in_play, failures = [], 0, Counter[str]()

        async def play(name: str, connection: Connection) -> tuple[int, bytes]:
            status, body = await page_round(connection)
            if status != 200:
                code = _CODE.search(body)
                failures[f"{name}: {status} {code[1].decode() if code else 'with no code'}"] += 1
            return status, body

        def await_webhooks() -> float:
            began, events = time.monotonic(), PLAYERS + Bet.objects.filter(player__in=hooked).count()
            wait_until(lambda: len(receiver.events) >= events, 300)
            return time.monotonic() - began

        for name, clients in crowds.items():  # To warm up.
            uvloop.run(Load().run(casino.port, clients, partial(play, name), 1))
        await_webhooks()
        before = len(receiver.events)
        failures.clear()
        for turn in range(int(turns)):
            for name in reversed(crowds) if turn % 2 else crowds:
                had = receiver.requests.total()
                with receiver.verifying_later():
                    uvloop.run(loads[name].run(casino.port, crowds[name], partial(play, name), TURN_SECONDS))
                    sent_in_play += receiver.requests.total() - had
                lags.append(await_webhooks())

        yield Figure(OWN, f"{loads[OWN].rate:,.0f}/s")
        for name in (FEED, WEBHOOKS):
            rate = loads[name].rate
            yield at_least(f"{name} ({rate:,.0f}/s)", 100 * rate / loads[OWN].rate, 90, "%")
        sent = len(receiver.events) - before
        yield Figure(f"Webhooks, of which {sent_in_play:,} came during play", f"{sent:,}")
        yield Figure("The longest wait for the rest, after a turn", f"{max(lags):.1f} s")
        yield none_of("Webhooks that did not verify", len(receiver.unverified))
        yield none_of("Answers other than 200", failures.total())
        yield from (Figure(f"  {what}", f"{count:,}") for what, count in sorted(failures.items()))
        yield none_of("Differences in the books", len(books.reconcile()))
