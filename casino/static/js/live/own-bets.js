// The player's own part of a shared or dealer table, which no event carries: their bets and their balance.
import { send } from "../transport.js";

/** Equal for as long as a round stays in one phase. */
export const stamp = (round) => round && `${round.id} ${round.status} ${round.corrections ?? 0}`;
export const stakesOf = (bets) => Object.fromEntries(bets.map(({ spot, stake }) => [spot, stake]));

export class OwnBets {
  /** The casino's last answer. */
  told;
  #onTold;
  #address;
  /** Requests go one at a time, so that an older answer never replaces a newer. */
  #requests = Promise.resolve();
  #unanswered = 0;
  #lastRoundBetOn = null;

  /** `address` is the table's, if that is not the page's own. */
  constructor(told, onTold, address = "") {
    [this.#onTold, this.#address] = [onTold, address];
    this.#adopt(told);
  }

  /** The stakes that the casino holds for this round. */
  acceptedOn(round) {
    return this.#isIn(round) ? stakesOf(this.told.inPlay.bets) : {};
  }

  /** An answer that is on its way may tell of a bet, as it stood before the round moved on. */
  get mayBeInPlay() {
    return Boolean(this.told.inPlay) || this.#unanswered > 0;
  }

  /** Whether the card that this round waits for is the player's to turn. */
  squeezesIn(round) {
    return Boolean(round?.squeeze) && this.#isIn(round) && this.told.inPlay.squeezes.includes(round.squeeze.side);
  }

  /** Still true once the bet has been taken back, since the minimum time per round counts it. */
  hasBetOn(round) {
    return this.#lastRoundBetOn === round?.id;
  }

  /** Throws Refused. */
  ask(method, route, form, onAnswer = () => {}) {
    this.#unanswered++;
    const asked = this.#requests.then(async () => {
      const { state } = await send(method, this.#address + route, form);
      onAnswer();
      this.#adopt(state);
      this.#onTold(state);
    });
    this.#requests = asked.catch(() => {}).then(() => this.#unanswered--);
    return asked;
  }

  #isIn(round) {
    return Boolean(round) && this.told.inPlay?.id === round.id;
  }

  #adopt(told) {
    this.told = told;
    this.#lastRoundBetOn = told.inPlay?.id ?? this.#lastRoundBetOn;
  }
}
