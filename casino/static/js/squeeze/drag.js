// Turns a finger's or a mouse's drag into a peel and a direction.
import { between } from "./card.js";
import { radians, reach } from "./fold.js";

/** How far from the card's centre, across and down, its sides and corners begin. */
const [SIDE, END] = [20, 36];
const MOST_TILT = 30;

const directionOf = (x, y) => (Math.atan2(x, -y) * 180) / Math.PI;
const inwards = (offset, zone) => (Math.abs(offset) > zone ? -Math.sign(offset) : 0);

export function followDrags(node, { onPull, onRelease }) {
  let drag = null;

  node.addEventListener("pointerdown", ({ pointerId, button, clientX, clientY }) => {
    if (drag || button) return;
    // The only measuring of the page. Moves need none.
    const { x, y, width, height } = node.getBoundingClientRect();
    const unit = width / 100;
    const across = inwards((clientX - x - width / 2) / unit, SIDE);
    const down = inwards((clientY - y - height / 2) / unit, END);
    drag = { pointerId, clientX, clientY, unit, from: across || down ? directionOf(across, down) : null };
    node.setPointerCapture(pointerId);
    node.classList.add("handled");
  });
  node.addEventListener("keyup", () => node.classList.remove("handled"));

  node.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (pointerId !== drag?.pointerId) return;
    const [x, y] = [(clientX - drag.clientX) / drag.unit, (clientY - drag.clientY) / drag.unit];
    const length = Math.hypot(x, y);
    if (drag.from === null && length < 4) return;
    // A drag from the middle lifts whatever lies behind it.
    drag.from ??= Math.round(directionOf(x, y) / 45) * 45;
    // The fold leans towards the finger's path, but stiffly, or it would shake at the start of a drag.
    const lean = (between(drag.from, directionOf(x, y)) * length) / (length + 40);
    const direction = drag.from + Math.max(-MOST_TILT, Math.min(lean, MOST_TILT));
    const pull = x * Math.sin(radians(direction)) - y * Math.cos(radians(direction));
    onPull((50 * pull) / reach(direction), direction);
  });

  for (const type of ["pointerup", "lostpointercapture"]) {
    node.addEventListener(type, ({ pointerId }) => {
      if (pointerId !== drag?.pointerId) return;
      drag = null;
      onRelease({ wasMeant: type === "pointerup" });
    });
  }

  /** Ends the drag, so that a finger that is still down does not pull the next card. */
  return () => (drag = null);
}
