// The panel that holds the large card, for its squeezer or for a watcher.
import { byId, sleep } from "../dom.js";
import { gettext } from "../i18n.js";
import { animate, duration } from "../motion.js";
import { BentCard } from "./card.js";
import { followDrags } from "./drag.js";
import { roomToSqueeze, roomToWatch } from "./room.js";

export const FULL = 100;
/** A card that is let go beyond this turns over. */
const TIPPING_POINT = 75;
const PIPS_SHOW = 40;
const KEY_STEPS = { ArrowUp: 20, ArrowRight: 20, ArrowDown: -20, ArrowLeft: -20, End: FULL, Enter: FULL, " ": FULL };
const KEY_DIRECTIONS = { ArrowUp: 0, ArrowRight: 90, ArrowDown: 180, ArrowLeft: 270 };
const CLUES = {
  A23: gettext("No pips along the side"),
  45: gettext("Two pips along the side"),
  678: gettext("Three pips along the side"),
  "9T": gettext("Four pips along the side"),
  JQK: gettext("A picture card's frame"),
};

/**
 * A card on the stage is a plain object with `isMine`, `peel`, `direction` and, once it is known, its `face`.
 * The stage writes the player's moves into it, and calls its `onTurn` and `onSkip` if it has them.
 */
class Stage {
  #panel = byId("squeeze");
  #grip = this.#panel.querySelector(".squeeze-card");
  #canvas = this.#panel.querySelector("canvas");
  #card = new BentCard(this.#canvas);
  #held = null;
  /** The card that is to be on the stage, once the one before has finished turning. */
  #wanted = null;
  #isTurning = false;
  #focusBefore = null;
  #endDrag = followDrags(this.#grip, {
    onPull: (peel, direction) => this.#pull(peel, direction, 0),
    onRelease: ({ wasMeant }) => this.#pull(wasMeant && this.#held?.peel >= TIPPING_POINT ? FULL : 0),
  });

  constructor() {
    this.#grip.addEventListener("keydown", (event) => {
      const step = KEY_STEPS[event.key];
      if (!step) return;
      event.preventDefault();
      const direction = event.shiftKey ? KEY_DIRECTIONS[event.key] : undefined;
      // A held key must not turn card after card.
      if (!(event.repeat && step === FULL)) this.#pull(this.#held?.peel + (direction >= 0 ? 20 : step), direction);
    });
    byId("turn-over").addEventListener("click", () => this.#pull(FULL));
    const skip = () => (this.#wanted ?? this.#held)?.onSkip?.();
    byId("skip-squeeze")?.addEventListener("click", skip);
    document.addEventListener("keydown", ({ key }) => key === "Escape" && !document.querySelector(":modal") && skip());
    for (const type of ["resize", "scroll"]) addEventListener(type, () => this.#held && this.#place());
  }

  /** Puts a card on the stage, or clears it with null. */
  show(card) {
    this.#wanted = card;
    if (this.#isTurning || card === this.#held) return;
    const hadFocus = this.#panel.contains(document.activeElement);
    this.#held = card;
    this.#endDrag();
    this.#panel.hidden = !card;
    this.#panel.classList.toggle("watching", !card?.isMine);
    this.#panel.inert = !card?.isMine;
    if (hadFocus && !card?.isMine) this.#focusBefore?.focus({ preventScroll: true });
    if (!card) return;
    this.#card.lay(!card.isMine);
    this.#place();
    this.update(card);
    animate(this.#canvas, [{ translate: "0 -30%", scale: 0.5, opacity: 0, offset: 0 }], 240);
    if (!card.isMine) return;
    if (!hadFocus) this.#focusBefore = document.activeElement;
    this.#grip.focus({ preventScroll: true });
  }

  /** Draws what has changed in `card`. It turns over once it is fully peeled and its face is known. */
  update(card, ms = 300) {
    if (card !== this.#held || this.#isTurning) return;
    const { face, peel, direction } = card;
    if (face) this.#card.setFace(face);
    const clue = face && peel >= PIPS_SHOW && Object.keys(CLUES).find((ranks) => ranks.includes(face[0]));
    this.#grip.ariaValueNow = Math.floor(peel);
    this.#grip.ariaValueText = clue ? CLUES[clue] : null;
    if (face && peel === FULL) this.#turnOver();
    else this.#card.bend({ peel, direction }, ms);
  }

  async #turnOver() {
    this.#isTurning = true;
    if (this.#wanted === this.#held) this.#wanted = null;
    // The face stays a moment even without animations, so that a second tap cannot land on a button underneath.
    await sleep(this.#card.turnOver() + Math.max(duration(400), 250));
    this.#isTurning = false;
    this.show(this.#wanted);
  }

  #pull(peel, direction = this.#held?.direction, ms = 220) {
    const held = this.#held;
    if (!held?.isMine || held.peel === FULL) return;
    Object.assign(held, { peel: Math.max(0, Math.min(peel, FULL)), direction });
    this.update(held, ms);
    if (held.peel === FULL) held.onTurn?.();
  }

  #place() {
    const { isWide, card, ...box } = this.#held.isMine ? roomToSqueeze() : roomToWatch();
    for (const [name, pixels] of Object.entries({ ...box, "--card": card })) this.#panel.style.setProperty(name, `${pixels}px`);
    this.#panel.classList.toggle("wide", isWide);
    this.#card.fit(card);
  }
}

export const stage = new Stage();

/** Marks the small card that the large one stands for. Turning it up takes the mark off. */
export const markInHand = (node) => node?.matches(".down") && node.classList.add("in-hand");
