// The pace of the table. It follows the data-speed, data-animations and data-no-turbo attributes of the page.
import { sleep } from "./dom.js";

const reduced = matchMedia("(prefers-reduced-motion: reduce)");
const { dataset } = document.body;

// Dealing without animations is even faster than Turbo, so a house that forbids Turbo forbids that too.
const mayHurry = () => !("noTurbo" in dataset);
const paced = (ms) => (dataset.speed === "turbo" && mayHurry() ? ms * 0.3 : ms);
const switchedOff = () => (dataset.animations === "off" && mayHurry()) || document.hidden;

/** Reduced motion keeps the pauses, so that cards still arrive one by one. */
export async function pause(ms) {
  if (!switchedOff()) await sleep(paced(ms));
}

/** How long a movement of `ms` lasts at the player's pace. It is 0 where nothing may move. */
export const duration = (ms) => (switchedOff() || reduced.matches || dataset.animations === "off" ? 0 : paced(ms));

export async function animate(node, frames, ms, easing = "ease-out") {
  if (switchedOff()) return;
  if (duration(ms)) node.animate(frames, { duration: paced(ms), easing });
  await sleep(paced(ms));
}

/** The `translate` that would put `node` on top of `other`. */
export function offsetTo(node, other) {
  const [from, to] = [node.getBoundingClientRect(), other.getBoundingClientRect()];
  const x = to.x + to.width / 2 - from.x - from.width / 2;
  return `${x}px ${to.y + to.height / 2 - from.y - from.height / 2}px`;
}
