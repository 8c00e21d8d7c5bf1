// Steps through a recorded round, by itself or a card at a time.
import { cardName } from "./cards.js";
import { byId, readJson, sleep } from "./dom.js";
import { Hands } from "./hands.js";
import { gettext, pgettext } from "./i18n.js";

const round = readJson("round");
const last = round.steps.length;
const hands = new Hands(byId("hands"));
const still = document.body.dataset.animations === "off";

/** How many cards are on the felt, or on their way to it. */
let position = 0;
/** Identifies the current run of Play, so that a paused run stops instead of continuing beside a new one. */
let run = null;
let drawing = Promise.resolve();

const upTo = (count) => (count === last ? round : { id: round.id, steps: round.steps.slice(0, count) });

function inWords(count) {
  if (!count) return gettext("No cards yet.");
  const { side, card, total, note } = round.steps[count - 1];
  return `${toHand(side, card && { card: cardName(card), total })} ${note} ${count === last ? round.verdict : ""}`;
}

function toHand(side, shown) {
  if (!shown) return side === "player" ? gettext("To player: a face-down card.") : gettext("To banker: a face-down card.");
  if (side === "player") return gettext("To player: {card}, making {total}.", shown);
  return gettext("To banker: {card}, making {total}.", shown);
}

function renderControls() {
  const play = position === last ? pgettext("replay", "Play again") : pgettext("replay", "Play");
  byId("play").textContent = run ? pgettext("replay", "Pause") : play;
  // Not `disabled`, which would drop the keyboard's focus at either end.
  byId("back").setAttribute("aria-disabled", position === 0);
  byId("forward").setAttribute("aria-disabled", position === last);
  byId("progress").textContent = gettext("Card {position} of {last}", { position, last });
  for (const [index, line] of document.querySelectorAll("#steps li").entries()) {
    line.ariaCurrent = index === position - 1 ? "step" : null;
  }
}

function goTo(count) {
  position = Math.max(0, Math.min(count, last));
  renderControls();
  const target = position;
  drawing = drawing.then(async () => {
    // Quick presses skip ahead instead of queueing animations.
    if (target !== position) return;
    await hands.show(upTo(target), { animated: !still });
    byId("announcer").textContent = inWords(target);
  });
  return drawing;
}

async function play() {
  const mine = (run = Symbol());
  await goTo(position === last ? 0 : position);
  while (run === mine && position < last) {
    await sleep(still ? 700 : 250);
    if (run === mine) await goTo(position + 1);
  }
  if (run === mine) stop();
}

function stop() {
  run = null;
  renderControls();
}

function step(by) {
  stop();
  goTo(position + by);
}

byId("play").addEventListener("click", () => (run ? stop() : play()));
byId("back").addEventListener("click", () => step(-1));
byId("forward").addEventListener("click", () => step(1));
byId("replay-controls").hidden = !last;
if (still || !last) goTo(last);
else play();
