"""A partner's feed while transactions commit out of order."""

import threading

from django.db import transaction

from accounts.protection import breaks
from casino.partners.events import feed
from casino.partners.models import Event
from tests.support.partners import make_partner, make_player, transfer
from tests.support.races import race


def test_an_event_that_commits_late_is_not_skipped(transactional_db):
    partner = make_partner()
    slow, quick = make_player(partner, "slow"), make_player(partner, "quick")
    written, has_read = threading.Event(), threading.Event()

    def commit_late():
        with transaction.atomic():
            breaks.take(slow.user, 1)
            written.set()
            assert has_read.wait(60)

    def overtake_and_read():
        assert written.wait(60)
        breaks.take(quick.user, 1)
        seen = feed.read(partner.pk), Event.objects.get().pk
        has_read.set()
        return seen

    _, (first, last_id) = race(commit_late, overtake_and_read)
    second = feed.read(partner.pk, first.cursor)
    assert [each["data"]["player"] for each in first.results + second.results] == ["quick", "slow"]
    # The control: a reader that went by id would never see the late one.
    assert not Event.objects.filter(pk__gt=last_id).exists()


def test_readers_at_once_agree_on_one_order(transactional_db):
    partner = make_partner()
    players = [make_player(partner, name) for name in "ab"]
    total = 20

    def write(player):
        return lambda: [transfer(player, "in", "1.00") for _ in range(total // 2)]

    def follow():
        seen, cursor = [], feed.START
        for _ in range(20_000):
            results, cursor, _ = feed.read(partner.pk, cursor, 3)
            if len(seen := seen + results) >= total:
                break
        return seen

    *_, one, another = race(*map(write, players), follow, follow)
    assert one == another
    assert [each["sequence"] for each in one] == list(range(1, total + 1))
    balances = [each["data"]["balance"] for each in one if each["data"]["player"] == "a"]
    assert balances == [f"{number}.00" for number in range(1, 11)]
