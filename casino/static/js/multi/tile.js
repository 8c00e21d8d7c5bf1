// One table among several. Its events bring what everyone sees; its own routes take the bets, as on the table's page.
import { follow } from "../feed.js";
import { gettext } from "../i18n.js";
import { display, plain, signed, sum } from "../money.js";
import { Clock } from "../table/clock.js";
import { objectionTo, REWORDED } from "../table/objections.js";
import { Pulse } from "../table/pulse.js";
import { Slip } from "../table/slip.js";
import { newKey, Refused, send } from "../transport.js";
import { netOf, TileView } from "./tile-view.js";

const FULLY_PEELED = 100;
const stamp = (round) => round && `${round.id} ${round.status}`;
const stakesOf = (bets) => Object.fromEntries(bets.map(({ spot, stake }) => [spot, stake]));
const isEmpty = (stakes) => !Object.keys(stakes).length;

export class Tile {
  view;
  /** The name, spots, limits, chips and rules version that are on show. */
  terms;
  state;
  /** The player's own bets here, as the casino last sent them. */
  own;
  isBusy = false;
  #floor;
  #seat;
  #slip;
  #clock;
  #isLive = true;
  #ownIsStale = false;
  /** Requests go one at a time, so that an older answer never replaces a newer. */
  #requests = Promise.resolve();
  #lastRoundBetOn;
  #announced;
  /** A message for the player. One that names a `round` goes when that round does. */
  #note = null;

  constructor(floor, node, { seat, state, own }) {
    [this.#floor, this.#seat, this.state, this.own] = [floor, seat, state, own];
    this.view = new TileView(node, (action) => this.#press(action), (spot) => this.#placeChip(spot));
    this.terms = this.view.terms;
    this.#slip = new Slip({ seat, spots: this.terms.spots });
    this.#clock = new Clock(() => floor.render(), this.view.phase);
    this.#announced = stamp(own.finished);
  }

  start() {
    this.#adopt(this.own);
    if (this.#slip.unansweredKey) this.#recover();
    const handlers = {
      sign: (html) => this.view.swap("sign", html),
      road: (html) => this.view.swap("road", html),
      spots: (html) => this.#hearSpots(html),
      state: (text) => this.#hearState(JSON.parse(text)),
      own: (text) => {
        this.#floor.pulse.tell(JSON.parse(text), { busy: this.#floor.isBusy });
        if (this.#slip.unansweredKey && !this.isBusy) this.#recover();
      },
    };
    follow(handlers, (isLive) => this.#connection(isLive), this.view.feed);
  }

  urlOf(route) {
    return this.view.node.dataset.url + route;
  }

  get #bettingIsOpen() {
    return this.state.round?.status === "open" && !this.#clock.isUp;
  }

  get #accepted() {
    const { inPlay } = this.own;
    return inPlay && inPlay.id === this.state.round?.id ? stakesOf(inPlay.bets) : {};
  }

  /** Once betting closes, unconfirmed chips are hidden until the next round, since they are not in this one. */
  get unconfirmed() {
    return this.#bettingIsOpen ? this.#slip.stakes : {};
  }

  get stakes() {
    const stakes = this.#accepted;
    for (const [spot, amount] of Object.entries(this.unconfirmed)) stakes[spot] = (stakes[spot] ?? 0) + amount;
    return stakes;
  }

  /** The last round's stakes, less the bets that are not on offer now. */
  get #previous() {
    const { spots } = this.terms;
    const isOffered = ({ spot }) => spot in spots && (this.state.sideBetsOpen || !spots[spot].side);
    return stakesOf(this.own.finished?.bets.filter(isOffered) ?? []);
  }

  get isSqueezing() {
    const [{ round }, { inPlay }] = [this.state, this.own];
    return Boolean(round?.squeeze && inPlay?.id === round.id && inPlay.squeezes.includes(round.squeeze.side));
  }

  /** Seconds until the house's minimum time per round allows a bet. More chips on the same round need no wait. */
  get #wait() {
    return this.#lastRoundBetOn === this.state.round?.id ? 0 : this.#floor.awareness.secondsToNextRound;
  }

  /** Why no chip can be placed now, if that is so. */
  get #obstacle() {
    if (!("balance" in this.own)) return gettext("Staff can watch, but cannot bet.");
    if (!this.#isLive) return gettext("Not live: reconnecting");
    return this.#floor.awareness.told.barred || this.state.closed || (this.#bettingIsOpen ? "" : gettext("Betting is not open."));
  }

  get #allowed() {
    const canBet = !this.isBusy && !this.#obstacle;
    return {
      bet: canBet,
      confirm: canBet && this.#slip.total > 0,
      rebet: canBet && isEmpty(this.stakes) && !isEmpty(this.#previous),
      takeBack: !this.isBusy && (this.#slip.total > 0 || (this.#bettingIsOpen && !isEmpty(this.#accepted))),
      turnOver: this.isSqueezing && !this.isBusy,
      leaveOthers: !this.isBusy,
      dismiss: true,
    };
  }

  get #phase() {
    const { round, closed } = this.state;
    if (!this.#isLive) return gettext("Not live: reconnecting");
    if (!round) return closed ? gettext("No round in play") : gettext("Waiting for the dealer");
    if (this.isSqueezing) return gettext("Your card to turn");
    if (round.squeeze) return gettext("Squeezing");
    if (this.#floor.awareness.told.barred) return gettext("You cannot bet now");
    if (this.isBusy) return gettext("Sending…");
    if (!this.#bettingIsOpen) return gettext("No more bets");
    if (this.#slip.total) return this.#wait ? gettext("You can confirm in {seconds} s", { seconds: this.#wait }) : gettext("Confirm to place your bet");
    if (!isEmpty(this.#accepted)) return gettext("Bet accepted");
    return closed ? gettext("No more bets") : gettext("Place your bets");
  }

  render() {
    const { round, last, closed, sideBetsOpen } = this.state;
    this.#clock.count(round?.status === "open" || round?.squeeze ? round.dueAt : null, round?.seconds ?? 1);
    this.#clock.say(this.#phase);
    if (this.#note?.round && round && this.#note.round !== round.id) this.#note = null;
    const dealt = round?.status === "closed" ? round : last;
    const { finished } = this.own;
    this.view.showRound(dealt, stamp(finished) === stamp(dealt) ? finished : null);
    this.view.showStakes(this.stakes, this.unconfirmed, (spot) => this.#allowed.bet && (sideBetsOpen || !this.terms.spots[spot].side));
    this.view.showActions(this.#allowed, { isSqueezing: this.isSqueezing, isBusy: this.isBusy, isLive: this.#isLive });
    this.view.showNote(this.#note ?? (closed ? { text: closed, isStanding: true } : null));
  }

  #say(text, more = { round: this.state.round?.id }) {
    this.#note = { text, ...more };
  }

  #press(action) {
    if (!this.#allowed[action]) return;
    if (action !== "leaveOthers") this.#note = null;
    if (action !== "dismiss") this[action]();
    this.#floor.render();
  }

  /** The rack serves every table, so a chip is brought within this spot's limits, and the tile says that it was. */
  #placeChip(spot) {
    if (this.isBusy) return;
    this.#note = null;
    const { name, minimum, maximum } = this.terms.spots[spot];
    const [held, chip] = [this.stakes[spot] ?? 0, this.#floor.rack.amount];
    const amount = held < maximum ? Math.min(Math.max(chip, minimum - held), maximum - held) : chip;
    if (this.#obstacle) this.#say(this.#obstacle, { round: this.state.round?.id, isObstacle: true });
    else if (this.#add({ [spot]: amount }) && amount !== chip) {
      const gaps = { spot: name, limit: display(held + amount) };
      this.#say(amount > chip ? gettext("Raised to {limit}, the minimum on {spot}.", gaps) : gettext("Held to {limit}, the maximum on {spot}.", gaps));
    }
    this.#floor.render();
  }

  #add(move) {
    const state = { ...this.state, balance: this.#floor.own.balance };
    const slip = { total: this.#floor.unconfirmed };
    const [objection] = objectionTo(move, { state, slip, stakes: this.stakes, spots: this.terms.spots }) ?? [];
    if (objection) {
      this.#say(objection);
      this.#floor.pulse.ask(); // A deposit may have come in the last few seconds.
      return false;
    }
    this.#slip.add(move);
    const said = (spot) => gettext("{amount} on {spot}", { amount: display(this.stakes[spot]), spot: this.terms.spots[spot].name });
    this.#announce(Object.keys(move).map(said).join(", "));
    return true;
  }

  #announce(text) {
    this.#floor.announce(`${this.terms.name}: ${text}`);
  }

  rebet() {
    this.#add(this.#previous);
  }

  async confirm() {
    if (this.#wait) return this.#say(REWORDED.too_fast);
    const stakes = Object.entries(this.#slip.stakes).map(([spot, amount]) => [`bet-${spot}`, plain(amount)]);
    const terms = { rules_version: this.terms.rulesVersion, commitment: this.state.commitment, round: this.state.round.id };
    const form = this.#slip.send({ ...Object.fromEntries(stakes), ...terms });
    if (await this.#change("bets/", form, { accepted: () => this.#slip.taken(), refused: () => this.#slip.refused() })) {
      this.#announce(gettext("Bet accepted: {amount} in all.", { amount: display(sum(Object.values(this.#accepted))) }));
    }
  }

  /** Unconfirmed chips go first. Another press takes back what the casino holds. */
  takeBack() {
    if (this.#slip.total) this.#slip.clear();
    else this.#change("take-back/", { key: newKey(), round: this.state.round.id, which: "all" });
  }

  async turnOver() {
    const { id, squeeze } = this.state.round;
    try {
      await send("POST", this.urlOf("squeeze/"), { round: id, place: squeeze.place, peel: FULLY_PEELED });
    } catch (error) {
      // The card was turned already: by an earlier press, another tab or the dealer.
      if (!(error instanceof Refused)) throw error;
      await this.refresh();
    }
  }

  async leaveOthers() {
    try {
      await send("POST", this.urlOf("leave-others/"));
      this.#note = null;
      await this.#floor.refresh();
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.#say(error.message, { round: this.state.round?.id, code: error.code });
    }
  }

  /** Sends a change to the player's bets, and returns whether the casino accepted it. */
  async #change(route, form, { accepted, refused } = {}) {
    this.isBusy = true;
    try {
      await this.#ask("POST", route, form, accepted);
      this.#floor.tellOtherTabs();
      return true;
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      refused?.();
      await this.refresh();
      this.#say(REWORDED[error.code] ?? error.message, { round: this.state.round?.id, code: error.code });
      return false;
    } finally {
      this.isBusy = false;
      this.#floor.render();
    }
  }

  /** After a reload, finds out what became of a bet that was on its way. */
  async #recover() {
    const hear = async ({ arrived }) => {
      const wasInterrupted = this.#slip.wasInterrupted;
      if (arrived) {
        this.#slip.taken();
        if (!wasInterrupted) this.#say(gettext("Your earlier bet reached the casino after all, and was placed."), {});
        await this.refresh();
      } else if (wasInterrupted) {
        this.#slip.bringBack();
        const amount = display(this.#slip.total);
        this.#say(gettext("Your bet of {amount} was not placed, and nothing was taken. Its chips are back.", { amount }), {});
      }
    };
    this.isBusy = true;
    await new Pulse(() => this.own, this.#slip, hear, this.urlOf("pulse/")).ask();
    this.isBusy = false;
  }

  async refresh() {
    try {
      await this.#ask("GET", "own/");
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
    }
  }

  #ask(method, route, form, onAnswer) {
    const asked = this.#requests.then(async () => {
      const { state: own } = await send(method, this.urlOf(route), form);
      onAnswer?.();
      this.#adopt(own);
      this.#floor.render();
    });
    this.#requests = asked.catch(() => {});
    return asked;
  }

  #adopt(own) {
    this.own = own;
    this.#clock.agreeWith(own.now);
    this.#lastRoundBetOn = own.inPlay?.id ?? this.#lastRoundBetOn;
    this.#floor.adopt(own);
    if (own.finished?.status === "settled" && stamp(own.finished) !== this.#announced) {
      this.#announced = stamp(own.finished);
      this.#announce(`${own.finished.verdict} ${signed(netOf(own.finished.bets))}`);
    }
  }

  #connection(isLive) {
    this.#isLive = isLive;
    // Each new connection starts with the whole table. The player's own part is then fetched to match.
    if (isLive) this.#ownIsStale = true;
    // Asking is also how a page learns that its login has expired.
    else this.#floor.pulse.ask();
  }

  #hearSpots(html) {
    const before = this.terms;
    this.view.swap("spots", html);
    this.terms = this.view.terms;
    this.#floor.stockRack();
    if (this.terms.rulesVersion !== before.rulesVersion) {
      this.#say(gettext("The table's rules have changed. Look them over before you bet."), {});
      this.view.unfold(true);
      // A new slip drops the chips on bets that are no longer offered. One that is on its way is answered first.
      this.#requests.then(() => setTimeout(() => this.isBusy || (this.#slip = new Slip({ seat: this.#seat, spots: this.terms.spots }))));
    }
    this.#floor.render();
  }

  #hearState(next) {
    const before = this.state;
    this.state = next;
    if (this.#note?.isObstacle && (next.closed !== before.closed || this.#ownIsStale)) this.#note = null;
    const concernsPlayer = stamp(next.round) !== stamp(before.round) && (this.own.inPlay || this.isBusy);
    const wasVoid = next.voids !== before.voids;
    if (this.#ownIsStale || concernsPlayer || wasVoid) this.refresh();
    if (wasVoid) this.#floor.pulse.ask();
    this.#ownIsStale = false;
    this.#floor.render();
  }
}
