// The squeeze at a shared table. Only the squeezer is sent the face; everyone else is told how the card is bent.
import { sleep } from "../dom.js";
import { Refused, send } from "../transport.js";
import { FULL, markInHand, stage } from "./stage.js";

const REPORT_MS = 120;

export class SharedSqueeze {
  #hands;
  #card = null;

  constructor(hands) {
    this.#hands = hands;
  }

  /** Shows the card that is being squeezed in `round`, if there is one. */
  follow(round, isMine) {
    if (!round?.squeeze) return stage.show((this.#card = null));
    const { place, peel, direction = 0 } = round.squeeze;
    const key = `${round.id} ${place} ${isMine}`;
    markInHand(this.#hands.card(place));
    if (key !== this.#card?.key) {
      stage.show((this.#card = { key, isMine, peel, direction }));
      if (isMine) this.#report(this.#card, { round: round.id, place });
    } else if (!isMine) stage.update(Object.assign(this.#card, { peel, direction }));
  }

  /** The table has seen the card's face, whoever turned it. */
  turned(face) {
    if (this.#card && face) stage.update(Object.assign(this.#card, { face, peel: FULL }));
  }

  /** Tells the table how the card is bent, a few times a second, until it is turned. */
  async #report(card, which) {
    for (let told = {}; this.#card === card && told.peel !== FULL; await sleep(card.peel === FULL ? 0 : REPORT_MS)) {
      const bend = { peel: Math.floor(card.peel), direction: (Math.round(card.direction) + 360) % 360 };
      if (bend.peel === told.peel && bend.direction === told.direction) continue;
      told = bend;
      try {
        const { state } = await send("POST", "squeeze/", { ...which, ...bend });
        if (!card.face) stage.update(Object.assign(card, { face: state.card }), 0);
      } catch (error) {
        if (error instanceof Refused) return; // The dealer has turned it.
        throw error;
      }
    }
  }
}
