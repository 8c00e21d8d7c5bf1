"""Music and effects: rendered offline, then listened to at the table's own output."""

import json
import math
from itertools import combinations
from pathlib import Path

import pytest

import casino
from baccarat.play import preferences
from tests.browser.table import button, spot
from tests.support.stack import wait_until

SCRIPTS = Path(casino.__file__).parent / "static/js/sound"
STYLES = preferences.CHOICES["style"].values
# The limiter lifts quiet sound by half, so this is the most that passes it whole.
HEADROOM = 0.5

STUDIO = """async () => {
  const names = ["sequencer", "styles", "score", "effects"];
  Object.assign(window, ...(await Promise.all(names.map((name) => import(`/${name}.js`)))));
  const RATE = 22050;
  const rms = (samples) => Math.sqrt(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);
  const strength = (samples, cyclesPerSample) => {
    const turn = 2 * Math.cos(2 * Math.PI * cyclesPerSample);
    let last = 0, before = 0;
    for (let index = 0; index < samples.length; index++) {
      const next = samples[index] + turn * last - before;
      before = last;
      last = next;
    }
    return Math.sqrt(Math.max(0, last * last + before * before - turn * last * before));
  };
  window.record = async (seconds, perform) => {
    const context = new OfflineAudioContext(2, seconds * RATE, RATE);
    perform(context.destination);
    const buffer = await context.startRendering();
    const [left, right] = [0, 1].map((channel) => buffer.getChannelData(channel));
    const peak = left.reduce((most, sample, index) => Math.max(most, Math.abs(sample), Math.abs(right[index])), 0);
    const frames = (size) =>
      Array.from({ length: left.length / size }, (_, index) => left.subarray(index * size, (index + 1) * size));
    const spectrum = Array.from({ length: 60 }, (_, semitone) =>
      rms(frames(4410).map((frame) => strength(frame, (110 * 2 ** (semitone / 12)) / RATE))));
    const rises = frames(220).map(rms).map((level, index, all) => Math.max(0, level - (all[index - 1] ?? level)));
    const pulse = Array.from({ length: 90 }, (_, step) => strength(rises, (1 + step / 10) / 100) ** 2);
    return { peak, level: rms(left), spectrum, pulse };
  };
}"""

# Remembers every context, and taps whatever is connected to the speakers.
EAR = """
window.contexts = [];
window.loudest = window.mark = 0;
window.AudioContext = class extends AudioContext {
  constructor() {
    super();
    contexts.push(this);
    // Over half a second of memory, so that a late timer misses nothing.
    this.ear = new AnalyserNode(this, { fftSize: 32768 });
    const samples = new Float32Array(32768);
    window.hear = (seconds = 0.1) => {
      if (this.state !== "running") return 0;
      this.ear.getFloatTimeDomainData(samples);
      const latest = samples.subarray(-Math.ceil(seconds * this.sampleRate) - 1);
      return latest.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
    };
    window.loudestSinceMark = () => (loudest = Math.max(loudest, hear(this.currentTime - mark)));
    setInterval(loudestSinceMark, 100);
  }
};
const { connect } = AudioNode.prototype;
AudioNode.prototype.connect = function (target) {
  if (target === this.context.destination) connect.call(this, this.context.ear);
  return connect.call(this, target);
};
window.waves = new Set();
const { start } = OscillatorNode.prototype;
OscillatorNode.prototype.start = function (time) {
  waves.add(this.type);
  start.call(this, time);
};
window.speaking = 0;
const { start: startBuffer } = AudioBufferSourceNode.prototype;
AudioBufferSourceNode.prototype.start = function (...times) {
  // Drums are given a time; only the dealer starts at once.
  if (!times.length) {
    speaking++;
    this.playbackRate.value = 3;
    this.addEventListener("ended", () => speaking--);
  }
  startBuffer.apply(this, times);
};
"""


@pytest.fixture(scope="module")
def studio(browser):
    page = browser.new_page()
    # The routes answer every request, so nothing is asked of the network.
    page.route("**/*", lambda route: route.fulfill(content_type="text/html", body=""))
    page.route("**/*.js", lambda route: route.fulfill(path=SCRIPTS / Path(route.request.url).name))
    page.goto("http://localhost/")
    page.evaluate(STUDIO)
    yield page
    page.close()


def render(studio, style, **changes):
    """About three seconds of each section."""
    return studio.evaluate(
        """([name, changes]) => record(6, (output) => {
          const style = { ...STYLES[name], form: "AB", ...changes };
          const sequencer = new Sequencer(output, style);
          const half = Math.ceil(3 / sequencer.barSeconds);
          sequencer.bars = [...sequencer.bars.slice(0, half), ...sequencer.bars.slice(-8)];
          sequencer.scheduleUntil(6);
        })""",
        [style, changes],
    )


@pytest.fixture(scope="module")
def recordings(studio):
    return {style: render(studio, style) for style in STYLES}


def distance(one, other, feature):
    """0 for the same shape at any volume, and 1 for nothing in common."""
    first, second = one[feature], other[feature]
    return 1 - sum(a * b for a, b in zip(first, second, strict=True)) / math.hypot(*first) / math.hypot(
        *second
    )


def differ(one, other):
    return distance(one, other, "spectrum") > 0.1 and distance(one, other, "pulse") > 0.1


def test_every_style_is_audible_unclipped_and_as_loud_as_the_rest(recordings):
    for style, recording in recordings.items():
        assert recording["level"] > 0.02, style
        assert recording["peak"] < HEADROOM, style
    levels = [recording["level"] for recording in recordings.values()]
    assert 20 * math.log10(max(levels) / min(levels)) < 4


def test_every_style_differs_from_every_other_in_pitch_and_in_rhythm(studio, recordings):
    assert [(a, b) for a, b in combinations(STYLES, 2) if not differ(recordings[a], recordings[b])] == []
    assert not differ(recordings["jazz"], render(studio, "jazz", level=0.3, reverb=0))


@pytest.mark.parametrize("style", STYLES)
def test_the_melody_fits_its_chords(studio, style):
    piece = json.loads(
        studio.evaluate("(name) => JSON.stringify({ ...STYLES[name], bars: arrange(STYLES[name]) })", style)
    )
    for section in "AB":
        assert piece[section]["melody"].count("|") == piece[section]["chords"].count("|") >= 7
    for number, bar in enumerate(piece["bars"], 1):
        for note in bar:
            exposed = note["time"] == 0 or note["seconds"] * piece["tempo"] / 60 > 1.2
            if "melody" in note["part"] and exposed:
                # A ninth or a sixth colours a chord without fighting it.
                fitting = {interval % 12 for interval in note["chord"]["intervals"]} | {2, 9}
                assert (note["pitches"][0] - note["chord"]["root"]) % 12 in fitting, f"bar {number}"


def test_effects_are_audible_and_only_a_gain_is_celebrated(studio):
    def effect(name, **details):
        return studio.evaluate(
            "(cue) => record(1, (output) => playEffect(output, cue))", {"name": name, **details}
        )

    for name in ("chip", "sweep", "dealt", "turned", "refused", "paid"):
        assert 0.05 < effect(name, net=1)["peak"] < HEADROOM, name
    lost, even, won = (effect("paid", net=net)["level"] for net in (-25, 0, 25))
    assert lost == pytest.approx(even)
    assert won > 3 * even > 0
    assert effect("betting")["peak"] == 0


def test_the_table_is_silent_until_the_player_acts_and_obeys_every_switch(cast, visit):
    preferences.store(cast.player, {"voice": "off", "animations": "off"})
    page = visit(cast.player, "/healthz")
    page.add_init_script(EAR)
    page.goto(cast.signature.get_absolute_url())
    page.locator('#felt[aria-busy="false"]').wait_for()
    assert page.evaluate("contexts.length") == 0

    def until(condition):
        wait_until(lambda: page.evaluate(condition), seconds=20)

    def switch(label, on):
        page.get_by_label(label, exact=True).set_checked(on)

    def loudness_of_a_chip():
        page.keyboard.press("Escape")
        until("hear() < 0.001")
        page.evaluate("loudest = 0; mark = contexts[0].currentTime")
        spot(page, "banker").click()
        clicked = page.evaluate("contexts[0].currentTime")
        until(f"contexts[0].currentTime > {clicked} + 0.3")
        loudest = page.evaluate("loudestSinceMark()")
        button(page, "Sound").click()
        return loudest

    button(page, "Sound").click()
    until("hear() > 0.02")
    # Jazz has no sawtooth in it, and neon is made of them.
    assert not page.evaluate("waves.has('sawtooth')")
    switch("Neon", True)
    until("waves.has('sawtooth')")

    switch("All audio", False)
    until("hear() === 0")
    switch("All audio", True)
    until("hear() > 0.02")
    for hidden, heard in [("true", "hear() === 0"), ("false", "hear() > 0.02")]:
        page.evaluate(
            f"Object.defineProperty(document, 'hidden', {{ value: {hidden}, configurable: true }}) && null"
        )
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        until(heard)

    switch("Music", False)
    assert loudness_of_a_chip() > 0.02
    switch("Effects", False)
    until("contexts[0].state === 'suspended'")
    page.evaluate("loudest = 0; mark = contexts[0].currentTime")
    switch("Voice", True)
    until("loudest > 0.02 && speaking === 0")
    assert loudness_of_a_chip() < 0.001
    assert page.evaluate("contexts.length") == 1
