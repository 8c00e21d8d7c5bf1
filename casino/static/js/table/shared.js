// A shared or dealer table. Events bring what everyone sees; requests bring the player's own bets and balance.
import { byId, readJson, sleep } from "../dom.js";
import { follow, swapIn } from "../feed.js";
import { gettext } from "../i18n.js";
import { OwnBets, stakesOf, stamp } from "../live/own-bets.js";
import { display, sum } from "../money.js";
import { SharedSqueeze } from "../squeeze/shared.js";
import { newKey, Refused } from "../transport.js";
import { Clock } from "./clock.js";
import { cue } from "./cues.js";
import * as felt from "./felt.js";
import { announce, showResult } from "./result.js";
import { Seat } from "./seat.js";
import { setup } from "./setup.js";

const PAID_CHIPS_STAY_MS = 3000;

export class SharedSeat extends Seat {
  #bets = new OwnBets(readJson("own"), (own) => {
    this.#adopt(own);
    this.render();
  });
  #clock = new Clock(() => this.render());
  #squeeze = new SharedSqueeze(this.hands);
  /** Events that wait while cards are being shown. */
  #heard = {};
  #presenting = true;
  #reported = null;
  #ownIsStale = false;

  async start() {
    const { round, last } = this.state;
    this.#adopt(this.own);
    const betWasLost = await this.connect();
    // After a lost bet, hide the previous result, or the player would take it for that bet's.
    if (betWasLost) this.#reported = stamp(this.own.finished);
    const onTable = round?.steps.length ? round : last;
    if (onTable) await this.hands.show(onTable, { animated: false });
    await this.#reportFinished({ animated: false });
    this.#presenting = false;
    this.render();
    this.mentionNewRules();
    const hold = (name) => (text) => (this.#heard[name] = text);
    const state = (text) => this.#catchUp(hold("state")(text));
    const own = (text) => this.pulse.tell(JSON.parse(text), { busy: this.busy || this.revealing });
    follow({ boards: hold("boards"), shoe: hold("shoe"), state, own }, (connected) => this.#connection(connected));
  }

  async refresh() {
    if (this.#presenting) return;
    await this.#bets.ask("GET", "own/");
    await this.#catchUp();
  }

  get own() {
    return this.#bets.told;
  }

  get onTheFelt() {
    return this.state.round ?? this.state.last;
  }

  get accepted() {
    return this.#bets.acceptedOn(this.state.round);
  }

  /** Whether a result is still being shown. The player's own data can hold a result before the felt has shown it. */
  get revealing() {
    const { round } = this.state;
    const ownIsAhead = this.own.finished?.id >= round?.id;
    return this.#presenting || round?.status === "closed" || ownIsAhead;
  }

  /** The minimum time between rounds does not apply to more chips on the same round. */
  get wait() {
    return this.#bets.hasBetOn(this.state.round) ? 0 : super.wait;
  }

  get #bettingIsOpen() {
    return this.state.round?.status === "open" && !this.#clock.isUp;
  }

  get canBet() {
    return super.canBet && this.#bettingIsOpen && "balance" in this.own;
  }

  /** Once betting closes, unconfirmed chips are hidden until the next round, since they are not in this one. */
  get stakes() {
    return this.#bettingIsOpen ? super.stakes : this.accepted;
  }

  allowed() {
    const allowed = super.allowed();
    const canTakeBack = !this.busy && this.#bettingIsOpen && Object.keys(this.accepted).length > 0;
    return {
      ...allowed,
      undo: allowed.undo || canTakeBack,
      clearBet: allowed.clearBet || canTakeBack,
      clearTable: allowed.clearTable && !this.state.round?.steps.length,
    };
  }

  render() {
    const { round } = this.state;
    const counting = round?.status === "open" || round?.squeeze;
    this.#clock.count(counting ? round.dueAt : null, round?.seconds ?? 1);
    super.render();
    if (!this.hands.isEmpty) this.hands.nameRoundUnless(this.onTheFelt?.id);
    const squeezing = this.#bets.squeezesIn(round);
    this.#clock.say(this.#phase(squeezing));
    byId("phase").classList.toggle("stale", this.offline);
    byId("felt").classList.toggle("no-bets", this.offline || !this.#bettingIsOpen);
    felt.showTableStakes(round?.staked ?? {}, this.#bettingIsOpen ? this.slip.stakes : {});
    this.#squeeze.follow(round, squeezing);
  }

  #phase(squeezing) {
    const { round, closed } = this.state;
    if (this.offline) return gettext("Not live: reconnecting");
    if (!round) return closed ? gettext("No round in play") : gettext("Waiting for the dealer");
    if (round.squeeze) {
      const isPlayers = round.squeeze.side === "player";
      if (squeezing) return isPlayers ? gettext("Your squeeze: Player's card") : gettext("Your squeeze: Banker's card");
      return isPlayers ? gettext("Player's card is being squeezed") : gettext("Banker's card is being squeezed");
    }
    if (this.barred) return gettext("You cannot bet now");
    if (!this.#bettingIsOpen) return this.slip.total ? gettext("No more bets. Unconfirmed chips wait.") : gettext("No more bets");
    if (this.slip.total) return gettext("Confirm to place your bet");
    return Object.keys(this.accepted).length ? gettext("Bet accepted") : gettext("Place your bets");
  }

  async deal() {
    const form = this.handOver({ round: this.state.round.id });
    if (await this.#change("bets/", form, () => this.slip.taken())) {
      announce(gettext("Bet accepted: {amount} in all.", { amount: display(sum(Object.values(this.accepted))) }));
    } else this.slip.refused();
  }

  undo() {
    return this.slip.canUndo && this.canBet ? super.undo() : this.#takeBack("latest");
  }

  clearBet() {
    if (this.slip.total) return super.clearBet();
    const stakes = this.accepted;
    // The stakes are added to the slip and cleared, so that Undo can put them back to be confirmed again.
    return this.#takeBack("all", () => {
      this.slip.add(stakes);
      this.slip.clear();
    });
  }

  async #takeBack(which, onAccepted) {
    const form = { key: newKey(), round: this.state.round.id, which };
    if (await this.#change("take-back/", form, onAccepted)) this.chipsTakenOff();
  }

  /** Sends a change to the player's bets, and returns whether the server accepted it. */
  async #change(url, form, onAccepted = () => {}) {
    this.busy = true;
    this.sweepChips();
    this.render();
    try {
      await this.#bets.ask("POST", url, form, onAccepted);
      this.tellOtherTabs();
      return true;
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      await this.#bets.ask("GET", "own/");
      this.declined(error);
      return false;
    } finally {
      this.busy = false;
      this.render();
    }
  }

  #adopt(own) {
    this.#clock.agreeWith(own.now);
    this.awareness.follow(own.awareness);
    this.state = { ...this.state, balance: own.balance };
  }

  #connection(connected) {
    // Each new connection starts with the whole table. The player's own part is then fetched to match.
    if (connected) this.#ownIsStale = true;
    // The stream is refused to a player whom the table no longer admits, and the reloaded page says so.
    else if (this.own.shutOut && !this.own.inPlay) location.reload();
    // Asking is also how a page learns that its login has expired.
    else this.pulse.ask();
  }

  async #catchUp() {
    if (this.#presenting) return;
    this.#presenting = true;
    try {
      do {
        const { state, ...parts } = this.#heard;
        if (state) {
          this.#heard = {};
          await this.#present(JSON.parse(state), parts);
        }
        // The page may hear of a bet from another device only after its round's last event.
        await this.#reportFinished({ animated: true });
      } while (this.#heard.state);
    } finally {
      this.#presenting = false;
    }
    this.render(); // A new name, chips or video wait until nothing is being presented.
  }

  async #present(next, parts) {
    const before = this.state;
    const finished = next.last && stamp(next.last) !== stamp(before.last);
    const moved = stamp(next.round) !== stamp(before.round);
    this.#squeezeIsOver(next);
    if (finished) {
      await this.hands.show(next.last);
      cue(next.last.status === "void" ? "void" : "verdict", next.last);
      if (next.last.status !== "void") felt.showWinner(next.last.winner);
      announce(next.last.verdict || gettext("Round void"));
    }
    for (const [name, html] of Object.entries(parts)) swapIn(name, html);
    const concernsPlayer = moved && this.#bets.mayBeInPlay;
    if (this.#ownIsStale || concernsPlayer || next.voids !== before.voids) {
      this.#ownIsStale = false;
      await this.#bets.ask("GET", "own/");
    }
    if (moved) this.#call(before, next);
    if (next.round?.steps.length || next.round?.status === "closed") {
      this.state = { ...next, round: { ...next.round, squeeze: null }, balance: this.state.balance };
      if (moved) this.render();
      await this.hands.show(next.round);
    }
    this.state = { ...next, balance: this.state.balance };
    await this.#reportFinished({ animated: true });
    this.render();
    if (next.voids !== before.voids) this.pulse.ask();
    if (next.rulesVersion !== setup.rulesVersion) this.reloadForNewRules();
  }

  #squeezeIsOver({ round, last }) {
    const held = this.state.round?.squeeze;
    if (!held || (round?.id === this.state.round.id && round.squeeze?.place === held.place)) return;
    const squeezed = [round, last].find((each) => each?.id === this.state.round.id);
    this.#squeeze.turned(squeezed?.steps[held.place]?.card);
    this.state = { ...this.state, round: { ...this.state.round, squeeze: null } };
    this.render();
  }

  #call(before, { round, shoe, newShoe, lastOfShoe }) {
    if (round?.status === "closed") {
      this.sweepChips();
      cue("closed");
    } else if (round) {
      if (shoe !== before.shoe && (newShoe || setup.mode === "dealer")) cue("newShoe");
      cue(lastOfShoe ? "lastRound" : "betting");
    }
  }

  /** Show the player's latest finished round, once. */
  async #reportFinished({ animated }) {
    const { finished, inPlay, balance } = this.own;
    // The player's own data can arrive before the events. Wait until the cards have been shown.
    if (!finished || stamp(finished) === this.#reported || finished.id >= this.state.round?.id) return;
    this.#reported = stamp(finished);
    const isLatest = finished.id === this.state.last?.id && this.state.round?.status !== "closed";
    this.previous = stakesOf(finished.bets.filter(({ spot }) => spot in setup.spots));
    if (inPlay || finished.status === "void") return;
    if (isLatest) await this.payOut(finished, { animated });
    showResult(finished, balance, { fleeting: true, earlier: !(isLatest && animated) });
    sleep(PAID_CHIPS_STAY_MS).then(() => {
      this.showingPaid = false;
      this.render();
    });
  }
}
