// Entries that have not reached the casino: showing them, and seeing that none is dropped unnoticed.
import { byId, element } from "../dom.js";

const STORED = `unsent:${byId("console").dataset.table}`;
const SUITS = { s: "♠", h: "♥", d: "♦", c: "♣" };
const VERBS = {
  "new-shoe": "New shoe",
  open: "Open betting",
  close: "Close betting",
  undo: "Undo card",
  confirm: "Confirm",
  "cut-card": "Cut card",
  void: "Ask for a void",
  withdraw: "Withdraw",
};

/** An entry that the casino has not read yet may not be a valid card. If not, it is shown as it was typed. */
const face = (text) => text.replace(/^(10|[2-9tjqka])([shdc])$/i, (_, rank, suit) => rank.toUpperCase().replace("T", "10") + SUITS[suit.toLowerCase()]);
const describe = ({ verb, values }) => VERBS[verb] ?? `${verb === "burn" ? "Burn " : ""}${face(values.card)}`;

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
