// The lobby's cards, kept live: on the lobby's page, in the switcher and in the picker.
import { follow } from "../feed.js";
import { Refused, send } from "../transport.js";
import { drawCountdowns } from "./countdowns.js";
import { keepFavourites } from "./favourites.js";
import { Filters } from "./filters.js";

const TICK_MS = 250;

export class Tables {
  #home;
  #onDrawn;
  #filters;
  #stopFollowing;
  #ticking;
  /** Counts the fetches, so that the answer to one that was overtaken or stopped is dropped. */
  #fetches = 0;
  /** The signature that the cards were last fetched for. The stream may lag behind them, which must not start a loop. */
  #fetchedFor = null;

  /** `home` holds lobby/_tables.html, which it fetches from its `data-source`. */
  constructor(home, onDrawn = () => {}) {
    [this.#home, this.#onDrawn] = [home, onDrawn];
    this.#filters = new Filters(home);
    keepFavourites(home);
    home.addEventListener("htmx:afterSwap", () => this.#filters.apply());
  }

  /** Start from the cards that came with the page. Their time is that of the page's first byte. */
  adopt() {
    const [{ responseStart } = { responseStart: 0 }] = performance.getEntriesByType("navigation");
    this.#start(Date.now() - Math.max(0, performance.now() - responseStart));
  }

  async fetch() {
    const mine = ++this.#fetches;
    try {
      const { page } = await send("GET", this.#home.dataset.source);
      if (mine !== this.#fetches) return;
      this.#home.replaceChildren(page.querySelector(".lobby-tables"));
      this.#start(Date.now());
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.stop();
      this.#home.textContent = error.message;
    }
  }

  stop() {
    this.#fetches++;
    this.#stopFollowing?.();
    clearInterval(this.#ticking);
  }

  #start(drawnAt) {
    this.stop();
    const { signature, now } = this.#home.querySelector(".lobby-tables").dataset;
    if (!signature) return; // A player on a break is sent no tables.
    this.#filters.restore();
    this.#onDrawn();
    const tick = () => drawCountdowns(this.#home, Date.now() + (now - drawnAt));
    tick();
    this.#ticking = setInterval(tick, TICK_MS);
    const tables = (current) => {
      const isNews = current !== signature && current !== this.#fetchedFor;
      this.#fetchedFor = current;
      if (isNews) this.fetch();
    };
    const connected = (isConnected) => (this.#home.querySelector(".lobby-offline").hidden = isConnected);
    this.#stopFollowing = follow({ tables }, connected, this.#home.querySelector(".feed"));
  }
}
