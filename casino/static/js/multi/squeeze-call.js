// A whole table waits for its squeezer. If that table is scrolled out of sight, its button appears above the rack.
import { byId } from "../dom.js";
import { gettext } from "../i18n.js";
import { setText } from "./tile-view.js";

export class SqueezeCall {
  #button = byId("squeeze-call");
  #tiles;

  constructor(tiles) {
    this.#tiles = tiles;
    this.#button.addEventListener("click", () => {
      const tile = this.#waiting;
      tile?.view.node.scrollIntoView({ block: "center" });
      tile?.turnOver();
    });
  }

  get #waiting() {
    return this.#tiles.find(({ isSqueezing, view }) => isSqueezing && !view.actionsAreInSight);
  }

  render() {
    const tile = this.#waiting;
    this.#button.hidden = !tile;
    if (tile) setText(this.#button, gettext("Turn over your card at {table}", { table: tile.terms.name }));
  }
}
