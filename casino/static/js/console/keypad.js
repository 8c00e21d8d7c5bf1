// The three ways a card comes in: the keypad, a keyboard, and a scanner that types.
import { byId } from "../dom.js";
import { forgetPress, onPressed } from "./taps.js";

const keys = [...byId("keypad").querySelectorAll("button")];
const field = byId("card");
let chosen = {};

function choose(parts) {
  chosen = parts;
  for (const key of keys) key.ariaPressed = Object.entries(key.dataset).some(([part, value]) => chosen[part] === value);
}

/** Forget a card that is half tapped or half typed. Says whether there was one. */
export function forgetHalfCard() {
  const wasBegun = Boolean(chosen.rank || chosen.suit || field.value.trim());
  choose({});
  field.value = "";
  return wasBegun;
}

/** On the keypad, a rank and a suit in either order make a card. */
export function onCard({ tapped, typed }) {
  for (const key of keys) {
    onPressed(key, () => {
      const { rank, suit } = { ...chosen, ...key.dataset };
      choose(rank && suit ? {} : { rank, suit });
      if (rank && suit) tapped(rank + suit);
    });
  }
  // Typing goes to the field wherever the focus was, or a scanner's Enter would press the last button used.
  document.addEventListener("keydown", (event) => {
    const isText = /^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey;
    if (isText && !document.querySelector("dialog[open]")) field.focus({ preventScroll: true });
  });
  byId("typed").addEventListener("submit", (event) => {
    event.preventDefault();
    const cards = field.value.split(/[\s,;]+/).filter(Boolean);
    forgetHalfCard();
    forgetPress();
    for (const card of cards) typed(card);
  });
}
