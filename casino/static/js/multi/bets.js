// The player's chips at one table, from the slip to the casino and back. It uses the routes of the table's own page.
import { gettext } from "../i18n.js";
import { OwnBets } from "../live/own-bets.js";
import { display, plain } from "../money.js";
import { Pulse } from "../table/pulse.js";
import { Slip } from "../table/slip.js";
import { newKey, Refused } from "../transport.js";

export class Bets extends OwnBets {
  slip;
  /** Whether a change is on its way. No other is taken meanwhile, so a second press does nothing. */
  isBusy = false;
  #seat;
  #address;
  #terms;
  #slipsVersion;

  constructor({ seat, own }, terms, address, onTold) {
    super(own, onTold, address);
    [this.#seat, this.#address] = [seat, address];
    this.offer(terms);
  }

  /** A new slip drops the chips on bets that are no longer offered. One that is on its way is answered first. */
  offer(terms = this.#terms) {
    this.#terms = terms;
    const version = JSON.stringify([terms.rulesVersion, terms.maximums]);
    if (this.isBusy || version === this.#slipsVersion) return;
    this.#slipsVersion = version;
    this.slip = new Slip({ seat: this.#seat, spots: terms.spots });
  }

  /** Returns the refusal, if there was one. So does `takeBack`. */
  confirm({ commitment, round }) {
    const stakes = Object.entries(this.slip.stakes).map(([spot, amount]) => [`bet-${spot}`, plain(amount)]);
    const terms = { rules_version: this.#terms.rulesVersion, commitment, round: round.id };
    const form = this.slip.send({ ...Object.fromEntries(stakes), ...terms });
    return this.#change("bets/", form, { accepted: () => this.slip.taken(), refused: () => this.slip.refused() });
  }

  takeBack(round) {
    return this.#change("take-back/", { key: newKey(), round: round.id, which: "all" });
  }

  async refresh() {
    try {
      await this.ask("GET", "own/");
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
    }
  }

  /** Finds out what became of a bet that was on its way before a reload. Returns what to tell the player, or "". */
  async recover() {
    if (!this.slip.unansweredKey || this.isBusy) return "";
    return this.slip.wasInterrupted ? this.#whileBusy(() => this.#askAfterInterrupted()) : this.#askAfterGivenUp();
  }

  async #askAfterInterrupted() {
    const arrived = await this.#hasArrived();
    if (arrived) {
      this.slip.taken();
      await this.refresh();
    } else if (arrived === false) {
      this.slip.bringBack();
      return gettext("Your bet of {amount} was not placed, and nothing was taken. Its chips are back.", { amount: display(this.slip.total) });
    }
    return "";
  }

  /** Its chips are back, but it may only be late. The player plays on meanwhile, so no press is lost to the question. */
  async #askAfterGivenUp() {
    const key = this.slip.unansweredKey;
    const arrived = await this.#hasArrived();
    // A bet that has been sent since gets its own answer.
    if (!arrived || this.isBusy || key !== this.slip.unansweredKey) return "";
    this.slip.taken();
    await this.refresh();
    return gettext("Your earlier bet reached the casino after all, and was placed.");
  }

  /** Undefined if the casino refuses to say. */
  async #hasArrived() {
    let arrived;
    await new Pulse(() => this.told, this.slip, (pulse) => (arrived = Boolean(pulse.arrived)), `${this.#address}pulse/`).ask();
    return arrived;
  }

  #change(route, form, { accepted, refused } = {}) {
    return this.#whileBusy(async () => {
      try {
        await this.ask("POST", route, form, accepted);
        return null;
      } catch (error) {
        if (!(error instanceof Refused)) throw error;
        refused?.();
        await this.refresh();
        return error;
      }
    });
  }

  async #whileBusy(work) {
    this.isBusy = true;
    try {
      return await work();
    } finally {
      this.isBusy = false;
      this.offer();
    }
  }
}
