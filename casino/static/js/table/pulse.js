// Asks the casino what has changed for this player: a deposit, a void, a pause, play elsewhere.
// It asks every few seconds, unless the page has a stream that says when there is something to ask about.
import { Refused, send } from "../transport.js";

const EVERY_MS = 5000;

export class Pulse {
  /** The last wallet entry that has been explained. */
  #since;
  #slip;
  #hear;
  #own;
  #url;
  #asking = null;
  /** The stream's latest `own` event. */
  #told = null;

  /** `own` gives the `sequence` and `stamp` of what the page shows. */
  constructor(own, slip, hear, url = "pulse/") {
    [this.#since, this.#own, this.#slip, this.#hear, this.#url] = [own().sequence, own, slip, hear, url];
  }

  start(shouldRest) {
    const askIfInSight = () => document.hidden || this.ask();
    setInterval(() => shouldRest() || (this.#isDue && askIfInSight()), EVERY_MS);
    document.addEventListener("visibilitychange", askIfInSight);
    addEventListener("online", askIfInSight);
    addEventListener("pageshow", ({ persisted }) => persisted && this.ask());
  }

  /** A page that is `busy` may be about to learn of the change anyway, so it leaves the matter to the next beat. */
  tell(told, { busy }) {
    this.#told = told;
    if (!busy && this.#isDue) this.ask();
  }

  get #isDue() {
    if (!this.#told || this.#slip.unansweredKey) return true;
    const [told, own] = [this.#told, this.#own()];
    return told.news > this.#since || (told.sequence >= own.sequence && told.stamp !== own.stamp);
  }

  /** One at a time, so that no change is explained twice and requests do not pile up while the link is down. */
  ask() {
    return (this.#asking ??= this.#ask().finally(() => (this.#asking = null)));
  }

  async #ask() {
    const key = this.#slip.unansweredKey ?? "";
    try {
      const { state } = await send("GET", this.#url, { since: this.#since, key });
      this.#since = state.sequence;
      await this.#hear({ ...state, arrived: state.arrived && key === this.#slip.unansweredKey });
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
    }
  }
}
