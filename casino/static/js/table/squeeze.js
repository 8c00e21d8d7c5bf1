// Peeling a card. Its squeezer gets a large copy with the face; everyone else sees only the edge lift.
import { cardFace, faceDownCard } from "../cards.js";
import { byId, element, sleep } from "../dom.js";
import { Refused, send } from "../transport.js";

const FULL = 100;
const KEY_STEPS = { ArrowUp: 20, ArrowRight: 20, ArrowDown: -20, ArrowLeft: -20, End: FULL, Enter: FULL, " ": FULL };

export function showPeel(card, percent) {
  if (!card?.classList.contains("down")) return;
  card.classList.add("peeling");
  card.style.setProperty("--peel", percent / FULL);
  if (!card.firstChild) card.append(element("div", "flap"));
}

export class Squeeze {
  #panel = byId("squeeze");
  #grip = this.#panel.querySelector(".squeeze-card");
  /** The card in hand: its round and place, and how far it is peeled. */
  #held = null;
  #focusBefore = null;

  constructor() {
    let pulledFrom = null;
    const reach = () => this.#grip.clientHeight / FULL;
    this.#grip.addEventListener("pointerdown", ({ pointerId, clientY }) => {
      this.#grip.setPointerCapture(pointerId);
      pulledFrom = clientY + (this.#held?.peel ?? 0) * reach();
    });
    this.#grip.addEventListener("pointermove", ({ clientY }) => {
      if (pulledFrom !== null) this.#peelTo((pulledFrom - clientY) / reach());
      if (this.#held?.peel === FULL) pulledFrom = null;
    });
    this.#grip.addEventListener("lostpointercapture", () => (pulledFrom = null));
    this.#grip.addEventListener("keydown", (event) => {
      if (!(event.key in KEY_STEPS)) return;
      event.preventDefault();
      this.#peelTo((this.#held?.peel ?? 0) + KEY_STEPS[event.key]);
    });
    this.#panel.querySelector("button").addEventListener("click", () => this.#peelTo(FULL));
  }

  /** `turn` is the card that is this player's to squeeze, or null. */
  offer(turn) {
    if (turn?.round === this.#held?.round && turn?.place === this.#held?.place) return;
    const wasHidden = this.#panel.hidden;
    this.#held = turn && { ...turn };
    this.#panel.hidden = !turn;
    if (!turn) return this.#focusBefore?.focus({ preventScroll: true });
    this.#grip.replaceChildren(faceDownCard());
    this.#peelTo(turn.peel);
    if (wasHidden) this.#focusBefore = document.activeElement;
    this.#grip.focus({ preventScroll: true });
    this.#report(this.#held);
  }

  #peelTo(percent) {
    if (!this.#held || this.#held.peel === FULL) return;
    this.#held.peel = Math.round(Math.max(0, Math.min(percent, FULL)));
    this.#grip.setAttribute("aria-valuenow", this.#held.peel);
    showPeel(this.#grip.firstChild, this.#held.peel);
  }

  /** Tells the table how far the card is peeled, a few times a second, until the card is turned. */
  async #report(held) {
    const flap = this.#grip.querySelector(".flap");
    for (let told = null; this.#held === held && told !== FULL; await sleep(held.peel === FULL ? 0 : 120)) {
      if (told === held.peel) continue;
      told = held.peel;
      try {
        const { state } = await send("POST", "squeeze/", { round: held.round, place: held.place, peel: told });
        if (!flap.firstChild) flap.innerHTML = cardFace(state.card);
      } catch (error) {
        if (error instanceof Refused) return; // The dealer has turned it.
        throw error;
      }
    }
  }
}
