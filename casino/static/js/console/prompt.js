// What the console tells the dealer to do next.
import { cardName } from "../cards.js";
import { trouble } from "../connection.js";
import { gettext, language } from "../i18n.js";

const DRAWS = { player: gettext("Player draws next"), banker: gettext("Banker draws next") };
const CARDS = {
  player: [gettext("Player's first card"), gettext("Player's second card"), gettext("Player's third card")],
  banker: [gettext("Banker's first card"), gettext("Banker's second card"), gettext("Banker's third card")],
};

/** A heading, and the advice under it. */
export function prompt(state, local) {
  const [heading, ...sentences] = choose(state, local);
  return [heading, sentences.filter(Boolean).join(language.startsWith("zh") ? "" : " ")];
}

function choose({ shoe, round, last, closed, void: asked }, { burning, offline }) {
  if (offline) {
    const doubt = burning ? gettext("Enter the burn card.") : gettext("This may be out of date.");
    return [trouble(), doubt, gettext("What you enter is sent once it is back.")];
  }
  if (burning) {
    const which = shoe.burn ? gettext("It replaces the {card}.", { card: cardName(shoe.burn.card) }) : gettext("The one card that is turned up.");
    return [gettext("Enter the burn card"), which];
  }
  if (!round && closed) return [gettext("No round in play"), closed];
  if (!shoe) return [gettext("Start a new shoe"), last && gettext("The shoe is finished."), gettext("Shuffle and cut, then press New shoe.")];
  if (!round) return [gettext("No round in play"), gettext("Open betting when you are ready.")];
  const burn = shoe.burn && shoe.canBurn && gettext("{card}: burn {more} more.", { card: cardName(shoe.burn.card), more: shoe.burn.more });
  if (round.status === "open") {
    if (closed) return [gettext("No more bets are taken"), closed, gettext("Close betting and finish this round.")];
    const closing = round.dueAt ? gettext("Wait for the countdown, or close betting early.") : gettext("Close betting before the first card.");
    return [gettext("Betting is open"), burn, closing];
  }
  if (!round.next) return [round.outcome, gettext("The round is complete."), asked ? gettext("It waits on the void.") : gettext("Check the cards, then confirm.")];
  const held = round.steps.filter(({ side }) => side === round.next).length;
  return [DRAWS[round.next], burn, CARDS[round.next][held]];
}
