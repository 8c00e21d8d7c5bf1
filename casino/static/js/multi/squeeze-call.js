// A whole table waits for its squeezer. If that table is out of sight, its button appears at the foot of the screen.
import { byId } from "../dom.js";
import { gettext } from "../i18n.js";
import { setText } from "./tile-view.js";

const callTo = (tile) => gettext("Turn over your card at {table}", { table: tile.terms.name });

export class SqueezeCall {
  #button = byId("squeeze-call");
  #dock = this.#button.parentNode;
  #tiles;
  #announce;
  #squeezing = [];
  #waiting;

  constructor(tiles, announce) {
    [this.#tiles, this.#announce] = [tiles, announce];
    this.#button.addEventListener("click", () => {
      const tile = this.#waiting;
      if (!tile?.standing.isSqueezing) return;
      tile.view.node.scrollIntoView({ block: "center" });
      tile.turnOver();
    });
  }

  render() {
    const squeezing = this.#tiles.filter(({ standing }) => standing.isSqueezing);
    for (const tile of squeezing) if (!this.#squeezing.includes(tile)) this.#announce(callTo(tile));
    this.#squeezing = squeezing;
    // The picker covers every table, and nothing outside it can be pressed.
    const picker = document.querySelector("#picker[open] .lobby-sheet-foot");
    const home = picker ?? this.#dock;
    if (this.#button.parentNode !== home) home.prepend(this.#button);
    this.#waiting = squeezing.find(({ view }) => picker || !view.actionsAreInSight);
    this.#button.hidden = !this.#waiting;
    if (this.#waiting) setText(this.#button, callTo(this.#waiting));
  }
}
