// Entries that have not reached the casino: showing them, and seeing that none is dropped unnoticed.
import { byId, element } from "../dom.js";
import { gettext, pgettext } from "../i18n.js";

const STORED = `unsent:${byId("console").dataset.table}`;
const SUITS = { s: "♠", h: "♥", d: "♦", c: "♣" };
const VERBS = {
  "new-shoe": pgettext("button", "New shoe"),
  "sign-on": gettext("Sign on"),
  "sign-off": gettext("Sign off"),
  open: gettext("Open betting"),
  close: gettext("Close betting"),
  undo: gettext("Undo card"),
  confirm: gettext("Confirm"),
  "cut-card": gettext("Cut card"),
  void: gettext("Ask for a void"),
  withdraw: pgettext("a request", "Withdraw"),
};

/** An entry that the casino has not read yet may not be a valid card. If not, it is shown as it was typed. */
const face = (text) => text.replace(/^(10|[2-9tjqka])([shdc])$/i, (_, rank, suit) => rank.toUpperCase().replace("T", "10") + SUITS[suit.toLowerCase()]);
const describe = ({ verb, values }) => VERBS[verb] ?? (verb === "burn" ? gettext("Burn {card}", { card: face(values.card) }) : face(values.card));

let unsent = [];

export function showUnsent(requests) {
  const wasEmpty = !unsent.length;
  unsent = requests;
  byId("unsent").hidden = !unsent.length;
  byId("unsent").querySelector("ol").replaceChildren(...unsent.map((request) => element("li", "", describe(request))));
  if (unsent.length || !wasEmpty) store(unsent.filter(({ verb }) => verb === "card").map(({ values }) => values));
}

/**
 * The cards that an earlier visit left unsent and that this round still lacks. A tablet may close a page without
 * asking. They are not sent now, since the dealer may have moved on.
 */
export function takeLeftBehind(round) {
  const left = stored().filter((entry) => entry.round === round?.id && entry.place >= round.steps.length);
  store([]);
  return left.map(({ card }) => face(card));
}

// Storage may be full or switched off, and dealing must go on without it.
function stored() {
  try {
    return JSON.parse(localStorage.getItem(STORED)) ?? [];
  } catch {
    return [];
  }
}

function store(cards) {
  try {
    if (cards.length) localStorage.setItem(STORED, JSON.stringify(cards));
    else localStorage.removeItem(STORED);
  } catch {}
}

addEventListener("beforeunload", (event) => unsent.length && event.preventDefault());
