// Finds room for the large card. Each room is given with the width of the card that fits it.
const LARGEST = 290;
const GAP = 4;
/** What the buttons take, under the card or beside it. */
const [CONTROLS_HEIGHT, CONTROLS_WIDTH] = [58, 130];

function around(selector) {
  const boxes = [...document.querySelectorAll(selector)].map((node) => node.getBoundingClientRect()).filter((box) => box.width);
  const outermost = (pick, side) => [side, pick(...boxes.map((box) => box[side]))];
  const { min, max } = Math;
  return Object.fromEntries([outermost(min, "left"), outermost(min, "top"), outermost(max, "right"), outermost(max, "bottom")]);
}

function room({ left, top, right, bottom }, across = 0, down = 0) {
  const [width, height] = [right - left, bottom - top];
  const card = Math.max(40, Math.min((width - across) / 1.3, (height - down - 24) / 1.4, LARGEST));
  return { left, top, width, height, card, isWide: across > 0 };
}

/** A watcher's card lies over the spots and the chips, since betting has closed. The roads stay in view. */
export const roomToWatch = () => room(around("[data-spot], .controls"));

/** The squeezer's takes the best room that leaves both hands and the countdown in view. */
export function roomToSqueeze() {
  let boxes = [{ ...around("#felt"), bottom: innerHeight }];
  for (const kept of ["#hands .hand", "#phase"].map(around).filter(({ left }) => left < Infinity)) {
    boxes = boxes.flatMap((box) => [
      { ...box, top: Math.max(box.top, kept.bottom + GAP) },
      { ...box, left: Math.max(box.left, kept.right + GAP) },
      { ...box, right: Math.min(box.right, kept.left - GAP) },
    ]);
  }
  const rooms = boxes.flatMap((box) => [room(box, 0, CONTROLS_HEIGHT), room(box, CONTROLS_WIDTH, 0)]);
  // The earlier rooms are the more central, so a later one must be clearly better.
  return rooms.reduce((best, other) => (other.card > best.card * 1.08 ? other : best));
}
