"""The dealers' clips, and when the table plays them."""

import runpy
from pathlib import Path
from statistics import median

from playwright.sync_api import expect

from baccarat.play import preferences
from tests.browser.table import button, expect_rounds, sit, spot
from tests.support.cast import shuffling
from tests.support.stack import wait_until

SCRIPT = runpy.run_path(Path(__file__).parents[2] / "scripts/make_voices.py")

MEASURE = """async (paths) => {
  const rate = 8000, context = new OfflineAudioContext(1, 1, rate);
  return Promise.all(paths.map(async (path) => {
    const bytes = await (await fetch(`/static/voices/${path}.mp3`)).arrayBuffer();
    const clip = await context.decodeAudioData(bytes), samples = clip.getChannelData(0);
    const match = (start, lag, length = 320) => {
      let sum = 0;
      for (let i = start; i < start + length; i++) sum += samples[i] * samples[i + lag];
      return sum / length;
    };
    // The pitch is the period at which the loudest moment best repeats itself.
    let loudest = 0, period = 24;
    for (let i = 0; i < samples.length - 440; i += 160) if (match(i, 0) > match(loudest, 0)) loudest = i;
    for (let lag = 24; lag < 115; lag++) if (match(loudest, lag) > match(loudest, period)) period = lag;
    const [level, peak] = [Math.sqrt(match(0, 0, samples.length)), Math.max(...samples.map(Math.abs))];
    return { path, level, peak, seconds: clip.duration, pitch: rate / period };
  }));
}"""

# Follows each clip from its address to the moment that it starts and stops. Lines end early unless
# held, and the dealer's watch stands still, so that a slow machine makes no line stale.
LISTEN = """() => {
  const names = new WeakMap();
  window.heard = [];
  window.decoded = 0;
  window.held = false;
  performance.now = () => 0;
  const { arrayBuffer } = Response.prototype, { decodeAudioData } = BaseAudioContext.prototype;
  const { start, stop } = AudioBufferSourceNode.prototype;
  Response.prototype.arrayBuffer = async function () {
    const bytes = await arrayBuffer.call(this);
    names.set(bytes, this.url.match(/voices.(.*).mp3/)?.[1]);
    return bytes;
  };
  BaseAudioContext.prototype.decodeAudioData = async function (bytes) {
    const buffer = await decodeAudioData.call(this, bytes);
    names.set(buffer, names.get(bytes));
    decoded++;
    return buffer;
  };
  AudioBufferSourceNode.prototype.start = function (...times) {
    const clip = names.get(this.buffer);
    if (clip) this.loop = true;
    if (clip && !held) setTimeout(() => this.dispatchEvent(new Event("ended")), 20);
    if (clip) heard.push(this.line = { clip, overlaps: heard.some(({ over }) => !over), over: false });
    start.apply(this, times);
  };
  AudioBufferSourceNode.prototype.stop = function (...times) {
    if (this.line) this.line.over = true;
    stop.apply(this, times);
  };
}"""


def listen(visit, cast, **options):
    preferences.store(cast.player, {"speed": "turbo"})
    page = sit(visit, cast.player, cast.signature, **options)
    page.evaluate(LISTEN)
    return page


def heard(page, count):
    """The clips played so far, once there are this many."""
    wait_until(lambda: page.evaluate("heard.length") >= count, seconds=20)
    assert not page.evaluate("heard.some((line) => line.overlaps)")
    return page.evaluate("heard.map((line) => line.clip)")


def announce(page, *cues):
    page.evaluate(
        "(names) => import('/static/js/table/cues.js').then(({ cue }) => names.forEach((name) => cue(name)))",
        list(cues),
    )


def fetched(page):
    addresses = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    return [address.split("/voices/")[1] for address in addresses if "/voices/" in address]


def test_every_clip_is_audible_and_the_dealers_differ(visit):
    page, pitch = visit(None, "/"), {}
    for dealer in preferences.CHOICES["dealer"].values:
        clips = page.evaluate(MEASURE, [f"{dealer}/{name}" for name in SCRIPT["LINES"]])
        for clip in clips:
            assert 0.06 < clip["level"] < 0.12, clip
            assert clip["peak"] < 1, clip
            assert 0.4 < clip["seconds"] < 2, clip
        pitch[dealer] = median(clip["pitch"] for clip in clips)
    assert pitch["female"] > 1.4 * pitch["male"]


def test_the_dealer_calls_a_round(cast, visit):
    with shuffling(
        lambda coup: (coup.score.player, coup.score.banker, len(coup.cards)) == (5, 8, 4), cast.signature
    ):
        page = listen(visit, cast, animations="on")
        assert not fetched(page)
        spot(page, "banker").click()
        assert heard(page, 1) == ["female/place-your-bets"]
        wait_until(lambda: page.evaluate("decoded > 25 && heard[0].over"), seconds=20)
        button(page, "Deal").click()
        calls = ["player-5", "banker-natural-8", "banker-wins", "place-your-bets"]
        assert heard(page, 5)[1:] == [f"female/{call}" for call in calls]

    announce(page, "lastRound", "closed", "newShoe")
    assert heard(page, 8)[5:] == ["female/last-hand", "female/no-more-bets", "female/new-shoe"]
    announce(page, "void")
    assert heard(page, 9)[8:] == ["female/void"]
    assert all(path.startswith("female/") for path in fetched(page))


def test_the_other_dealer_and_the_switch(cast, visit):
    with shuffling(lambda coup: coup.score.winner == "player", cast.signature):
        page = listen(visit, cast)
        page.route("**/voices/female/*", lambda route: route.abort())
        spot(page, "banker").click()
        button(page, "Sound").click()
        page.get_by_role("radio", name="Male", exact=True).check()
        assert heard(page, 1) == ["male/place-your-bets"]
        page.keyboard.press("Escape")
        wait_until(lambda: page.evaluate("heard[0].over"), seconds=20)
        page.evaluate("held = true")
        button(page, "Deal").click()
        # Without animations there is no time for the totals.
        assert heard(page, 2)[1] == "male/player-wins"

        button(page, "Sound").click()
        assert not page.evaluate("heard[1].over")
        page.get_by_role("checkbox", name="Voice", exact=True).uncheck()
        assert page.evaluate("heard[1].over")
        page.evaluate("heard.length = 0")
        page.keyboard.press("Escape")
        button(page, "Rebet and deal").click()
        expect_rounds(page, 2)
        expect(page.locator("#felt")).to_have_attribute("aria-busy", "false")
        button(page, "Sound").click()
        assert heard(page, 0) == []
