// A dealer table's live video. It is only a picture: nothing else on the page waits for it or hears from it.
//
// The address is fixed for the life of the page, as its content security policy is. When staff change it, the
// table's `appearance` changes, and the page reloads.
import { byId } from "../dom.js";
import { gettext } from "../i18n.js";
import { Player } from "./player.js";

const STORED = "video-off";

const box = byId("video");
const toggle = byId("video-switch");
let isWanted = !(toggle && wasTurnedOff());
let isLeft = false;

const player = new Player(box.querySelector("video"), (state) => {
  if (box.dataset.state === state) return;
  box.dataset.state = state;
  if (toggle) toggle.querySelector("small").textContent = state === "down" ? gettext("No video") : "";
});

function update() {
  player.play(isWanted && !isLeft && !document.hidden ? box.dataset.address : "");
  toggle?.setAttribute("aria-pressed", isWanted);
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
for (const name of ["pagehide", "pageshow"]) {
  addEventListener(name, () => {
    isLeft = name === "pagehide";
    update();
  });
}
document.addEventListener("visibilitychange", update);
update();
