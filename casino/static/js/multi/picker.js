// The dialog for choosing tables: the lobby's cards, each with a tick box.
import { byId } from "../dom.js";
import { gettext } from "../i18n.js";
import { Tables } from "../lobby/tables.js";

const dialog = byId("picker");
const most = Number(dialog.dataset.most);
const tables = new Tables(dialog.querySelector("[data-source]"), onDrawn);
const boxes = () => [...dialog.querySelectorAll('[name="tables"]')];
const idOf = (node) => node.closest("[data-id]").dataset.id;
/** The ids of the ticked tables, which outlast a fresh drawing of the cards. */
let picked;

function onDrawn() {
  for (const box of boxes()) box.checked = picked.has(idOf(box));
  count();
}

function count() {
  picked = new Set(boxes().filter(({ checked }) => checked).map(idOf));
  for (const box of boxes()) box.disabled = !box.checked && picked.size >= most;
  byId("picked").textContent = gettext("{count} of {most} chosen", { count: picked.size, most });
  byId("show-picked").disabled = false;
}

for (const opener of document.querySelectorAll('[data-opens="picker"]')) {
  opener.addEventListener("click", () => {
    picked = new Set([...document.querySelectorAll(".tile")].map(idOf));
    dialog.showModal();
    tables.fetch();
  });
}
dialog.addEventListener("change", ({ target }) => target.name === "tables" && count());
dialog.addEventListener("close", () => tables.stop());
