// Hides the cards that do not match. The choices last as long as the tab, so they are still there after a game.
import { keep, recall } from "../table/storage.js";

const STORED = "lobby-filters";
const MATCHES = {
  kind: (card, kind) => card.dataset.kind === kind,
  rules: (card, rules) => card.dataset.rules === rules,
  stake: ({ dataset }, stake) => Number(dataset.minimum) <= stake && stake <= Number(dataset.maximum),
  pattern: (card, code) => card.querySelector(code === "any" ? "[data-pattern]" : `[data-pattern="${code}"]`),
};

export class Filters {
  #home;

  constructor(home) {
    this.#home = home;
    home.addEventListener("change", ({ target }) => target.dataset.filter && this.#store());
    home.addEventListener("click", ({ target }) => target.closest("[data-clears-filters]") && this.#clear());
  }

  get #selects() {
    return [...this.#home.querySelectorAll("[data-filter]")];
  }

  /** A choice that is no longer offered, such as a pattern once patterns are off, hides nothing. */
  restore() {
    const stored = recall(STORED) ?? {};
    for (const select of this.#selects) {
      select.value = stored[select.dataset.filter] ?? "";
      if (select.selectedIndex < 0) select.value = "";
    }
    this.apply();
  }

  apply() {
    const chosen = this.#selects.filter(({ value }) => value);
    const cards = [...this.#home.querySelectorAll(".table-card")];
    for (const card of cards) card.hidden = !chosen.every(({ dataset, value }) => MATCHES[dataset.filter](card, value));
    if (cards.length) this.#home.querySelector(".lobby-empty").hidden = cards.some(({ hidden }) => !hidden);
  }

  #store() {
    keep(STORED, Object.fromEntries(this.#selects.map(({ dataset, value }) => [dataset.filter, value])));
    this.apply();
  }

  #clear() {
    for (const select of this.#selects) select.value = "";
    this.#store();
    this.#selects[0].focus();
  }
}
