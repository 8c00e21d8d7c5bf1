// The bubble that says why a bet was refused, near the spot that it concerns.
import { byId } from "../dom.js";
import { spots } from "./felt.js";

/** Where a spot's middle lies in its row, from 0 at the left to 1 at the right. */
function across(spot) {
  const [own, row] = [spot.getBoundingClientRect(), spot.parentElement.getBoundingClientRect()];
  return (own.left + own.width / 2 - row.left) / row.width;
}

export function showRefusal(message, key) {
  clearRefusal();
  const bubble = byId("refusal");
  const spot = spots.get(key);
  bubble.textContent = message;
  bubble.hidden = false;
  spot?.classList.add("refused");
  spot?.setAttribute("aria-describedby", "refusal");
  bubble.style.setProperty("--towards", spot ? across(spot) : 0.5);
}

export function clearRefusal() {
  byId("refusal").hidden = true;
  for (const spot of spots.values()) {
    spot.classList.remove("refused");
    spot.removeAttribute("aria-describedby");
  }
}
