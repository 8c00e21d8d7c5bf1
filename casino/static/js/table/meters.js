// The figures in the bar.
import { byId } from "../dom.js";
import { sum } from "./money.js";

/** Staff have no wallet, and so lack some meters. On a phone the type shrinks with `--length`, so that all fits. */
export function showMeters(texts, { sharingOneLine = false } = {}) {
  const meters = Object.entries(texts).map(([id, text]) => [byId(id), text]).filter(([meter]) => meter);
  const lengths = meters.map(([, text]) => text.length);
  for (const [meter, text] of meters) {
    if (meter.textContent !== text) meter.textContent = text;
  }
  meters[0][0].closest(".meters").style.setProperty("--length", sharingOneLine ? sum(lengths) : Math.max(...lengths));
}
