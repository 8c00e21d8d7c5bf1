// One table among several: it acts on the table's events and the player's presses.
import { follow } from "../feed.js";
import { gettext } from "../i18n.js";
import { stamp } from "../live/own-bets.js";
import { display, signed, sum } from "../money.js";
import { Clock } from "../table/clock.js";
import { NEW_MAXIMUMS, objectionTo, REWORDED, sameMaximums, SHOWN_BY_THE_PAGE } from "../table/objections.js";
import { Refused, send } from "../transport.js";
import { Bets } from "./bets.js";
import { Standing } from "./standing.js";
import { TileLimits } from "./tile-limits.js";
import { netOf, TileView } from "./tile-view.js";

const FULLY_PEELED = 100;

export class Tile {
  view;
  bets;
  /** The name, spots, limits, chips and rules version that are on show. */
  terms;
  #state;
  #floor;
  #clock;
  #limits;
  #isLive = true;
  #ownIsStale = false;
  #announced;
  /** A message for the player. One that names a `round` goes when that round does. */
  #note = null;

  constructor(floor, node, setup) {
    [this.#floor, this.#state] = [floor, setup.state];
    this.view = new TileView(node, (action) => this.#press(action), (spot) => this.#placeChip(spot));
    this.terms = this.view.terms;
    const show = (part, html) => (part === "spots" ? this.#hearSpots(html) : this.view.swap(part, html));
    this.#limits = new TileLimits(this.view.address, this.terms.maximums, show);
    this.bets = new Bets(setup, this.terms, this.view.address, (own) => this.#hearOwn(own));
    this.#clock = new Clock(() => floor.render(), this.view.phase);
    this.#clock.agreeWith(setup.own.now);
    this.#announced = stamp(setup.own.finished);
  }

  start() {
    this.#recover();
    const handlers = {
      sign: (html) => this.#limits.hear("sign", html),
      road: (html) => this.view.swap("road", html),
      spots: (html) => this.#limits.hear("spots", html),
      state: (text) => this.#hearState(JSON.parse(text)),
      own: (text) => {
        this.#floor.pulse.tell(JSON.parse(text), { busy: this.#floor.isBusy });
        this.#recover();
      },
    };
    follow(handlers, (isLive) => this.#connection(isLive), this.view.feed);
  }

  get standing() {
    const [{ bets, terms }, { awareness }] = [this, this.#floor];
    return new Standing({ state: this.#state, spots: terms.spots, bets, awareness, isLive: this.#isLive, timeIsUp: this.#clock.isUp });
  }

  render() {
    const { round, last, closed } = this.#state;
    this.#clock.count(round?.status === "open" || round?.squeeze ? round.dueAt : null, round?.seconds ?? 1);
    const [{ standing }, { told, isBusy }] = [this, this.bets];
    const { allowed, isSqueezing } = standing;
    this.#clock.say(standing.phase);
    if (this.#note?.round && round && this.#note.round !== round.id) this.#note = null;
    if (this.#note?.isObstacle && this.#note.text !== standing.obstacle) this.#note = null;
    const dealt = round?.status === "closed" ? round : last;
    this.view.showRound(dealt, stamp(told.finished) === stamp(dealt) ? told.finished : null);
    this.view.showStakes(standing.stakes, standing.unconfirmed, (spot) => allowed.bet && standing.offers(spot));
    this.view.showActions(allowed, { isSqueezing, isBusy, isLive: this.#isLive });
    const shut = told.shutOut || closed;
    if (told.shutOut && this.#note?.text === NEW_MAXIMUMS) this.#note = null;
    this.view.showNote(this.#note ?? (shut ? { text: shut, isStanding: true } : null));
  }

  #say(text, more = {}) {
    this.#note = { text, round: this.#state.round?.id, ...more };
  }

  #announce(text) {
    this.#floor.announce(`${this.terms.name}: ${text}`);
  }

  async #press(action) {
    if (!this.standing.allowed[action]) return;
    if (action !== "leaveOthers") this.#note = null;
    const done = action === "dismiss" || this[action]();
    this.#floor.render();
    await done;
    this.#floor.render();
  }

  /** The rack serves every table, so a chip is brought within this spot's limits, and the tile says that it was. */
  #placeChip(spot) {
    if (this.bets.isBusy) return;
    this.#note = null;
    const [{ stakes, obstacle }, { name, minimum, maximum }] = [this.standing, this.terms.spots[spot]];
    const [held, chip] = [stakes[spot] ?? 0, this.#floor.rack.amount];
    const amount = held < maximum ? Math.min(Math.max(chip, minimum - held), maximum - held) : chip;
    if (obstacle) this.#say(obstacle, { isObstacle: true });
    else if (this.#add({ [spot]: amount }) && amount !== chip) {
      const gaps = { spot: name, limit: display(held + amount) };
      this.#say(amount > chip ? gettext("Raised to {limit}, the minimum on {spot}.", gaps) : gettext("Held to {limit}, the maximum on {spot}.", gaps));
    }
    this.#floor.render();
  }

  #add(move) {
    const [state, slip] = [{ ...this.#state, balance: this.#floor.own.balance }, { total: this.#floor.unconfirmed }];
    const [objection] = objectionTo(move, { state, slip, stakes: this.standing.stakes, terms: this.terms }) ?? [];
    if (objection) {
      this.#say(objection);
      this.#floor.pulse.ask(); // A deposit may have come in the last few seconds.
      return false;
    }
    this.bets.slip.add(move);
    const { stakes } = this.standing;
    const said = (spot) => gettext("{amount} on {spot}", { amount: display(stakes[spot]), spot: this.terms.spots[spot].name });
    this.#announce(Object.keys(move).map(said).join(", "));
    return true;
  }

  rebet() {
    this.#add(this.standing.previous);
  }

  async confirm() {
    if (this.standing.wait) return this.#say(REWORDED.too_fast);
    if (!this.#wasAccepted(await this.bets.confirm(this.#state))) return;
    this.#announce(gettext("Bet accepted: {amount} in all.", { amount: display(sum(Object.values(this.standing.accepted))) }));
  }

  /** Unconfirmed chips go first. Another press takes back what the casino holds. */
  async takeBack() {
    if (this.bets.slip.total) this.bets.slip.clear();
    else this.#wasAccepted(await this.bets.takeBack(this.#state.round));
  }

  #wasAccepted(refusal) {
    if (!refusal) this.#floor.tellOtherTabs();
    else if (!SHOWN_BY_THE_PAGE.includes(refusal.code)) this.#say(REWORDED[refusal.code] ?? refusal.message, { code: refusal.code });
    return !refusal;
  }

  async turnOver() {
    const { id, squeeze } = this.#state.round;
    try {
      await send("POST", `${this.view.address}squeeze/`, { round: id, place: squeeze.place, peel: FULLY_PEELED });
    } catch (error) {
      // The card was turned already: by an earlier press, another tab or the dealer.
      if (!(error instanceof Refused)) throw error;
      await this.bets.refresh();
    }
  }

  async leaveOthers() {
    try {
      await send("POST", `${this.view.address}leave-others/`);
      this.#note = null;
      await this.#floor.refresh();
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.#say(error.message, { code: error.code });
    }
  }

  async #recover() {
    const news = await this.bets.recover();
    if (news) this.#say(news, { round: null });
  }

  #hearOwn(own) {
    this.#clock.agreeWith(own.now);
    this.#floor.adopt(own);
    this.#limits.follow(own.maximums);
    if (own.finished?.status === "settled" && stamp(own.finished) !== this.#announced) {
      this.#announced = stamp(own.finished);
      this.#announce(`${own.finished.verdict} ${signed(netOf(own.finished.bets))}`);
    }
    this.#floor.render();
  }

  #connection(isLive) {
    this.#isLive = isLive;
    // Each new connection starts with the whole table. The player's own part is then fetched to match.
    if (isLive) this.#ownIsStale = true;
    // The stream is refused to a player whom the table no longer admits, and the reloaded page leaves it out.
    else if (this.bets.told.shutOut && !this.bets.told.inPlay && !this.#floor.isBusy) location.reload();
    // Asking is also how a page learns that its login has expired.
    else this.#floor.pulse.ask();
    this.#floor.render();
  }

  #hearSpots(html) {
    const before = this.terms;
    this.view.swap("spots", html);
    this.terms = this.view.terms;
    this.bets.offer(this.terms);
    this.#floor.stockRack();
    if (this.terms.rulesVersion !== before.rulesVersion) {
      this.#say(gettext("The table's rules have changed. Look them over before you bet."), { round: null });
      this.view.unfold(true);
    } else if (!sameMaximums(this.terms.maximums, before.maximums)) {
      this.#say(NEW_MAXIMUMS, { round: null });
    }
    this.#floor.render();
  }

  #hearState(next) {
    const [before, { told, isBusy, mayBeInPlay }] = [this.#state, this.bets];
    this.#state = next;
    // Another table's answer may have brought the balance up to date with a bet made here from another device.
    const mayHaveBet = next.round?.status === "closed" && told.sequence < this.#floor.own.sequence;
    const concernsPlayer = stamp(next.round) !== stamp(before.round) && (mayBeInPlay || isBusy || mayHaveBet);
    const wasVoid = next.voids !== before.voids;
    // The settings that decide whom the table admits.
    const wasEdited = next.appearance !== before.appearance || next.rulesVersion !== before.rulesVersion;
    if (this.#ownIsStale || concernsPlayer || wasVoid || wasEdited) this.bets.refresh();
    if (wasVoid) this.#floor.pulse.ask();
    this.#ownIsStale = false;
    this.#floor.render();
  }
}
