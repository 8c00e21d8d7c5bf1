// The result dialog, and the same in words for screen readers.
import { byId, element } from "../dom.js";
import { gettext } from "../i18n.js";
import { display, signed, sum } from "../money.js";
import { animate } from "../motion.js";

const OUTCOMES = { win: gettext("WIN"), no_win: gettext("NO WIN"), push: gettext("PUSH") };
/** A phone may not have room for every bet, so those that brought something back come first. */
const ORDER = ["win", "push", "no_win"];
const dialog = byId("result");
let closing;

export const netOf = (bets) => sum(bets.map(({ stake, returned }) => returned - stake));

export function announce(text) {
  byId("announcer").textContent = text;
}

function row({ name, stake, returned, commission, result }) {
  const amount = element("td", "", signed(returned - stake));
  if (commission) amount.append(element("small", "", gettext("after {amount} commission", { amount: display(commission) })));
  const outcome = element("td", `outcome ${result}`, OUTCOMES[result]);
  return element("tr", "", element("th", "", `${name} `, element("span", "", display(stake))), outcome, amount);
}

/** A fleeting result closes by itself. An earlier one was not dealt just now on this page, and says so. */
export function showResult({ id, verdict, winner, bets }, balance, { fleeting, earlier }) {
  closeResult();
  if (fleeting) closing = setTimeout(closeResult, 4000 + 700 * bets.length);
  const net = netOf(bets);
  dialog.dataset.winner = winner;
  dialog.querySelector("h2").textContent = verdict;
  dialog.querySelector(".result-round").textContent = earlier
    ? gettext("Round {number}, your last here", { number: id })
    : gettext("Round {number}", { number: id });
  const lines = [...bets].sort((a, b) => ORDER.indexOf(a.result) - ORDER.indexOf(b.result) || b.stake - a.stake);
  dialog.querySelector("tbody").replaceChildren(...lines.map(row));
  dialog.querySelector(".result-net b").textContent = signed(net);
  // A round that gave back no more than it took is not a win, whatever single bets did.
  dialog.classList.toggle("celebrate", net > 0 && !earlier);
  // Not show(), which would move the focus away from the button that the player will press next.
  dialog.open = true;
  dialog.scrollTop = 0;
  animate(dialog, [{ opacity: 0, scale: net > 0 ? 0.8 : 1, offset: 0 }], 220);
  const said = ({ name, result }) => gettext("{spot}: {outcome}.", { spot: name, outcome: OUTCOMES[result].toLowerCase() });
  const values = { verdict, bets: bets.map(said).join(" "), net: signed(net), balance: display(balance) };
  announce(
    earlier
      ? gettext("Your last round: {verdict}. {bets} Net {net}. Balance {balance}.", values)
      : gettext("{verdict}. {bets} Net {net}. Balance {balance}.", values),
  );
}

export function closeResult() {
  clearTimeout(closing);
  dialog.open = false;
}

dialog.addEventListener("click", closeResult);
