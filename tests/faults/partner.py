"""A partner at work. It keeps a tally of its own, from the answers to its transfers and from the feed."""

import random
import re
import uuid
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from urllib.parse import urlencode

import httpx

from tests.faults.fleet import PATIENCE_SECONDS
from tests.support.launching import launched

PLAYERS = {"member-1": "shoe", "member-2": "floor-1"}
"""Each with their table."""
OPENING = "200.00"


def cents(amount):
    return int(Decimal(amount) * 100)


class Partner:
    def __init__(self, fleet, crowd):
        self.transfers = {}
        """Those that it was told were made, by id."""
        self.refused = []
        self.events = []
        """As the feed gave them."""
        self._fleet, self._crowd, self._cursor = fleet, crowd, None
        self.login = fleet.logins["partner"]
        self._browsers = {player: launched(fleet.urls[0], self.login, player, OPENING) for player in PLAYERS}
        for player in PLAYERS:  # A repeat of the transfer that `launched` made, for the tally.
            self.transfer(player, "in", OPENING, id=f"opening-{player}")

    def jobs(self, seed, pause):
        return [
            *((self._keep_transferring, random.Random(f"{seed} transfers {n}"), pause) for n in range(3)),
            (self._keep_reading, 2 * pause),
            *((self._keep_betting, player, table, 2 * pause) for player, table in PLAYERS.items()),
        ]

    def tally(self):
        """What it takes each player's balance to be, in cents."""
        balances = Counter()
        for transfer in self.transfers.values():
            balances[transfer["player"]] += cents(transfer["amount"]) * (-1, 1)[transfer["direction"] == "in"]
        for bet in self.heard("bet.settled"):
            balances[bet["player"]] += cents(bet["returned"]) - cents(bet["stake"])
        return balances

    def heard(self, type):
        return [event["data"] for event in self.events if event["type"] == type]

    def transfer(self, player, direction, amount, *, id=None, twice=False):
        body = {"id": id or uuid.uuid4().hex, "player": player, "direction": direction, "amount": amount}
        answer = self._crowd.send(self.login, "partner/transfers/", body)
        if answer.is_success:
            self.transfers[body["id"]] = body
            if twice and self._crowd.send(self.login, "partner/transfers/", body).json() != answer.json():
                self._crowd.surprises.append("One transfer had two answers")
        elif answer.json()["code"] == "insufficient_funds":
            self.refused.append(body["id"])
        else:
            self._crowd.surprises.append(f"A transfer: {answer.text}")

    def read_feed(self):
        """To its end."""
        while True:
            query = urlencode({"after": self._cursor} if self._cursor else {})
            page = self._crowd.send(self.login, f"partner/events/?{query}").raise_for_status().json()
            self.events += page["results"]
            self._cursor = page["cursor"]
            if not page["results"]:
                return

    def _keep_transferring(self, chance, pause):
        while not self._crowd.leaving.wait(pause):
            direction = chance.choice(["in", "out"])
            # Far more than a wallet holds, so that a copy which arrives late is refused as well.
            too_much = direction == "out" and chance.random() < 0.2
            amount = "900000.00" if too_much else f"{chance.randint(1, 2 if direction == 'out' else 9)}.37"
            self.transfer(chance.choice(list(PLAYERS)), direction, amount, twice=chance.random() < 0.2)

    def _keep_reading(self, pause):
        while not self._crowd.leaving.wait(pause):
            self.read_feed()

    def _keep_betting(self, player, table, pause):
        """From the page, as a launched player does. The partner never sees these answers."""
        with httpx.Client(headers=self._browsers[player], timeout=PATIENCE_SECONDS, trust_env=False) as web:
            while not self._crowd.leaving.wait(pause):
                with suppress(httpx.TransportError):
                    answer = self._bet(web, f"{random.choice(self._fleet.urls)}/tables/{table}/", table)
                    if answer and answer.status_code not in (200, 409, 503):
                        self._crowd.surprises.append(
                            f"{answer.url}: {answer.status_code} {answer.text[:300]}"
                        )

    def _bet(self, web, url, table):
        form = {"key": uuid.uuid4().hex, "rules_version": 1, "bet-banker": "1.19"}
        if table.startswith("floor"):
            round, _ = self._crowd.open_rounds.get(table, (None, None))
            if not round:
                return None
            page, action, form["round"] = web.get(f"{url}state/"), "bets/", round
        else:
            page, action = web.get(url), "play/"
        if not page.is_success:
            return page
        form["commitment"] = re.search(r'"commitment": ?"(\w*)"', page.text)[1]
        return web.post(url + action, data=form, headers={"HX-Request": "true"})
