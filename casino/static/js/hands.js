// Shows a round's cards as the server tells them. It knows no rule of the game.
import { faceDownCard, turnUp } from "./cards.js";
import { gettext } from "./i18n.js";
import { animate, offsetTo, pause } from "./motion.js";

export class Hands {
  #cards = [];
  #roundId = null;

  /** `listener` hears of each card dealt and turned, and of each total worth calling. */
  constructor(root, shoe = null, listener = () => {}) {
    this.root = root;
    this.shoe = shoe;
    this.listener = listener;
  }

  get isEmpty() {
    return !this.#cards.length;
  }

  /** The element of the card at this place in the dealing order. */
  card(index) {
    return this.#cards[index];
  }

  clear() {
    this.#cards.splice(0).forEach((card) => card.remove());
    for (const hand of this.root.querySelectorAll(".hand")) {
      hand.classList.remove("won", "lost");
      hand.querySelector(".total").textContent = "";
    }
    this.say("", "");
    this.nameRoundUnless(this.#roundId);
  }

  /** Cards left on the felt during the next round are labelled with their own round's number, to avoid confusion. */
  nameRoundUnless(currentId) {
    const label = currentId === this.#roundId ? "" : `${gettext("Round {round}:", { round: this.#roundId })} `;
    this.root.querySelector(".verdict").dataset.round = label;
  }

  /** A note that `isRule` explains a draw, and the player's `rules-line` option can hide it. */
  say(verdict, note, { isRule = false } = {}) {
    if (verdict !== null) this.root.querySelector(".verdict").textContent = verdict;
    if (note === null) return;
    this.root.querySelector(".note").textContent = note;
    this.root.querySelector(".note").classList.toggle("rule", isRule);
  }

  /** Bring the cards up to date with `round`, dealing and turning only what is new. */
  async show(round, { animated = true } = {}) {
    const differs = (card, index) =>
      !round.steps[index] || (card.dataset.card && card.dataset.card !== round.steps[index].card);
    if (round.id !== this.#roundId) this.clear();
    else if (this.#cards.some(differs)) {
      this.clear();
      animated = false;
    }
    this.#roundId = round.id;
    for (const [index, step] of round.steps.entries()) {
      if (!this.#cards[index]) await this.#deal(step, animated);
      if (step.card && !this.#cards[index].dataset.card) await this.#turn(index, step, animated);
    }
    if (round.status === "void") this.say(gettext("Round void"), gettext("Stakes are returned and pay-outs taken back."));
    if (round.winner) this.#crown(round);
  }

  #hand(side) {
    return this.root.querySelector(`[data-side="${side}"]`);
  }

  async #deal(step, animated) {
    const card = faceDownCard();
    this.#cards.push(card);
    this.#hand(step.side).querySelector(".cards").append(card);
    if (!animated) return;
    this.listener("dealt");
    const from = this.shoe ? offsetTo(card, this.shoe) : "0 -3rem";
    await animate(card, [{ translate: from, scale: 0.45, rotate: "-25deg", offset: 0 }], 270);
  }

  async #turn(index, step, animated) {
    const card = this.#cards[index];
    const edgeOn = { transform: "perspective(30rem) rotateY(90deg) scale(1.12)" };
    if (animated) await animate(card, [edgeOn], 100, "ease-in");
    turnUp(card, step.card);
    this.#hand(step.side).querySelector(".total").textContent = step.total;
    if (step.note) this.say(null, step.note, { isRule: true });
    if (!animated) return;
    this.listener("turned", { ...step, index });
    await animate(card, [{ ...edgeOn, offset: 0 }], 130);
    await pause(index < 2 ? 0 : 750);
  }

  #crown({ winner, verdict }) {
    for (const side of ["player", "banker"]) {
      this.#hand(side).classList.add([side, "tie"].includes(winner) ? "won" : "lost");
    }
    this.say(verdict, null);
  }
}
