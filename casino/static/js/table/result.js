// The result dialog, and the same in words for screen readers.
import { byId, element } from "../dom.js";
import { animate } from "../motion.js";
import { display, signed, sum } from "./money.js";

const OUTCOMES = { win: "WIN", no_win: "NO WIN", push: "PUSH" };
const dialog = byId("result");
let closing;

export const netOf = (bets) => sum(bets.map(({ stake, returned }) => returned - stake));

export function announce(text) {
  byId("announcer").textContent = text;
}

function row({ name, stake, returned, commission, result }) {
  const amount = element("td", "", signed(returned - stake));
  if (commission) amount.append(element("small", "", `after ${display(commission)} commission`));
  const outcome = element("td", `outcome ${result}`, OUTCOMES[result]);
  return element("tr", "", element("th", "", `${name} ${display(stake)}`), outcome, amount);
}

/**
 * A fleeting result closes by itself, so as not to hide the spots from the next bet. An earlier one was not dealt
 * just now on this page, and says so.
 */
export function showResult({ id, verdict, bets }, balance, { fleeting, earlier }) {
  closeResult();
  if (fleeting) closing = setTimeout(closeResult, 4000 + 700 * bets.length);
  const net = netOf(bets);
  dialog.querySelector("h2").textContent = verdict;
  dialog.querySelector(".result-round").textContent = earlier ? `Round ${id}, your last here` : `Round ${id}`;
  dialog.querySelector("tbody").replaceChildren(...bets.map(row));
  dialog.querySelector(".result-net").replaceChildren(element("span", "", "Net"), element("span", "", signed(net)));
  // A round that gave back no more than it took is not a win, whatever single bets did.
  dialog.classList.toggle("celebrate", net > 0 && !earlier);
  // Not show(), which would move the focus away from the button that the player will press next.
  dialog.open = true;
  animate(dialog, [{ opacity: 0, scale: net > 0 ? 0.8 : 1, offset: 0 }], 220);
  const each = bets.map(({ name, result }) => `${name}: ${OUTCOMES[result].toLowerCase()}.`).join(" ");
  announce(`${earlier ? "Your last round: " : ""}${verdict}. ${each} Net ${signed(net)}. Balance ${display(balance)}.`);
}

export function closeResult() {
  clearTimeout(closing);
  dialog.open = false;
}

dialog.addEventListener("click", closeResult);
