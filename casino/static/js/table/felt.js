// The betting spots: their stacks of chips, and paying them.
import { byId, element } from "../dom.js";
import { ngettext } from "../i18n.js";
import { short } from "../money.js";
import { animate, offsetTo } from "../motion.js";
import { writeOnChip } from "./rack.js";
import { setup } from "./setup.js";

const TALLEST_STACK = 8;
export const spots = new Map([...document.querySelectorAll("[data-spot]")].map((spot) => [spot.dataset.spot, spot]));

function pile(amount) {
  const sizes = [];
  for (const [index, size] of [...setup.chips.entries()].reverse()) {
    for (; amount >= size && sizes.length < TALLEST_STACK; amount -= size) sizes.push(index);
  }
  const node = element("span", "pile");
  node.setAttribute("aria-hidden", "true");
  for (const [level, index] of (sizes.length ? sizes : [0]).entries()) {
    const chip = node.appendChild(element("span", "chip"));
    if (sizes.length) writeOnChip(chip, setup.chips[index]);
    chip.dataset.chip = index;
    chip.style.setProperty("--level", level);
  }
  return node;
}

export function showStakes(stakes) {
  for (const [key, spot] of spots) {
    const amount = stakes[key] ?? 0;
    const stack = spot.querySelector(".stack");
    spot.classList.remove("win");
    if (stack.dataset.stake === String(amount)) continue;
    stack.dataset.stake = amount;
    stack.replaceChildren(...(amount ? [pile(amount), element("span", "amount", short(amount))] : []));
  }
}

/** At a shared table: what everyone has on each spot, and which of the player's own stacks await confirming. */
export function showTableStakes(staked, unconfirmed) {
  for (const [key, spot] of spots) {
    const { amount, players } = staked[key] ?? {};
    const bettors = ngettext("{count} bettor", "{count} bettors", players ?? 0);
    const label = spot.querySelector(".staked");
    const who = element("span", spot.closest(".main") && key !== "tie" ? "" : "visually-hidden", ` · ${bettors}`);
    label.replaceChildren(...(amount ? [short(amount), who] : []));
    spot.classList.toggle("unconfirmed", key in unconfirmed);
  }
}

export function dropChip(key) {
  const chip = spots.get(key).querySelector(".pile .chip:last-child");
  if (chip) animate(chip, [{ translate: "0 -1.2rem", scale: 1.3, opacity: 0.4, offset: 0 }], 140);
}

/** The winning hand's spot blinks, whoever bet on it. */
export function showWinner(key) {
  const blink = (offset) => ({ filter: "brightness(1.9)", offset });
  if (spots.has(key)) animate(spots.get(key), [blink(0.2), { filter: "none", offset: 0.45 }, blink(0.7)], 1600);
}

/** The dealer takes the losing stacks and pays the winning ones. */
export async function pay(bets, { animated = true } = {}) {
  showStakes({});
  const moves = bets.filter(({ spot }) => spots.has(spot)).map(({ spot, stake, returned, result }) => {
    const stack = spots.get(spot).querySelector(".stack");
    const chips = pile(returned || stake);
    delete stack.dataset.stake;
    stack.replaceChildren(chips, ...(returned ? [element("span", "amount", short(returned))] : []));
    spots.get(spot).classList.toggle("win", result === "win");
    chips.classList.toggle("lost", !returned);
    if (!animated || result === "push") return null;
    const atDealer = { translate: offsetTo(chips, byId("hands")), opacity: 0 };
    return animate(chips, returned ? [{ ...atDealer, offset: 0 }] : [{ opacity: 1, filter: "none" }, atDealer], 550);
  });
  await Promise.all(moves);
}

export function shutSideBets(shut) {
  for (const [key, spot] of spots) spot.classList.toggle("shut", shut && setup.spots[key].side);
}
