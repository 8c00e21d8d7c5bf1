// One rack for all the tables: every chip that any of them offers.
import { byId, element } from "../dom.js";
import { gettext } from "../i18n.js";
import { onChip, short } from "../money.js";
import { setup } from "../table/setup.js";
import { keep, recall } from "../table/storage.js";

const COLOURS = 6;
const CHOSEN = `multi-chip:${setup.user}`;

export class Rack {
  /** The chosen chip's amount. */
  amount = recall(CHOSEN);
  #node = byId("rack");
  #sizes = [];

  /** Takes the terms of each table. The first choice is the smallest chip that any of them accepts. */
  offer(terms) {
    const sizes = [...new Set(terms.flatMap(({ chips }) => chips))].sort((a, b) => a - b);
    if (sizes.join() === this.#sizes.join()) return;
    this.#sizes = sizes;
    this.#node.replaceChildren(...sizes.map((size, place) => this.#chip(size, place)));
    this.#choose(sizes.includes(this.amount) ? this.amount : Math.min(...terms.map(({ firstChip }) => firstChip)));
    this.#node.children[sizes.indexOf(this.amount)].scrollIntoView({ block: "nearest", inline: "center" });
  }

  #chip(size, place) {
    const chip = element("button", "chip", onChip(size));
    chip.dataset.chip = place % COLOURS;
    chip.setAttribute("aria-label", gettext("Chip size {amount}", { amount: short(size) }));
    chip.addEventListener("click", () => this.#choose(size));
    return chip;
  }

  #choose(amount) {
    keep(CHOSEN, (this.amount = amount));
    this.#sizes.forEach((size, place) => this.#node.children[place].setAttribute("aria-pressed", size === amount));
  }
}
