"""The dealer in Chinese, with a stand-in for the browser's voices."""

from baccarat.play import preferences
from tests.browser.table import button, sit, spot
from tests.support.cast import shuffling
from tests.support.stack import wait_until

# A line ends at once unless it is `held`. The dealer's watch moves only when a test sets `now`.
STAND_IN = """() => {
  Object.assign(window, { voices: [], said: [], clips: [], ducks: [], held: false, failure: "", now: 0 });
  performance.now = () => now;
  window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
  let speaking = null;
  Object.assign(speechSynthesis, {
    getVoices: () => voices,
    speak(line) {
      said.push({ text: line.text, voice: line.voice.name, rate: line.rate, queued: Boolean(speaking) });
      speaking = line;
      setTimeout(() => {
        if (speaking !== line) return;
        if (failure) return line.onerror({ error: failure });
        line.onstart();
        if (!held) endLine();
      });
    },
    cancel() {
      const line = speaking;
      speaking = null;
      line?.onerror({ error: "interrupted" });
    },
  });
  window.isSpeaking = () => Boolean(speaking);
  window.endLine = () => { const line = speaking; speaking = null; line.onend(); };

  const { fetch } = window, { start } = AudioBufferSourceNode.prototype, { setTargetAtTime } = AudioParam.prototype;
  window.fetch = (address, ...rest) => {
    if (String(address).includes("/voices/")) clips.push(String(address).split("/voices/")[1]);
    return fetch(address, ...rest);
  };
  window.played = 0;
  AudioBufferSourceNode.prototype.start = function () {
    played++;
    start.call(this);
    setTimeout(() => this.dispatchEvent(new Event("ended")));
  };
  AudioParam.prototype.setTargetAtTime = function (level, time, ease) {
    if (level < 1) this.lowered = time;
    else ducks.push(Math.round(time - this.lowered));
    return setTargetAtTime.call(this, level, time, ease);
  };
}"""


def voice(name, lang, local=True):
    return {"name": name, "lang": lang, "localService": local}


ENGLISH = voice("Samantha", "en-US")
HUIHUI, KANGKANG = voice("Microsoft Huihui", "zh-CN"), voice("Microsoft Kangkang", "zh-CN")
ONLINE = voice("Microsoft Yunxi Online", "zh-CN", local=False)
TAIWAN, HONG_KONG = voice("Meijia", "zh_TW_#Hant"), voice("Sinji", "yue-HK")


def listen(visit, cast, voices, locale="zh-CN", **options):
    """The voices arrive after the page has loaded, as they do in a real browser."""
    preferences.store(cast.player, {"effects": "off"})
    page = sit(visit, cast.player, cast.signature, locale=locale, **options)
    page.evaluate(STAND_IN)
    offer(page, voices)
    return page


def offer(page, voices):
    page.evaluate("(given) => void (voices = given)", voices)


def said(page, count):
    wait_until(lambda: page.evaluate("said.length") >= count, seconds=20)
    assert not page.evaluate("said.some((line) => line.queued)")
    return page.evaluate("said.map((line) => line.text)")


def announce(page, name, **details):
    script = "async ([name, details]) => (await import('/static/js/table/cues.js')).cue(name, details)"
    page.evaluate(script, [name, details])


def choose(page, name, value):
    script = (
        "async ([name, value]) => void (await import('/static/js/table/preferences.js')).choose(name, value)"
    )
    page.evaluate(script, [name, value])


def best(page, voices):
    offer(page, voices)
    return page.evaluate("async () => (await import('/static/js/sound/speech.js')).bestVoice()")


def test_the_dealer_calls_a_round_in_chinese_and_never_falls_behind(cast, visit):
    preferences.store(cast.player, {"speed": "turbo"})
    with shuffling(
        lambda coup: (coup.score.player, coup.score.banker, len(coup.cards)) == (5, 8, 4), cast.signature
    ):
        page = listen(visit, cast, [ENGLISH, HUIHUI], animations="on")
        spot(page, "banker").click()
        assert said(page, 1) == ["请下注。"]
        button(page, "发牌").click()
        assert said(page, 5)[1:] == ["闲家5点。", "庄家例牌8点。", "庄家赢。", "请下注。"]
    assert page.evaluate("said.every((line) => line.rate > 1)")
    assert page.evaluate("clips") == []

    wait_until(lambda: not page.evaluate("isSpeaking()"))
    choose(page, "speed", "normal")
    page.evaluate("held = true; said.length = ducks.length = 0")
    announce(page, "closed")
    wait_until(lambda: page.evaluate("ducks") == [5])
    announce(page, "turned", side="player", total=3, index=2)
    announce(page, "lastRound")
    page.evaluate("now = 1000; endLine()")
    assert page.evaluate("ducks[1]") == 0, "The music comes back as the line ends."
    assert said(page, 2) == ["停止下注。", "本靴最后一手。"]
    assert page.evaluate("said[0].rate") == 1

    announce(page, "void")
    assert said(page, 3)[2] == "本局作废。"
    announce(page, "newShoe")
    choose(page, "voice", "off")
    assert not page.evaluate("isSpeaking()")
    announce(page, "closed")
    choose(page, "voice", "on")
    announce(page, "lastRound")
    assert said(page, 4)[3:] == ["本靴最后一手。"]


def test_the_english_clips_serve_until_a_voice_loads_and_when_it_fails(cast, visit):
    page = listen(visit, cast, [ENGLISH], "zh-TW")
    spot(page, "banker").click()
    wait_until(lambda: page.evaluate("played") == 1)
    assert page.evaluate("[clips[0], said]") == ["female/place-your-bets.mp3", []]

    offer(page, [ENGLISH, TAIWAN])
    announce(page, "verdict", winner="banker")
    assert said(page, 1) == ["莊家贏。"]

    page.evaluate("failure = 'synthesis-failed'")
    for count, name in enumerate(("closed", "newShoe"), 2):
        announce(page, name)
        wait_until(lambda count=count: page.evaluate("played") == count)
    assert page.evaluate("clips.slice(-2)") == ["female/no-more-bets.mp3", "female/new-shoe.mp3"]
    assert said(page, 2) == ["莊家贏。", "停止下注。"]


def test_the_choice_of_voice(cast, visit):
    every = [ENGLISH, ONLINE, HONG_KONG, TAIWAN, KANGKANG, HUIHUI]
    page = listen(visit, cast, [])
    assert best(page, every) == HUIHUI
    assert best(page, [HONG_KONG, ONLINE]) == ONLINE
    choose(page, "dealer", "male")
    assert best(page, every[::-1]) == KANGKANG
    assert best(page, [ONLINE, HUIHUI]) == HUIHUI
    for locale, expected in {"zh-TW": TAIWAN, "zh-HK": HONG_KONG, "en-US": None}.items():
        assert best(listen(visit, cast, [], locale), every) == expected
