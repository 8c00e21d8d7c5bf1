// A dealer table's live video. It is only a picture: nothing else on the page waits for it or hears from it.
import { byId } from "../dom.js";
import { gettext } from "../i18n.js";
import { Player } from "./player.js";

const STORED = "video-off";
const UNTOUCHED_MS = 5000;

const box = byId("video");
const toggle = byId("video-switch");
const originOf = (address) => Object.assign(document.createElement("a"), { href: address }).origin;
/** The only one that this page's content security policy lets it connect to. */
const allowedOrigin = originOf(box.dataset.address);

let address = box.dataset.address;
let isWanted = !(toggle && wasTurnedOff());
let isLeft = false;
let touchedAt = performance.now();
let reloading;

const player = new Player(box.querySelector("video"), (state) => {
  if (box.dataset.state === state) return;
  box.dataset.state = state;
  if (toggle) toggle.querySelector("small").textContent = state === "down" ? gettext("No video") : "";
});

function update() {
  const hasMoved = Boolean(address) && originOf(address) !== allowedOrigin;
  const shouldPlay = Boolean(address) && isWanted && !isLeft && !document.hidden;
  player.play(shouldPlay && !hasMoved ? address : "");
  clearInterval(reloading);
  if (shouldPlay && hasMoved) reloading = setInterval(reloadIfIdle, 1000);
  if (toggle) Object.assign(toggle, { hidden: !address, ariaPressed: isWanted });
}

/** Only a new page gets a new policy. Chips and bets survive a reload, but it must not come under a finger. */
function reloadIfIdle() {
  if (performance.now() - touchedAt < UNTOUCHED_MS || document.querySelector("dialog:modal")) return;
  clearInterval(reloading);
  location.reload();
}

// Storage may be switched off. The choice then lasts as long as the page.
function wasTurnedOff() {
  try {
    return Boolean(localStorage.getItem(STORED));
  } catch {
    return false;
  }
}

toggle?.addEventListener("click", () => {
  isWanted = !isWanted;
  update();
  try {
    localStorage.setItem(STORED, isWanted ? "" : "yes");
  } catch {}
});

document.addEventListener("live", ({ detail: { name, data } }) => {
  const latest = name === "state" ? (JSON.parse(data).video ?? address) : address;
  if (latest === address) return;
  address = latest;
  update();
});
for (const name of ["pointerdown", "keydown"]) addEventListener(name, () => (touchedAt = performance.now()), true);
for (const name of ["pagehide", "pageshow"]) {
  addEventListener(name, () => {
    isLeft = name === "pagehide";
    update();
  });
}
document.addEventListener("visibilitychange", update);
update();
