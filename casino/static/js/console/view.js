// Draws the console from the server's state.
import { cardName } from "../cards.js";
import { byId, element } from "../dom.js";
import { Hands } from "../hands.js";
import { gettext, ngettext } from "../i18n.js";
import { prompt } from "./prompt.js";

const hands = new Hands(byId("hands"));
let drawing = Promise.resolve();

export const control = (name) => document.querySelector(`[data-does="${name}"]`);

export function showNotice(id, text) {
  byId(id).hidden = !text;
  const line = byId(id).querySelector("span");
  if (line.textContent !== text) line.textContent = text;
}

function showShoe({ shoe, round }) {
  const ending = shoe?.isLast ? gettext("Last coup") : shoe?.cutCardOut && gettext("One more coup follows");
  const facts = shoe
    ? [
        round && gettext("Round {id}", { id: round.id }),
        gettext("Coup {number} of shoe {shoe}", { number: shoe.number, shoe: shoe.id }),
        shoe.burn && gettext("Burn: {card}", { card: cardName(shoe.burn.card) }),
      ]
    : [gettext("No shoe")];
  byId("shoe-facts").replaceChildren(facts.filter(Boolean).join(" · "), ending ? element("strong", "", ` · ${ending}`) : "");
  Object.assign(byId("shoe-used"), { max: shoe?.size ?? 1, value: shoe?.used ?? 0 });
}

function showStakes(staked) {
  const tiles = staked.map(({ spot, name, amount, players }) => {
    const count = element("small", "", players ? ngettext("{count} player", "{count} players", players) : gettext("no bets"));
    const tile = element("div", players ? "" : "bare", element("dt", "", name), element("dd", "", amount, count));
    tile.dataset.staked = spot;
    return tile;
  });
  byId("stakes").replaceChildren(...tiles);
}

function showHands({ round, last }) {
  const isPast = round?.status !== "closed";
  const shown = isPast ? last : round;
  byId("hands").classList.toggle("past", isPast);
  drawing = drawing.then(async () => {
    if (!shown) return hands.clear();
    await hands.show(shown, { animated: false });
    if (!isPast) return;
    if (shown.verdict) hands.say(gettext("Round {id}: {verdict}", shown), "");
    else hands.say(gettext("Round {id}: void", shown), gettext("Stakes were returned."));
  });
}

/** `local` is what only this console knows. */
export function render(state, local) {
  const { shoe, round, void: asked, declined } = state;
  const { burning, offline, declineRead, cardsEntered } = local;
  const [open, dealing] = [round?.status === "open", round?.status === "closed"];
  prompt(state, local).forEach((text, index) => {
    const line = byId(["prompt", "advice"][index]);
    if (line.textContent !== text) line.textContent = text; // Only on a change, or a screen reader would repeat it at every bet.
  });
  byId("cloth").dataset.next = dealing && !burning && !offline ? (round.next ?? "complete") : "";
  byId("cloth").classList.toggle("offline", offline);
  showShoe(state);
  showHands(state);
  showStakes(state.staked);
  showNotice("void-waiting", asked ? gettext("Waiting for a manager to agree to a void: {reason}", asked) : "");
  showNotice("void-declined", declined && declined.id !== declineRead ? gettext("{by} declined the void: {reason}", declined) : "");
  const allowed = {
    open: shoe && !round && !state.closed,
    close: open,
    undo: dealing && cardsEntered,
    confirm: dealing && !round.next && !asked && cardsEntered === round.steps.length,
    newShoe: !round || (round.untouched && !state.hasBets && !cardsEntered),
    burn: shoe?.canBurn && !cardsEntered,
    cutCard: round,
    askVoid: round && !asked,
  };
  for (const [name, isAllowed] of Object.entries(allowed)) control(name).disabled = !isAllowed;
  byId("keypad").disabled = !(burning || (dealing && (round.next || cardsEntered < round.steps.length)));
  control("withdraw").hidden = !asked?.own;
  control("newShoe").classList.toggle("primary", !shoe);
  control("burn").textContent = shoe?.burn && shoe.canBurn ? gettext("Correct burn") : gettext("Record burn");
  control("burn").ariaPressed = burning;
  control("cutCard").ariaPressed = Boolean(shoe?.cutCardOut);
}
