// Every sound passes through here. No audio is set up or played until the player first acts.
import { preferences } from "../table/preferences.js";

const buses = new Map();
const watchers = [];
let context, master, ducker;

/** The last stage before the speakers, which keeps sounds that coincide from clipping. */
function limiter(context) {
  const node = new DynamicsCompressorNode(context, { threshold: -6, knee: 0, ratio: 20, attack: 0.002, release: 0.15 });
  node.connect(context.destination);
  return node;
}

const isOn = (name) => !document.hidden && preferences.audio === "on" && preferences[name] === "on";

/** Where to connect "music", "voice" or "effects", or null while that part must be silent. Ask afresh for each sound. */
export function bus(name) {
  if (!context || !isOn(name)) return null;
  if (!buses.has(name)) {
    buses.set(name, new GainNode(context));
    buses.get(name).connect(name === "music" ? ducker : master);
  }
  return buses.get(name);
}

/** Lower the music from now until `seconds` have passed. */
export function duck(seconds) {
  if (!context) return;
  const now = context.currentTime;
  ducker.gain.cancelScheduledValues(now).setTargetAtTime(0.35, now, 0.05).setTargetAtTime(1, now + seconds, 0.4);
}

/** Call `watcher` whenever what `bus` returns may have changed. */
export function watch(watcher) {
  watchers.push(watcher);
}

function update() {
  if (!context) return;
  for (const [name, node] of buses) {
    if (isOn(name)) continue;
    // The bus is dropped rather than muted, so that sounds already queued on it never play.
    node.disconnect();
    buses.delete(name);
  }
  const audible = ["music", "voice", "effects"].some(isOn);
  // An iPhone set to silent mutes Web Audio unless it is declared as playback. Playback also stops the player's
  // own music, so it is claimed only while the table has something to play.
  if (navigator.audioSession) navigator.audioSession.type = audible ? "playback" : "auto";
  if (audible) context.resume();
  else context.suspend();
  watchers.forEach((watcher) => watcher());
}

function wake() {
  if (context?.state === "running") return;
  if (!context) {
    context = new AudioContext();
    master = limiter(context);
    ducker = new GainNode(context);
    ducker.connect(master);
  }
  update();
}

// A touch allows sound only once the finger lifts, and a screen reader sends a click alone.
for (const action of ["pointerdown", "keydown", "click"]) addEventListener(action, wake, { capture: true });
for (const change of ["preference", "visibilitychange"]) document.addEventListener(change, update);
