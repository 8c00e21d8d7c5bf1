// The display beside a shared or dealer table.
import { byId, readJson } from "./dom.js";
import { follow, swapIn } from "./feed.js";
import { Hands } from "./hands.js";
import { Clock } from "./table/clock.js";

const SMALLEST_FIT = 0.4;

const hands = new Hands(byId("hands"));
const clock = new Clock(showPhase);
let state = readJson("first-state");
/** Events that wait while cards are being shown. */
let heard = {};
let presenting = false;
let shownStatus = null;
/** A connection's first events may have been drawn seconds ago, so they cannot set the clock. */
let caughtUp = false;

const takesBets = ({ round, closed }) => round?.status === "open" && !closed && !clock.isUp;

function phase({ round, closed, newShoe }) {
  if (!round) return closed || "Waiting for the dealer";
  if (round.squeeze) return `Squeezing ${round.squeeze.side === "player" ? "Player" : "Banker"}'s card`;
  if (takesBets(state)) return newShoe ? "New shoe. Place your bets" : "Place your bets";
  return (round.status === "open" && closed) || "No more bets";
}

function showPhase() {
  const { round } = state;
  clock.count(round?.status === "open" || round?.squeeze ? round.dueAt : null, round?.seconds ?? 1);
  clock.say(phase(state));
  byId("phase").classList.toggle("betting", takesBets(state));
}

async function showCards(animated) {
  const { round, last } = state;
  const onTable = round?.steps.length ? round : last;
  byId("caption").textContent = !onTable ? "" : `${onTable === last ? "Last hand" : "In play"} · Round ${onTable.id}`;
  if (!onTable) return;
  const isVoid = onTable.status === "void";
  if (isVoid && shownStatus !== "void") hands.clear();
  shownStatus = onTable.status;
  await hands.show(onTable, { animated: animated && !isVoid });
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
  if (caughtUp) clock.agreeWith(heard.state.now);
  caughtUp = true;
  present();
}

function keepAwake() {
  navigator.wakeLock?.request("screen").catch(() => {}); // If the browser refuses, the screen may sleep, and nothing else is affected.
}

clock.agreeWith(state.now);
showPhase();
showCards(false);
fit();
addEventListener("resize", fit);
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
