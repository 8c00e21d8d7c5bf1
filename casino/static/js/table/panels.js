// Opening and closing the panels, and the keyboard shortcuts, each of which presses a button.
import { byId } from "../dom.js";
import { closeResult } from "./result.js";

const SPOT_KEYS = { p: "player", e: "tie", b: "banker" };

for (const [key, spot] of Object.entries(SPOT_KEYS)) {
  document.querySelector(`[data-spot="${spot}"]`)?.setAttribute("data-key", key);
}
const touchOnly = matchMedia("(hover: none)").matches;
for (const button of document.querySelectorAll("[data-key]")) {
  const key = button.dataset.key.toUpperCase();
  button.setAttribute("aria-keyshortcuts", key);
  if (!touchOnly) button.title = `${button.title || button.getAttribute("aria-label") || button.textContent} (${key})`;
}

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) {
    byId(opener.dataset.opens).showModal();
    byId(opener.dataset.opens).dispatchEvent(new Event("opened"));
  }
  target.closest("[data-closes]")?.closest("dialog").close();
});

document.addEventListener("keydown", (event) => {
  // A held key must not play round after round.
  if (event.repeat && event.target.closest("[data-action]")) event.preventDefault();
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || document.querySelector(":modal")) return;
  if (event.key === "Escape") closeResult();
  const button = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  // The key must not also be typed into a field that the button opens.
  if (button) event.preventDefault();
  button?.click();
});
