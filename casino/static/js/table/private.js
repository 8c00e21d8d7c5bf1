// A private table: Deal sends the chips, and the answer holds the whole round.
import { gettext } from "../i18n.js";
import { squeezeThrough } from "../squeeze/private.js";
import { Refused, send } from "../transport.js";
import { cue } from "./cues.js";
import { showWinner } from "./felt.js";
import { preferences } from "./preferences.js";
import { Seat } from "./seat.js";
import { setup } from "./setup.js";

const SEED_LAPSED = gettext("New shoe. Your client seed ended with the last one. Press the shoe to set another.");

export class PrivateSeat extends Seat {
  /** Counts deals, so that the answer to a refresh sent before a deal can be ignored. */
  #deals = 0;

  get revealing() {
    return this.busy;
  }

  get own() {
    return this.state;
  }

  /** A private round has no number until it is dealt. */
  get onTheFelt() {
    return this.busy || this.hands.isEmpty ? null : this.state.round;
  }

  get shoeNotice() {
    if (this.busy) return "";
    return this.state.seedLapsed ? SEED_LAPSED : super.shoeNotice;
  }

  async start() {
    this.awareness.follow(this.state.awareness);
    const betWasLost = await this.connect();
    // After a lost bet, hide the previous round, or the player would take it for that bet's result.
    if (betWasLost) this.render();
    else await this.#showLastRound();
    this.mentionNewRules();
    cue("betting");
  }

  async #showLastRound() {
    const { round } = this.state;
    this.sweepChips();
    if (round) {
      await this.hands.show(round, { animated: false });
      await this.payOut(round, { animated: false });
      this.reportResult(round, { animated: false });
    }
    this.render();
  }

  async refresh() {
    if (this.busy) return;
    const deals = this.#deals;
    try {
      const update = await send("GET", "state/");
      if (deals === this.#deals) await this.adopt(update);
    } catch (error) {
      if (error.code !== "table_reserved") throw error;
      location.reload(); // The page then says why.
    }
  }

  async adopt(update) {
    const [before, after] = [this.state.round, update.state.round];
    if (update.state.rulesVersion !== setup.rulesVersion) return this.reloadForNewRules();
    this.state = update.state;
    this.awareness.follow(update.state.awareness);
    update.swap();
    if (before?.id === after?.id && before?.status === after?.status) this.render();
    else await this.#showLastRound();
  }

  async deal() {
    this.#deals++;
    this.busy = true;
    this.sweepChips();
    this.hands.clear();
    this.render();
    try {
      await this.#present(await send("POST", "play/", this.handOver()));
    } catch (error) {
      this.busy = false;
      if (!(error instanceof Refused)) throw error;
      this.slip.refused();
      await this.refresh();
      this.declined(error);
    }
  }

  async #present(update) {
    const { round, lastOfShoe, newShoe } = update.state;
    this.awareness.follow(update.state.awareness);
    this.state = { ...this.state, balance: this.state.balance - this.slip.total };
    this.render();
    if (preferences["private-squeeze"] === "on") await squeezeThrough(this.hands, round);
    await this.hands.show(round);
    cue("verdict", round);
    showWinner(round.winner);
    this.slip.taken();
    update.swap();
    await this.payOut(round, { animated: true });
    this.state = update.state;
    this.busy = false;
    this.render();
    this.reportResult(round, { animated: true });
    this.tellOtherTabs();
    if (newShoe) cue("newShoe");
    cue(lastOfShoe ? "lastRound" : "betting");
  }
}
