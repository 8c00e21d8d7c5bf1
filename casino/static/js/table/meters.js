// The figures in the bar, and other text that shrinks to fit.
import { byId } from "../dom.js";
import { display } from "../money.js";

/** Tells the style sheets how wide the text is, in digits. A Chinese character is nearly two. */
export function noteLength(node, text) {
  node.style.setProperty("--length", text.length + 0.7 * (text.match(/\p{Script=Han}/gu)?.length ?? 0));
}

/** The figures of one line. Staff have no wallet, and so lack some meters. */
export function showMeters(texts) {
  const meters = Object.entries(texts).map(([id, text]) => [byId(id), text]).filter(([meter]) => meter);
  for (const [meter, text] of meters) {
    if (meter.textContent !== text) meter.textContent = text;
  }
  noteLength(meters[0][0].closest(".meters"), meters.map(([, text]) => text).join(""));
}

/** The document gets a "balance" event, which a framed page passes on. */
export function showMoney(balance, staked) {
  showMeters({ balance: display(balance), "total-bet": display(staked) });
  document.dispatchEvent(new CustomEvent("balance", { detail: balance }));
}
