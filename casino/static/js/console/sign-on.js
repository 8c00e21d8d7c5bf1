// Who is signed on to the table, and the dialog that changes it.
import { byId } from "../dom.js";
import { gettext } from "../i18n.js";

let signOn = null;
let verb = "";

export function showSignOn(state) {
  ({ signOn } = state);
  const button = byId("sign-on");
  const label = signOn ? gettext("Dealer: {name}", signOn) : gettext("Sign on");
  button.querySelector("span").textContent = button.ariaLabel = button.title = label;
  button.classList.toggle("own", Boolean(signOn?.own));
}

function offer() {
  if (!signOn) return ["sign-on", gettext("Sign on"), gettext("Nobody is signed on. Sign on, so that the floor knows who is dealing.")];
  if (signOn.own) return ["sign-off", gettext("Sign off"), gettext("You are signed on as {name}.", signOn)];
  return ["sign-on", gettext("Take over"), gettext("{name} is signed on. Taking over signs them off.", signOn)];
}

/** The offer is fixed as the dialog opens, so its button cannot change its meaning under a finger. */
export function onSignOn(ask) {
  byId("sign-on").addEventListener("click", () => {
    [verb, byId("sign-on-submit").textContent, byId("sign-on-status").textContent] = offer();
    byId("sign-on-dialog").showModal();
  });
  byId("sign-on-dialog").addEventListener("submit", () => ask(verb));
}
