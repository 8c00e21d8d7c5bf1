// The Shoe and fairness panel. It mirrors the shoe corner, which changes only after a round's cards are shown.
import { byId } from "../dom.js";
import { gettext } from "../i18n.js";
import { newKey, Refused, send } from "../transport.js";

const form = byId("client-seed");
const answer = byId("client-seed-answer");
let shown = null;

function mirror() {
  const facts = byId("shoe-status").querySelector("template");
  // Redrawing the same facts would drop a selection of the commitment.
  if (facts.innerHTML === shown?.innerHTML) return;
  byId("shoe-facts").replaceChildren(facts.content.cloneNode(true));
  shown = facts;
  if (form) form.hidden = !("unbegun" in facts.dataset);
}

function say(text, className = "") {
  answer.textContent = text;
  answer.className = className;
  if (text) answer.scrollIntoView({ block: "nearest" });
}

async function setClientSeed(event) {
  event.preventDefault();
  const seed = event.submitter?.name === "random" ? newKey() : form.elements.client_seed.value;
  say("");
  try {
    await send("POST", form.action, { client_seed: seed, commitment: shown.dataset.commitment });
    form.reset();
    say(gettext("Your client seed is set for this shoe."), "notice");
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    say(error.message, "notice error");
  }
  // This makes each of the player's open tables refresh, including this one unless it is dealing.
  new BroadcastChannel("balance").postMessage("changed");
}

mirror();
new MutationObserver(mirror).observe(byId("shoe-status"), { childList: true });
if (form) {
  form.addEventListener("submit", setClientSeed);
  byId("fairness").addEventListener("opened", () => say(""));
}
