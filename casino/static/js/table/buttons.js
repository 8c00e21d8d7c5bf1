// The betting buttons. Each names, in data-action, the seat's method that it calls.
import { gettext } from "../i18n.js";

const buttons = document.querySelectorAll("[data-action]");
const deal = document.querySelector('[data-action="deal"]');

export function onButton(act) {
  for (const button of buttons) {
    const { action } = button.dataset;
    button.addEventListener("click", ({ detail: clicks }) => {
      const doubleClickedDeal = clicks > 1 && /deal/i.test(action);
      if (!doubleClickedDeal) act(action);
    });
  }
}

/** `wait` is the seconds until the next round may start. */
export function showButtons(allowed, wait) {
  // Not `disabled`, which would throw a keyboard player's focus away.
  for (const button of buttons) button.setAttribute("aria-disabled", !allowed[button.dataset.action]);
  if (wait) deal.dataset.wait = gettext("in {seconds} s", { seconds: wait });
  else delete deal.dataset.wait;
}
