// The dialog in which a player types a chip's amount, from table/_own_chip.html.
import { byId } from "./dom.js";
import { gettext } from "./i18n.js";
import { parse, plain } from "./money.js";

export class TypedChip {
  #dialog = byId("own-chip-dialog");
  #field = byId("own-chip-amount");
  #fault;

  /** `fault` says why an amount cannot be a chip, or gives "". It is given null for text that is no amount. */
  constructor(fault, onTyped) {
    this.#fault = fault;
    this.#dialog.addEventListener("submit", (event) => {
      event.preventDefault();
      const amount = parse(this.#field.value);
      this.#complain(this.#fault(amount));
      if (this.#fault(amount)) return this.#field.focus();
      this.#dialog.close();
      onTyped(amount);
    });
    this.#field.addEventListener("input", () => this.#complain(""));
  }

  /** `hint` says which amounts will do. */
  ask(current, hint) {
    this.#field.value = current ? plain(current).replace(/\.0+$/, "") : "";
    byId("own-chip-range").textContent = hint;
    this.#complain("");
    this.#dialog.showModal();
    this.#field.select();
  }

  #complain(text) {
    byId("own-chip-error").textContent = text;
    this.#field.setAttribute("aria-invalid", Boolean(text));
  }
}

export const notAnAmount = (example) => gettext("Type an amount in figures, such as {example}.", { example: plain(example) });
