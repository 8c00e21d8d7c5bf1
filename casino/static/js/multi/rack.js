// One rack for all the tables: every chip that any of them offers, and one whose amount the player types.
import { byId, element } from "../dom.js";
import { gettext } from "../i18n.js";
import { onChip, short } from "../money.js";
import { noteLength } from "../table/meters.js";
import { setup } from "../table/setup.js";
import { keep, recall } from "../table/storage.js";
import { notAnAmount, TypedChip } from "../typed-chip.js";

const COLOURS = 6;
const STORED = `multi-chips:${setup.user}`;

function write(label, amount) {
  label.textContent = onChip(amount);
  noteLength(label.closest(".chip"), label.textContent);
}

export class Rack {
  /** The chosen chip's amount. */
  amount;
  #typed;
  #node = byId("rack");
  #ownChip = byId("own-chip");
  #sizes = [];
  /** The smallest and largest bet at any of the tables. */
  #range;

  constructor() {
    ({ amount: this.amount, typed: this.#typed } = recall(STORED) ?? {});
    const dialog = new TypedChip((amount) => this.#fault(amount), (amount) => this.#choose((this.#typed = amount)));
    this.#ownChip.addEventListener("click", () => {
      if (this.#typed && this.#typed !== this.amount) this.#choose(this.#typed);
      else dialog.ask(this.#typed, this.#hint);
    });
  }

  /** Takes the terms of each table. The first choice is the smallest chip that any of them accepts. */
  offer(terms) {
    const limits = terms.flatMap(({ spots }) => Object.values(spots));
    this.#range = [Math.min(...limits.map(({ minimum }) => minimum)), Math.max(...limits.map(({ maximum }) => maximum))];
    const sizes = [...new Set(terms.flatMap(({ chips }) => chips))].sort((a, b) => a - b);
    if (sizes.join() === this.#sizes.join()) return;
    this.#sizes = sizes;
    this.#node.replaceChildren(...sizes.map((size, place) => this.#chip(size, place)));
    const isOffered = this.amount && [...sizes, this.#typed].includes(this.amount);
    this.#choose(isOffered ? this.amount : Math.min(...terms.map(({ firstChip }) => firstChip)));
    // Not scrollIntoView(), which would also scroll the page, since the rack lies in its scroll padding.
    const chosen = this.#node.children[sizes.indexOf(this.amount)];
    if (chosen) this.#node.scrollLeft = chosen.offsetLeft - (this.#node.clientWidth - chosen.offsetWidth) / 2;
  }

  get #hint() {
    const [least, most] = this.#range.map((amount) => short(amount));
    return gettext("Bets at these tables are from {least} to {most}.", { least, most });
  }

  #fault(amount) {
    if (amount === null) return notAnAmount(this.#sizes[0]);
    const [least, most] = this.#range;
    return amount < least || amount > most ? gettext("None of these tables takes that amount.") : "";
  }

  #chip(size, place) {
    const chip = element("button", "chip");
    write(chip, size);
    chip.dataset.chip = place % COLOURS;
    chip.setAttribute("aria-label", gettext("Chip size {amount}", { amount: short(size) }));
    chip.addEventListener("click", () => this.#choose(size));
    return chip;
  }

  #choose(amount) {
    this.amount = amount;
    keep(STORED, { amount, typed: this.#typed });
    const isTyped = !this.#sizes.includes(amount);
    this.#sizes.forEach((size, place) => this.#node.children[place].setAttribute("aria-pressed", size === amount));
    this.#ownChip.setAttribute("aria-pressed", isTyped);
    if (!this.#typed) return;
    write(this.#ownChip.firstChild, this.#typed);
    this.#ownChip.setAttribute("aria-label", gettext("Custom chip {amount}", { amount: short(this.#typed) }));
  }
}
