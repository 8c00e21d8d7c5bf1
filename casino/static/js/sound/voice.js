// The dealer's voice. It speaks one line at a time, and skips lines that the game has moved past.
import { byId } from "../dom.js";
import { preferences } from "../table/preferences.js";
import { INVITATION, NOTICES, totalOf, VERDICTS } from "./lines.js";
import { bus, duck, watch } from "./mixer.js";
import { bestVoice, LONGEST_SECONDS, speak } from "./speech.js";

const CLIPS = new URL("../../voices/", import.meta.url);
/** How many milliseconds each kind of line may wait for its turn. */
const PATIENCE = { total: 600, invitation: 3000, notice: 4000, verdict: Infinity };
/** The clips of an ordinary round, fetched ahead because a total cannot wait for the network. */
const ROUND = ["player", "banker"]
  .flatMap((side) => ["wins", "natural-8", "natural-9", ..."0123456789"].map((call) => `${side}-${call}`))
  .concat("tie");

const buffers = new Map();
let waiting = [];
/** The line being fetched or spoken. */
let current = null;
let bettingOpen = false;
let greeted = false;

/** The chosen dealer's clip, or null if it cannot be had this time. */
function load(clip, context) {
  const path = `${preferences.dealer}/${clip}.mp3`;
  if (!buffers.has(path)) {
    const decoded = fetch(new URL(path, CLIPS))
      .then((response) => response.arrayBuffer())
      .then((bytes) => context.decodeAudioData(bytes))
      .catch(() => {
        buffers.delete(path);
        return null;
      });
    buffers.set(path, decoded);
  }
  return buffers.get(path);
}

function say(line, kind) {
  if (!bus("voice")) return;
  waiting.push({ ...line, kind, staleAt: performance.now() + PATIENCE[kind] });
  // Wait a tick. Without animations a whole round arrives at once, and only its verdict should be spoken.
  setTimeout(speakNext);
}

const isStale = (line) => performance.now() > line.staleAt;

function speakNext() {
  if (current || !bus("voice") || !waiting.length) return;
  deliver((current = waiting.shift()));
}

function deliver(line) {
  if (isStale(line)) return finish(line);
  const voice = bestVoice();
  return voice ? speakWords(line, voice) : playClip(line);
}

function speakWords(line, voice) {
  const stop = speak(line.words, voice, {
    onStart() {
      line.begun = true;
      duck(LONGEST_SECONDS);
    },
    onEnd(failed) {
      if (!failed || line.begun) finish(line);
      else deliver(line);
    },
  });
  line.stop = () => {
    stop();
    if (line.begun) duck(0);
  };
}

async function playClip(line) {
  const output = bus("voice");
  const buffer = output && (await load(line.clip, output.context));
  if (line !== current) return;
  if (!buffer || isStale(line)) return finish(line);
  const source = new AudioBufferSourceNode(output.context, { buffer });
  source.onended = () => finish(line);
  source.connect(output);
  source.start();
  Object.assign(line, { begun: true, stop: () => source.stop() });
  duck(buffer.duration);
}

function finish(line) {
  if (line !== current) return;
  current = null;
  line.stop?.();
  setTimeout(speakNext);
}

/** Forget lines of these kinds, unless the dealer has begun them. */
function drop(...kinds) {
  waiting = waiting.filter(({ kind }) => !kinds.includes(kind));
  if (kinds.includes(current?.kind) && !current.begun) finish(current);
}

/** Forget lines of these kinds, even in mid-word. */
function cutShort(...kinds) {
  drop(...kinds);
  if (kinds.includes(current?.kind)) finish(current);
}

function invite() {
  const output = bus("voice");
  if (!output) return;
  greeted = true;
  if (![current, ...waiting].some((line) => line?.kind === "invitation")) say(INVITATION, "invitation");
  if (bestVoice()) return;
  // After the invitation's own clip, which is wanted first.
  load(INVITATION.clip, output.context).then((arrived) => {
    if (arrived && bus("voice")) ROUND.forEach((clip) => load(clip, output.context));
  });
}

function callTotal({ side, total, index }) {
  if (index < 2) return;
  cutShort("invitation");
  drop("total");
  say(totalOf(side, total, index < 4 && total >= 8), "total");
}

function callVerdict(line) {
  cutShort("invitation", "notice", "verdict");
  drop("total");
  say(line, "verdict");
}

document.addEventListener("cue", ({ detail }) => {
  const { name, winner } = detail;
  if (name === "betting") {
    bettingOpen = true;
    invite();
  } else if (name === "dealt" || name === "closed") {
    bettingOpen = false;
    drop("invitation");
  }
  if (name === "turned") callTotal(detail);
  else if (name === "verdict") callVerdict(VERDICTS[winner]);
  else if (name === "void") callVerdict(VERDICTS.void);
  else if (name in NOTICES) say(NOTICES[name], "notice");
});

const hush = () => cutShort(...Object.keys(PATIENCE));
watch(() => bus("voice") || hush());
// The browser's speech would carry on over the next page.
addEventListener("pagehide", hush);

document.addEventListener("preference", ({ detail: name }) => {
  if (name !== "dealer") return;
  hush();
  invite();
});

// The first call for bets comes before the browser allows sound, so it is repeated at the player's first action.
function greet() {
  if (!greeted && bettingOpen && byId("felt").getAttribute("aria-busy") !== "true") invite();
}

// Greet only after the action has run, since it may deal a round or switch the voice off.
for (const action of ["click", "keyup"]) addEventListener(action, () => setTimeout(greet), { capture: true });
