// The display beside a shared or dealer table.
import { Scrolling } from "./boards/scrolling.js";
import { byId, readJson } from "./dom.js";
import { follow, swapIn } from "./feed.js";
import { Hands } from "./hands.js";
import { Clock } from "./table/clock.js";

const SMALLEST_FIT = 0.4;

/** The server words these, since the display may show two languages and a page has only one catalogue. */
const phrases = readJson("phrases");
const hands = new Hands(byId("hands"));
const clock = new Clock(showPhase);
let state = readJson("first-state");
const drawnFor = state.page;
/** Events that wait while cards are being shown. */
let heard = {};
let presenting = false;
let shownStatus = null;
/** A connection's first events may have been drawn seconds ago, so they cannot set the clock. */
let caughtUp = false;

const takesBets = ({ round, closed }) => round?.status === "open" && !closed && !clock.isUp;

/** In each language that is shown. */
function phase({ round, closed, notices, newShoe }) {
  if (!round) return closed ? notices : phrases.waiting;
  if (round.squeeze) return phrases[`squeezing_${round.squeeze.side}`];
  if (takesBets(state)) return newShoe ? phrases.new_shoe : phrases.betting;
  return round.status === "open" && closed ? notices : phrases.no_more_bets;
}

function saySecond(selector, text = "") {
  const second = document.querySelector(`${selector} > .second`);
  if (second) second.textContent = text;
}

function showPhase() {
  const { round } = state;
  const [first, second] = phase(state);
  clock.count(round?.status === "open" || round?.squeeze ? round.dueAt : null, round?.seconds ?? 1);
  clock.say(first);
  saySecond("#phase", second);
  byId("phase").classList.toggle("betting", takesBets(state));
}

async function showCards(animated) {
  const { round, last, verdicts } = state;
  const onTable = round?.steps.length ? round : last;
  const captions = onTable ? phrases[onTable === last ? "last_hand" : "in_play"] : [""];
  const [first, second] = captions.map((caption) => caption.replace("{round}", onTable?.id));
  byId("caption").firstChild.textContent = first;
  saySecond("#caption", second);
  if (!onTable) return;
  const isVoid = onTable.status === "void";
  if (isVoid && shownStatus !== "void") hands.clear();
  shownStatus = onTable.status;
  if (onTable !== last) saySecond(".call");
  await hands.show(onTable, { animated: animated && !isVoid });
  if (onTable === last) saySecond(".call", isVoid ? phrases.void[1] : verdicts[1]);
}

/** The hands' template is the table's own, which has one language. */
function addSecondLanguage() {
  const second = () => document.querySelector("#phase > .second").cloneNode();
  if (phrases.player.length < 2) return;
  for (const side of ["player", "banker"]) {
    document.querySelector(`.hand.${side} .total`).before(second());
    saySecond(`.hand.${side} h2`, phrases[side][1]);
  }
  document.querySelector(".verdict").after(second());
}

/** Shrinks the text to fit. Names, bets and ids vary in length, and the screen cannot scroll. */
function fit() {
  for (const box of document.querySelectorAll("[data-fit]")) {
    for (let scale = 1; scale >= SMALLEST_FIT; scale -= 0.04) {
      box.style.setProperty("--fit", scale);
      if (box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth) break;
    }
  }
}

async function present() {
  if (presenting) return;
  presenting = true;
  while (heard.state) {
    const { state: latest, ...parts } = heard;
    [state, heard] = [latest, {}];
    showPhase();
    await showCards(true);
    Object.entries(parts).forEach(([name, html]) => swapIn(name, html));
    if (parts.name || parts.sign || parts.shoe) fit();
  }
  presenting = false;
}

/** The state includes the time, so it always changes and is the last event of every batch. */
function hearState(text) {
  heard.state = JSON.parse(text);
  if (heard.state.page !== drawnFor) return location.reload();
  if (caughtUp) clock.agreeWith(heard.state.now);
  caughtUp = true;
  present();
}

function keepAwake() {
  navigator.wakeLock?.request("screen").catch(() => {}); // If the browser refuses, the screen may sleep, and nothing else is affected.
}

addSecondLanguage();
new Scrolling(document.querySelector(".roads"));
clock.agreeWith(state.now);
showPhase();
showCards(false);
fit();
addEventListener("resize", fit);
document.addEventListener("load", fit, true); // The logo has a width only once it has loaded.
byId("full-screen").hidden = !document.fullscreenEnabled;
byId("full-screen").onclick = () => document.documentElement.requestFullscreen();

const handlers = { state: hearState };
for (const { dataset } of document.querySelectorAll("[data-live]")) {
  handlers[dataset.live] = (html) => (heard[dataset.live] = html);
}
follow(handlers, (connected) => {
  caughtUp = false;
  byId("offline").hidden = connected;
  byId("phase").hidden = !connected;
  if (connected) keepAwake();
});
