// The lobby inside a game. It is live only while it is open.
import { byId } from "../dom.js";
import { Tables } from "./tables.js";

const dialog = byId("switcher");
const form = dialog.querySelector("form");
const here = () => dialog.querySelector(`.table-card[data-id="${dialog.dataset.table}"] h2 a`);
const tables = new Tables(dialog.querySelector("[data-source]"), () => here()?.setAttribute("aria-current", "page"));

dialog.addEventListener("opened", () => tables.fetch());
dialog.addEventListener("close", () => tables.stop());
if (dialog.open) tables.fetch();

// Going to another table leaves this one first, as the bar's own button does. Opening a new tab does not.
dialog.addEventListener("click", (event) => {
  const link = event.target.closest(".table-card h2 a, form a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link === here()) return dialog.close();
  form.elements.to.value = link.closest(".table-card")?.dataset.slug ?? "";
  form.requestSubmit();
});
