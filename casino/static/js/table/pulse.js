// Asks the casino every few seconds what has changed for this player: a deposit, a void, a pause, play elsewhere.
import { Refused, send } from "../transport.js";

const EVERY_MS = 5000;

export class Pulse {
  /** The last wallet entry that has been explained. */
  #since;
  #slip;
  #hear;
  #asking = null;

  constructor(since, slip, hear) {
    [this.#since, this.#slip, this.#hear] = [since, slip, hear];
  }

  start(shouldRest) {
    const askIfInSight = () => document.hidden || this.ask();
    setInterval(() => shouldRest() || askIfInSight(), EVERY_MS);
    document.addEventListener("visibilitychange", askIfInSight);
    addEventListener("online", askIfInSight);
    addEventListener("pageshow", ({ persisted }) => persisted && this.ask());
  }

  /** One at a time, so that no change is explained twice and requests do not pile up while the link is down. */
  ask() {
    return (this.#asking ??= this.#ask().finally(() => (this.#asking = null)));
  }

  async #ask() {
    const key = this.#slip.unansweredKey ?? "";
    try {
      const { state } = await send("GET", "pulse/", { since: this.#since, key });
      this.#since = state.sequence;
      await this.#hear({ ...state, arrived: state.arrived && key === this.#slip.unansweredKey });
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
    }
  }
}
