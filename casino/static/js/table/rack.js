// The rack: the table's chips, and one whose amount the player types.
import { byId } from "../dom.js";
import { gettext } from "../i18n.js";
import { onChip, short } from "../money.js";
import { notAnAmount, TypedChip } from "../typed-chip.js";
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
  if (amount === null) return notAnAmount(setup.chips[setup.firstChip]);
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
    const dialog = new TypedChip(fault, (typed) => {
      this.#own = typed;
      this.#choose(OWN);
    });
    const hint = gettext("Bets at this table are from {least} to {most}.", { least: short(least), most: short(most) });
    byId("own-chip").addEventListener("click", () => (this.#own && this.#chosen !== OWN ? this.#choose(OWN) : dialog.ask(this.#own, hint)));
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

  #draw() {
    for (const button of this.#buttons) {
      button.setAttribute("aria-pressed", (button.dataset.chip ?? OWN) === String(this.#chosen));
    }
    if (!this.#own) return;
    writeOnChip(byId("own-chip").firstChild, this.#own);
    byId("own-chip").setAttribute("aria-label", gettext("Custom chip {amount}", { amount: short(this.#own) }));
  }
}
