// The rack: the table's chips, and one whose amount the player types.
import { byId } from "../dom.js";
import { gettext } from "../i18n.js";
import { onChip, parse, plain, short } from "../money.js";
import { noteLength } from "./meters.js";
import { choose, preferences } from "./preferences.js";
import { setup } from "./setup.js";
import { keep, ON_DEVICE, recall } from "./storage.js";

const OWN = "own";
const LAST_CHOSEN = "last-chip";
const STORED = `own-chip:${setup.seat}`;
const limits = Object.values(setup.spots);
const [least, most] = [Math.min(...limits.map(({ minimum }) => minimum)), Math.max(...limits.map(({ maximum }) => maximum))];

const suitsMainBets = (amount) =>
  [setup.spots.player, setup.spots.banker].every((spot) => !spot || (spot.minimum <= amount && amount <= spot.maximum));

/** Why a typed amount cannot be a chip here, or "". */
function fault(amount) {
  if (amount === null) return gettext("Type an amount in figures, such as {example}.", { example: plain(setup.chips[setup.firstChip]) });
  if (amount < least) return gettext("The smallest bet at this table is {limit}.", { limit: short(least) });
  if (amount > most) return gettext("The largest bet at this table is {limit}.", { limit: short(most) });
  return "";
}

/** The account keeps a place in the rack, which may hold far more at another table. So go by the amount, where it is known. */
function lastChosen() {
  const { chip, amount } = recall(LAST_CHOSEN, ON_DEVICE) ?? {};
  return chip === preferences.chip ? setup.chips.findLastIndex((size) => size <= amount) : Number(preferences.chip);
}

export function writeOnChip(node, amount) {
  node.textContent = onChip(amount);
  noteLength(node.closest(".chip"), node.textContent);
}

export class Rack {
  #buttons = document.querySelectorAll(".rack .chip");
  #dialog = byId("own-chip-dialog");
  #field = byId("own-chip-amount");
  #onChosen;
  /** The typed amount, or null. */
  #own;
  /** An index of the table's chips, or OWN. */
  #chosen;

  constructor(balance, onChosen) {
    this.#onChosen = onChosen;
    // What is stored may come from another table, or from before the limits changed.
    const { amount = null, chosen } = recall(STORED, ON_DEVICE) ?? {};
    this.#own = fault(amount) ? null : amount;
    const playable = (chip) => suitsMainBets(this.#amountOf(chip)) && this.#amountOf(chip) <= balance;
    this.#chosen = [...(chosen ? [OWN] : []), lastChosen()].find(playable) ?? setup.firstChip;

    for (const button of document.querySelectorAll(".rack [data-chip]")) {
      writeOnChip(button, setup.chips[button.dataset.chip]);
      button.addEventListener("click", () => {
        choose("chip", button.dataset.chip);
        keep(LAST_CHOSEN, { chip: button.dataset.chip, amount: setup.chips[button.dataset.chip] }, ON_DEVICE);
        this.#choose(Number(button.dataset.chip));
      });
    }
    byId("own-chip").addEventListener("click", () => (this.#own && this.#chosen !== OWN ? this.#choose(OWN) : this.#ask()));
    this.#dialog.addEventListener("submit", (event) => this.#take(event));
    this.#field.addEventListener("input", () => this.#complain(""));
    byId("own-chip-range").textContent = gettext("Bets at this table are from {least} to {most}.", { least: short(least), most: short(most) });
    this.#draw();
  }

  /** What the next press on a spot adds. */
  get amount() {
    return this.#amountOf(this.#chosen);
  }

  #amountOf(chip) {
    return chip === OWN ? this.#own : setup.chips[chip];
  }

  #choose(chip) {
    this.#chosen = chip;
    if (this.#own) keep(STORED, { amount: this.#own, chosen: chip === OWN }, ON_DEVICE);
    this.#draw();
    this.#onChosen();
  }

  #ask() {
    this.#field.value = this.#own ? plain(this.#own).replace(/\.0+$/, "") : "";
    this.#complain("");
    this.#dialog.showModal();
    this.#field.select();
  }

  #take(event) {
    event.preventDefault();
    const amount = parse(this.#field.value);
    this.#complain(fault(amount));
    if (fault(amount)) return this.#field.focus();
    this.#own = amount;
    this.#dialog.close();
    this.#choose(OWN);
  }

  #complain(text) {
    byId("own-chip-error").textContent = text;
    this.#field.setAttribute("aria-invalid", Boolean(text));
  }

  #draw() {
    for (const button of this.#buttons) {
      button.setAttribute("aria-pressed", (button.dataset.chip ?? OWN) === String(this.#chosen));
    }
    if (!this.#own) return;
    writeOnChip(byId("own-chip").firstChild, this.#own);
    byId("own-chip").setAttribute("aria-label", gettext("Custom chip {amount}", { amount: short(this.#own) }));
  }
}
