"""32 players at private tables, against the release and against a plain read.

Each player sends a slip of two bets as soon as their last one is answered. The release runs beside this checkout, and
all the loads take short turns, in alternating order, so that they share the machine's noise. A rate is over all turns.

`private_play:reshuffled` or `private_play:dealt-down` measures one kind of shoe.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import uvloop

from benchmarks.support import cases, people, release, requests
from benchmarks.support.figures import Figure, at_least, at_most, none_of, percentile
from benchmarks.support.load import Load, Request
from benchmarks.support.people import Headers
from casino import books

PLAYERS, FUNDS = 32, "100000"
TURNS = 6
RESHUFFLES = {"reshuffled": True, "dealt-down": False}


@dataclass
class Contender:
    port: int
    clients: list[Headers]
    request: Request
    turn_seconds: float
    load: Load = field(default_factory=Load)

    def take_turn(self, load: Load) -> None:
        uvloop.run(load.run(self.port, self.clients, self.request, self.turn_seconds))


def measure(*words: str) -> Iterator[Figure]:
    slugs = cases.chosen(RESHUFFLES, words)
    with release.side_by_side() as (new, old):
        old_tokens, _ = old.players(PLAYERS, funds=FUNDS)
        tokens = people.tokens(people.players(PLAYERS, funds=FUNDS))
        logins = people.logins(people.players(PLAYERS, funds=FUNDS, name="visitor"))
        for slug in slugs:
            people.new_table(slug, reshuffle=RESHUFFLES[slug])
            old.new_table(slug, reshuffle=RESHUFFLES[slug])
            play = requests.private_round(slug)
            loads = _take_turns(
                Contender(old.port, old_tokens, play, 1.3),
                Contender(new.port, tokens, play, 1.3),
                Contender(new.port, tokens, requests.get("/api/v1/wallet/"), 0.8),
                Contender(new.port, logins, requests.page_round(slug), 0.8),
                Contender(old.port, old_tokens[:1], play, 0.4),
                Contender(new.port, tokens[:1], play, 0.4),
            )
            yield from _figures(slug, loads)
        yield none_of("Differences in the books", len(books.reconcile()))


def _take_turns(*contenders: Contender) -> list[Load]:
    for contender in contenders:
        contender.take_turn(Load())  # To warm up.
    for turn in range(TURNS):
        for contender in reversed(contenders) if turn % 2 else contenders:
            contender.take_turn(contender.load)
    return [contender.load for contender in contenders]


def _figures(slug: str, loads: list[Load]) -> Iterator[Figure]:
    old, api, wallet, page, old_alone, alone = loads
    yield Figure(f"{slug}: rounds through the API", f"{api.rate:,.0f}/s")
    yield at_least(f"  against the release ({old.rate:,.0f}/s)", 100 * api.rate / old.rate, 160, "%")
    yield at_least(f"  against GET wallet/ ({wallet.rate:,.0f}/s)", 100 * api.rate / wallet.rate, 45, "%")
    p99, old_p99 = (percentile(load.times_ms, 99) for load in (api, old))
    yield at_most("  p99, against the release's", p99, old_p99, "ms")
    mean, old_mean = (1000 / load.rate for load in (alone, old_alone))
    yield at_most("  one player alone, against the release", mean, old_mean, "ms")
    yield Figure("  rounds through the page", f"{page.rate:,.0f}/s")
    yield none_of("  errors", sum(load.errors for load in loads))
