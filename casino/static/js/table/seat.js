// The player's side of any table: placing chips, taking them back and being paid.
import { trouble } from "../connection.js";
import { byId, readJson } from "../dom.js";
import { Hands } from "../hands.js";
import { gettext } from "../i18n.js";
import { stakesOf } from "../live/own-bets.js";
import { display, plain, sum } from "../money.js";
import { Awareness } from "./awareness.js";
import { onButton, showButtons } from "./buttons.js";
import { cue } from "./cues.js";
import * as felt from "./felt.js";
import { showMoney } from "./meters.js";
import { closeIfRead, notify, notifyOfMore, showBanner } from "./notices.js";
import { NEW_MAXIMUMS, objectionTo, REWORDED, sameMaximums, SHOWN_BY_THE_PAGE } from "./objections.js";
import { preferences } from "./preferences.js";
import { explain, RealityCheck } from "./protection.js";
import { Pulse } from "./pulse.js";
import { Rack } from "./rack.js";
import { clearRefusal, showRefusal } from "./refusal.js";
import { announce, closeResult, netOf, showResult } from "./result.js";
import { setup } from "./setup.js";
import { Slip } from "./slip.js";

const TICK_MS = 200;
/** By the fragment that a reloaded page is given. */
const NEWS = {
  "#new-rules": gettext("The table's rules have changed. Look them over before you bet."),
  "#new-maximums": NEW_MAXIMUMS,
};

/**
 * Each kind of table has a subclass. It provides `deal()`, `refresh()` and three getters: `revealing` (whether a result
 * is being shown), `onTheFelt` (the round on show) and `own` (the player's own data, as the casino last sent it).
 */
export class Seat {
  state = readJson("first-state");
  slip = new Slip();
  hands = new Hands(byId("hands"), byId("shoe"), cue);
  awareness = new Awareness();
  #check = new RealityCheck(this.awareness, () => this.revealing);
  #rack = new Rack((byId("own") ? readJson("own") : this.state).balance ?? Infinity, () => {
    cue("chip");
    closeResult();
  });
  #waitShown = 0;
  #otherTabs = new BroadcastChannel("balance");
  #refusedIn = null;
  /** A stamp of the names, chips and video that the page was drawn with. */
  #appearance = this.state.appearance;
  #maximums = setup.maximums;
  pulse;
  busy = false;
  offline = false;
  /** The last round's stakes, for Rebet. */
  previous = {};
  /** Whether the last round's chips still lie on the spots. */
  showingPaid = false;

  constructor() {
    for (const [key, spot] of felt.spots) spot.addEventListener("click", () => this.placeChip(key));
    onButton((action) => this.allowed()[action] && this[action]());
    document.addEventListener("connection", ({ detail: online }) => {
      if (this.offline === online) {
        this.offline = !online;
        this.render();
      }
    });
    setInterval(() => (this.wait === this.#waitShown ? this.#keepAware() : this.render()), TICK_MS);
  }

  /** Starts polling the casino. Returns whether the page was reloaded while sending a bet that never arrived. */
  async connect() {
    this.pulse = new Pulse(() => this.own, this.slip, (pulse) => this.#hear(pulse));
    // Skip the pulse while a bet is unanswered, or a successful pulse would hide "No connection".
    this.pulse.start(() => this.busy && this.offline);
    this.#otherTabs.onmessage = () => this.refresh();
    if (!this.slip.unansweredKey) return false;
    this.busy = true;
    this.render();
    await this.pulse.ask();
    this.busy = false;
    this.pulse.ask(); // The bet may have arrived since this page was drawn.
    if (!this.slip.wasInterrupted) return false;
    this.slip.bringBack();
    const amount = display(this.slip.total);
    notify("bet", gettext("Your bet of {amount} was not placed, and nothing was taken. Its chips are back.", { amount }));
    return true;
  }

  async #hear({ stamp, news, arrived }) {
    notifyOfMore("wallet", news);
    // A bet that this page is still sending gets its own answer.
    if (arrived && !(this.busy && this.slip.total)) {
      const wasGivenUp = !this.slip.wasInterrupted;
      this.slip.taken();
      if (wasGivenUp) notify("bet", gettext("Your earlier bet reached the casino after all, and was placed."));
      this.render();
    }
    if (stamp !== this.own.stamp) await this.refresh();
  }

  tellOtherTabs() {
    this.#otherTabs.postMessage("changed");
  }

  /** Seconds until the house's minimum time per round allows a bet. */
  get wait() {
    return this.busy ? 0 : this.awareness.secondsToNextRound;
  }

  /** Stakes that the server already holds for the round in play. */
  get accepted() {
    return {};
  }

  /** Why this player may not bet here, whether or not the table is open. */
  get barred() {
    return this.awareness.told.barred || this.own.shutOut;
  }

  get canBet() {
    return !this.busy && !this.state.closed && !this.barred;
  }

  /** Everything on the spots, accepted or not. */
  get stakes() {
    const stakes = this.slip.stakes;
    for (const [spot, amount] of Object.entries(this.accepted)) stakes[spot] = (stakes[spot] ?? 0) + amount;
    return stakes;
  }

  allowed() {
    const placed = this.canBet && this.slip.total > 0;
    const anyStake = Object.keys(this.stakes).length > 0;
    const again = this.canBet && !anyStake && Object.keys(this.previous).length > 0;
    return {
      deal: placed && !this.wait,
      undo: this.canBet && this.slip.canUndo,
      clearBet: placed,
      double: this.canBet && (anyStake || again),
      rebet: again,
      rebetAndDeal: again && !this.wait,
      clearTable: !this.busy && (!this.hands.isEmpty || this.showingPaid),
    };
  }

  render() {
    this.#waitShown = this.wait;
    showButtons(this.allowed(), this.#waitShown);
    if (!this.showingPaid) felt.showStakes(this.stakes);
    felt.shutSideBets(this.state.sideBetsOpen === false);
    showMoney(this.state.balance, sum(Object.values(this.stakes)));
    byId("round-id").textContent = this.onTheFelt ? gettext("Round {number}", { number: this.onTheFelt.id }) : "";
    if (this.#refusedIn && this.#refusedIn !== this.#situation) this.#withdrawRefusal();
    notify("shoe", this.shoeNotice);
    const trying = () => gettext("{trouble}. Trying again; no bet is ever placed twice.", { trouble: trouble() });
    showBanner(this.offline ? trying() : this.barred || this.state.closed);
    byId("felt").setAttribute("aria-busy", this.busy);
    this.#keepAware();
    if (!this.busy && !this.revealing) this.#reloadIfOutdated();
  }

  #reloadIfOutdated() {
    const hasNewMaximums = !sameMaximums(this.own.maximums, this.#maximums);
    if (!hasNewMaximums && this.state.appearance === this.#appearance) return;
    [this.#appearance, this.#maximums] = [this.state.appearance, this.own.maximums];
    if (hasNewMaximums && !this.own.shutOut) location.hash = "new-maximums";
    location.reload();
  }

  get shoeNotice() {
    return this.state.newShoe ? gettext("New shoe. The roads show the finished one until it deals.") : "";
  }

  /** Everything that a refusal can depend on. When any of it changes, the refusal is taken off the screen. */
  get #situation() {
    const { closed, round, balance, commitment, sideBetsOpen } = this.state;
    return JSON.stringify([closed, round?.id, balance, commitment, sideBetsOpen, this.awareness.secondsToNextRound > 0]);
  }

  #withdrawRefusal() {
    this.#refusedIn = null;
    clearRefusal();
  }

  #keepAware() {
    this.awareness.draw({ revealing: this.revealing });
    this.#check.keepUp();
  }

  placeChip(spot) {
    if (this.canBet) this.add({ [spot]: this.#rack.amount });
  }

  add(move) {
    this.sweepChips();
    const objection = objectionTo(move, this);
    if (objection) {
      this.refuse(...objection);
      this.pulse.ask(); // A deposit may have come in the last few seconds.
      return false;
    }
    this.slip.add(move);
    this.render();
    Object.keys(move).forEach(felt.dropChip);
    cue("chip");
    const said = (spot) => gettext("{amount} on {spot}", { amount: display(this.stakes[spot]), spot: setup.spots[spot].name });
    announce(Object.keys(move).map(said).join(", "));
    return true;
  }

  refuse(message, spot) {
    this.render();
    showRefusal(message, spot);
    this.#refusedIn = this.#situation;
    cue("refused");
  }

  /** Shows a refusal from the server. */
  declined(refusal) {
    const { code, message, field } = refusal;
    if (SHOWN_BY_THE_PAGE.includes(code) || explain(refusal)) this.render();
    else this.refuse(REWORDED[code] ?? message, field);
  }

  sweepChips() {
    closeResult();
    this.#withdrawRefusal();
    this.showingPaid = false;
  }

  undo() {
    this.slip.undo();
    this.chipsTakenOff();
  }

  clearBet() {
    this.slip.clear();
    this.chipsTakenOff();
  }

  clearTable() {
    this.hands.clear();
    this.chipsTakenOff();
  }

  chipsTakenOff() {
    this.sweepChips();
    this.render();
    cue("sweep");
    announce(gettext("Your bet is {amount}", { amount: byId("total-bet").textContent }));
  }

  double() {
    // One move either way, so that it is refused or undone as a whole.
    const twice = Object.entries(this.#repeatable).map(([spot, amount]) => [spot, 2 * amount]);
    this.add(Object.keys(this.stakes).length ? this.stakes : Object.fromEntries(twice));
  }

  /** The last round's stakes. Side bets that have stopped are left off, unless they were the whole bet. */
  get #repeatable() {
    const open = Object.entries(this.previous).filter(([spot]) => this.state.sideBetsOpen || !setup.spots[spot].side);
    return open.length ? Object.fromEntries(open) : this.previous;
  }

  rebet() {
    return this.add(this.#repeatable);
  }

  rebetAndDeal() {
    const same = () => Object.keys(this.stakes).length === Object.keys(this.previous).length;
    if (!this.rebet()) return;
    if (same()) this.deal();
    else this.refuse(gettext("Side bets have stopped for this shoe, so they were left off."));
  }

  /** Returns the form for the chips placed, naming the rules and the shoe that this page shows. */
  handOver(more = {}) {
    notify("bet", "");
    ["wallet", "site"].forEach(closeIfRead);
    const stakes = Object.entries(this.slip.stakes).map(([spot, amount]) => [`bet-${spot}`, plain(amount)]);
    const terms = { rules_version: setup.rulesVersion, commitment: this.state.commitment };
    return this.slip.send({ ...Object.fromEntries(stakes), ...terms, ...more });
  }

  /** Pay a finished round's chips. Chips being placed for the next round are never disturbed. */
  async payOut(round, { animated }) {
    this.previous = stakesOf(round.bets.filter(({ spot }) => spot in setup.spots));
    if (round.status !== "settled" || !round.bets.length || this.slip.total) return;
    this.showingPaid = true;
    if (animated) cue("paid", { net: netOf(round.bets) });
    await felt.pay(round.bets, { animated });
  }

  reportResult(round, { animated }) {
    const fleeting = animated && preferences.animations === "on";
    if (this.showingPaid) showResult(round, this.state.balance, { fleeting, earlier: !animated });
  }

  /** Reloads because the odds on this page are out of date. Chips that were placed are kept. */
  reloadForNewRules() {
    location.hash = "new-rules";
    location.reload();
  }

  mentionNewRules() {
    const news = NEWS[location.hash];
    if (!news) return;
    history.replaceState(null, "", location.pathname);
    showRefusal(news);
  }
}
