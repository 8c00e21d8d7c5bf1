// Draws the console from the server's state.
import { cardName } from "../cards.js";
import { trouble } from "../connection.js";
import { byId, element } from "../dom.js";
import { Hands } from "../hands.js";

const SIDES = { player: "Player", banker: "Banker" };
const hands = new Hands(byId("hands"));
let drawing = Promise.resolve();

export const control = (name) => document.querySelector(`[data-does="${name}"]`);

export function showNotice(id, text) {
  byId(id).hidden = !text;
  const line = byId(id).querySelector("span");
  if (line.textContent !== text) line.textContent = text;
}

function prompt({ shoe, round, last, closed, void: asked }, { burning, offline }) {
  if (offline) return [trouble(), `${burning ? "Enter the burn card." : "This may be out of date."} What you enter is sent once it is back.`];
  if (burning) return ["Enter the burn card", shoe.burn ? `It replaces the ${cardName(shoe.burn.card)}.` : "The one card that is turned up."];
  if (!round && closed) return ["No round in play", closed];
  if (!shoe) return ["Start a new shoe", `${last ? "The shoe is finished. " : ""}Shuffle and cut, then press New shoe.`];
  if (!round) return ["No round in play", "Open betting when you are ready."];
  const burn = shoe.burn && shoe.canBurn ? `${cardName(shoe.burn.card)}: burn ${shoe.burn.more} more. ` : "";
  if (round.status === "open" && closed) return ["No more bets are taken", `${closed} Close betting and finish this round.`];
  if (round.status === "open") return ["Betting is open", `${burn}Close betting before the first card.`];
  if (!round.next) return [round.outcome, `The round is complete. ${asked ? "It waits on the void." : "Check the cards, then confirm."}`];
  const held = round.steps.filter(({ side }) => side === round.next).length;
  return [`${SIDES[round.next]} draws next`, `${burn}${SIDES[round.next]}'s ${["first", "second", "third"][held]} card`];
}

function showShoe({ shoe, round }) {
  const ending = shoe?.isLast ? "Last coup" : shoe?.cutCardOut && "One more coup follows";
  const facts = shoe ? [round && `Round ${round.id}`, `Coup ${shoe.number} of shoe ${shoe.id}`, shoe.burn && `Burn: ${cardName(shoe.burn.card)}`] : ["No shoe"];
  byId("shoe-facts").replaceChildren(facts.filter(Boolean).join(" · "), ending ? element("strong", "", ` · ${ending}`) : "");
  Object.assign(byId("shoe-used"), { max: shoe?.size ?? 1, value: shoe?.used ?? 0 });
}

function showStakes(staked) {
  const tiles = staked.map(({ spot, name, amount, players }) => {
    const count = element("small", "", players ? `${players} player${players > 1 ? "s" : ""}` : "no bets");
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
    if (isPast) hands.say(`Round ${shown.id}: ${shown.verdict || "void"}`, shown.verdict ? "" : "Stakes were returned.");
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
  showNotice("void-waiting", asked ? `Waiting for a manager to agree to a void: ${asked.reason}` : "");
  showNotice("void-declined", declined && declined.id !== declineRead ? `${declined.by} declined the void: ${declined.reason}` : "");
  const allowed = {
    open: shoe && !round && !state.closed,
    close: open,
    undo: dealing && cardsEntered,
    confirm: dealing && !round.next && !asked && cardsEntered === round.steps.length,
    newShoe: !round || (open && !state.hasBets),
    burn: shoe?.canBurn && !cardsEntered,
    cutCard: round,
    askVoid: round && !asked,
  };
  for (const [name, isAllowed] of Object.entries(allowed)) control(name).disabled = !isAllowed;
  byId("keypad").disabled = !(burning || (dealing && (round.next || cardsEntered < round.steps.length)));
  control("withdraw").hidden = !asked?.own;
  control("newShoe").classList.toggle("primary", !shoe);
  control("burn").textContent = shoe?.burn && shoe.canBurn ? "Correct burn" : "Record burn";
  control("burn").ariaPressed = burning;
  control("cutCard").ariaPressed = Boolean(shoe?.cutCardOut);
}
