// The parts of a tile that show limits. Events carry the table's, so a player with maximums of their own asks instead.
import { sameMaximums } from "../table/objections.js";
import { Refused, send } from "../transport.js";

export class TileLimits {
  #url;
  #show;
  #maximums;
  /** The events' latest HTML, by part. */
  #heard = {};
  /** Counts the changes, so that the answer to a request that was overtaken is dropped. */
  #changes = 0;

  /** `show` takes the name of a part and its HTML. */
  constructor(address, maximums, show) {
    [this.#url, this.#maximums, this.#show] = [`${address}tile/`, maximums, show];
  }

  hear(part, html) {
    const isNews = this.#heard[part] !== html;
    this.#heard[part] = html;
    if (!Object.keys(this.#maximums).length) this.#show(part, html);
    else if (isNews) this.#ask();
  }

  follow(maximums) {
    if (sameMaximums(maximums, this.#maximums)) return;
    this.#maximums = maximums ?? {};
    this.#ask();
  }

  async #ask() {
    const mine = ++this.#changes;
    try {
      const { state } = await send("GET", this.#url);
      if (mine === this.#changes) for (const [part, html] of Object.entries(state)) this.#show(part, html);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
    }
  }
}
