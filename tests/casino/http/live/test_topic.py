"""What a topic's viewers are sent, and when."""

import asyncio
from itertools import pairwise

import pytest

from casino.http.live import topic
from casino.http.live.outbox import WRITES_IN_A_TURN, Outbox, Turns, Viewer, frame


class Page:
    """A topic whose renderings the test supplies."""

    def __init__(self, crowd=0):
        self.turns, self._renderings, self._published = Turns(), asyncio.Queue(), asyncio.Queue()
        self.topic = topic.Topic(self._renderings.get, lambda: self._published.put(None), lambda: crowd)

    def watch(self):
        self.topic.add(viewer := Viewer(Outbox(self.turns)))
        return viewer.outbox

    async def show(self, *, minor=False, **texts):
        self._renderings.put_nowait(texts)
        self.topic.refresh(minor=minor)
        await self._published.get()


@pytest.mark.parametrize(("current_seconds", "first"), [(3600, "old"), (-1, "new")])
def test_a_new_viewer_is_not_sent_a_rendering_that_has_gone_stale(monkeypatch, current_seconds, first):
    monkeypatch.setattr(topic, "CURRENT_SECONDS", current_seconds)

    async def first_write():
        page = Page()
        await page.show(boards="same", state="old")
        write = asyncio.ensure_future(page.watch().take())
        await asyncio.sleep(0)
        await page.show(boards="same", state="new")
        return await write

    assert asyncio.run(first_write()) == frame("boards", "same") + frame("state", first)


def test_a_slow_viewer_gets_only_the_latest_of_what_changed_with_the_state_last():
    async def write():
        page = Page()
        outbox = page.watch()
        await page.show(shoe="1", boards="1", state="1")
        await outbox.take()
        await page.show(shoe="1", boards="1", state="2")
        await page.show(shoe="1", boards="2", state="3")
        await page.show(shoe="1", boards="2", state="4")
        return await outbox.take()

    assert asyncio.run(write()) == frame("boards", "2") + frame("state", "4")


def test_the_loop_does_other_work_while_a_crowd_is_told():
    async def told_at_each_pass():
        page, counts = Page(), [0]
        writes = [asyncio.ensure_future(page.watch().take()) for _ in range(1000)]
        shown = asyncio.ensure_future(page.show(state="1"))
        while counts[-1] < len(writes):
            await asyncio.sleep(0)
            counts.append(sum(write.done() for write in writes))
        await shown
        return [after - before for before, after in pairwise(counts)]

    assert max(asyncio.run(told_at_each_pass())) == WRITES_IN_A_TURN


def test_minor_news_is_spaced_out_for_a_crowd_and_a_card_is_not(monkeypatch):
    monkeypatch.setattr(topic, "MINOR_NEWS_WAITS_SECONDS", 0)
    monkeypatch.setattr(topic, "LONGEST_MINOR_GAP_SECONDS", 3600)

    async def play():
        page = Page(crowd=3600 * topic.MINOR_WRITES_PER_SECOND)
        await page.show(state="open")
        await page.show(state="one bet", minor=True)
        second = asyncio.ensure_future(page.show(state="two bets", minor=True))
        await asyncio.wait([second], timeout=0.05)
        assert not second.done()
        page.topic.refresh()
        await asyncio.wait_for(second, topic.HEARTBEAT_SECONDS / 2)

    asyncio.run(play())
