// What the tiles share: the player's balance, the rack, the meters and the reality check.
import { trouble } from "../connection.js";
import { byId } from "../dom.js";
import { gettext } from "../i18n.js";
import { sum } from "../money.js";
import { Awareness } from "../table/awareness.js";
import { showMoney } from "../table/meters.js";
import { notifyOfMore, showBanner } from "../table/notices.js";
import { RealityCheck } from "../table/protection.js";
import { Pulse } from "../table/pulse.js";
import { setup } from "../table/setup.js";
import { Rack } from "./rack.js";
import { SqueezeCall } from "./squeeze-call.js";
import { Tile } from "./tile.js";

const TICK_MS = 200;

export class Floor {
  awareness = new Awareness();
  rack = new Rack();
  /** The newest of the tiles' answers, which has the balance. */
  own;
  pulse;
  #tiles = [...document.querySelectorAll(".tile")].map((node, place) => new Tile(this, node, setup.tiles[place]));
  // Some table is nearly always dealing, so the check waits only for a card that is the player's to turn.
  #check = new RealityCheck(this.awareness, () => this.#tiles.some(({ standing }) => standing.isSqueezing));
  #call = new SqueezeCall(this.#tiles, (text) => this.announce(text));
  #otherTabs = new BroadcastChannel("balance");
  #offline = false;

  start() {
    for (const tile of this.#tiles) this.adopt(tile.bets.told);
    // It belongs to no slip: each tile asks after its own unanswered bet.
    this.pulse = new Pulse(() => this.own, {}, (pulse) => this.#hear(pulse), `${this.#tiles[0].view.address}pulse/`);
    this.pulse.start(() => this.#offline && this.isBusy);
    this.#otherTabs.onmessage = () => this.refresh();
    document.addEventListener("connection", ({ detail: online }) => (this.#offline = !online));
    this.stockRack();
    for (const tile of this.#tiles) tile.start();
    this.render();
    setInterval(() => this.render(), TICK_MS);
  }

  get isBusy() {
    return this.#tiles.some(({ bets }) => bets.isBusy);
  }

  /** The chips that wait to be confirmed at every table that takes bets. One balance must cover them all. */
  get unconfirmed() {
    return sum(this.#tiles.map(({ standing }) => sum(Object.values(standing.unconfirmed))));
  }

  /** Answers about different tables may overtake each other, and an older one must not bring back an older balance. */
  adopt(own) {
    if (!this.own || (own.sequence - this.own.sequence || own.now - this.own.now) >= 0) {
      this.own = own;
      this.awareness.follow(own.awareness);
    }
    this.awareness.told.net = sum(this.#tiles.map(({ bets }) => bets.told.awareness.net ?? 0));
  }

  stockRack() {
    this.rack.offer(this.#tiles.map(({ terms }) => terms));
  }

  tellOtherTabs() {
    this.#otherTabs.postMessage("changed");
  }

  refresh() {
    return Promise.all(this.#tiles.map(({ bets }) => bets.refresh()));
  }

  async #hear({ stamp, news }) {
    notifyOfMore("wallet", news);
    if (stamp !== this.own.stamp) await this.refresh();
  }

  announce(text) {
    byId("announcer").textContent = text;
  }

  render() {
    for (const tile of this.#tiles) tile.render();
    if ("balance" in this.own) {
      const staked = sum(this.#tiles.flatMap(({ standing }) => Object.values(standing.stakes)));
      showMoney(this.own.balance, staked);
    }
    const trying = () => gettext("{trouble}. Trying again; no bet is ever placed twice.", { trouble: trouble() });
    showBanner(this.#offline ? trying() : (this.awareness.told.barred ?? ""));
    this.awareness.draw({ revealing: false });
    this.#call.render();
    this.#check.keepUp();
  }
}
