// The star on each card. Favourites go to the top of the list at once, and are stored with the account.
import { Refused, send } from "../transport.js";

const isOn = (star) => star.getAttribute("aria-pressed") === "true";

function show(star, on) {
  star.setAttribute("aria-pressed", on);
  const list = star.closest(".lobby");
  const rank = (card) => (isOn(card.querySelector("[data-favourite]")) ? 0 : 2) + (card.dataset.kind === "private" ? 1 : 0);
  list.append(...[...list.children].sort((a, b) => rank(a) - rank(b) || a.dataset.id - b.dataset.id));
  star.focus({ preventScroll: true });
}

async function store(star, on) {
  try {
    await send("POST", star.dataset.favourite, { favourite: on ? "on" : "off" });
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    show(star, !on);
  }
}

export function keepFavourites(home) {
  let saving = Promise.resolve();
  home.addEventListener("click", ({ target, detail: clicks }) => {
    const star = target.closest("[data-favourite]");
    // By the second half of a double click, another table's star may be under the finger.
    if (!star || clicks > 1) return;
    const on = !isOn(star);
    show(star, on);
    // One at a time, so that the last press is the last one stored.
    saving = saving.then(() => store(star, on));
  });
}
