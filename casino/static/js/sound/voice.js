// The dealer's voice. It speaks one line at a time, and skips lines that the game has moved past.
import { byId } from "../dom.js";
import { preferences } from "../table/preferences.js";
import { bus, duck, watch } from "./mixer.js";

const CLIPS = new URL("../../voices/", import.meta.url);
const NOTICES = { closed: "no-more-bets", lastRound: "last-hand", newShoe: "new-shoe" };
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

function say(clip, kind) {
  if (!bus("voice")) return;
  waiting.push({ clip, kind, staleAt: performance.now() + PATIENCE[kind] });
  // Wait a tick. Without animations a whole round arrives at once, and only its verdict should be spoken.
  setTimeout(speakNext);
}

async function speakNext() {
  const output = bus("voice");
  if (current || !output || !waiting.length) return;
  const line = (current = waiting.shift());
  const buffer = await load(line.clip, output.context);
  if (line !== current) return;
  if (!buffer || performance.now() > line.staleAt) return finish(line);
  line.source = new AudioBufferSourceNode(output.context, { buffer });
  line.source.onended = () => finish(line);
  line.source.connect(output);
  line.source.start();
  duck(buffer.duration);
}

function finish(line) {
  if (line !== current) return;
  line.source?.stop();
  current = null;
  setTimeout(speakNext);
}

/** Forget lines of these kinds, unless the dealer has begun them. */
function drop(...kinds) {
  waiting = waiting.filter(({ kind }) => !kinds.includes(kind));
  if (kinds.includes(current?.kind) && !current.source) finish(current);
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
  if (![current, ...waiting].some((line) => line?.kind === "invitation")) say("place-your-bets", "invitation");
  // After the invitation's own clip, which is wanted first.
  load("place-your-bets", output.context).then((arrived) => {
    if (arrived && bus("voice")) ROUND.forEach((clip) => load(clip, output.context));
  });
}

function callTotal({ side, total, index }) {
  if (index < 2) return;
  cutShort("invitation");
  drop("total");
  say(index < 4 && total >= 8 ? `${side}-natural-${total}` : `${side}-${total}`, "total");
}

function callVerdict(clip) {
  cutShort("invitation", "notice", "verdict");
  drop("total");
  say(clip, "verdict");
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
  else if (name === "verdict") callVerdict(winner === "tie" ? "tie" : `${winner}-wins`);
  else if (name === "void") callVerdict("void");
  else if (name in NOTICES) say(NOTICES[name], "notice");
});

const hush = () => cutShort(...Object.keys(PATIENCE));
watch(() => bus("voice") || hush());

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
