// Finds room for the large card. Each room is given with the width of the card that fits it.
const LARGEST = 290;
/** What the hint and the buttons take, under the card or beside it. */
const [CONTROLS_HEIGHT, CONTROLS_WIDTH] = [92, 150];

function around(selector) {
  const boxes = [...document.querySelectorAll(selector)].map((node) => node.getBoundingClientRect()).filter((box) => box.width);
  const outermost = (pick, side) => [side, pick(...boxes.map((box) => box[side]))];
  const { min, max } = Math;
  return Object.fromEntries([outermost(min, "left"), outermost(min, "top"), outermost(max, "right"), outermost(max, "bottom")]);
}

function room({ left, top, right, bottom }, across = 0, down = 0) {
  const [width, height] = [right - left, bottom - top];
  const card = Math.max(40, Math.min((width - across) / 1.3, (height - down - 20) / 1.4, LARGEST));
  return { left, top, width, height, card, isWide: across > 0 };
}

/** A watcher's card lies over the spots, where betting has closed. */
export const roomToWatch = () => room(around("[data-spot]"));

/** The squeezer's takes the best room that leaves both hands and the countdown in view. */
export function roomToSqueeze() {
  const [kept, felt] = [around("#hands .hand, #phase"), around("#felt")];
  const screen = { left: 0, top: Math.max(0, felt.top), right: document.documentElement.clientWidth, bottom: innerHeight };
  const fits = (box) => [room(box, 0, CONTROLS_HEIGHT), room(box, CONTROLS_WIDTH, 0)];
  const best = (rooms) => rooms.reduce((one, other) => (other.card > one.card ? other : one));
  const below = best(fits({ ...felt, top: kept.bottom + 4, bottom: screen.bottom }));
  const beside = [{ ...screen, left: kept.right + 4 }, { ...screen, right: kept.left - 4 }].flatMap(fits);
  return below.card > LARGEST / 2 ? below : best([below, ...beside]);
}
