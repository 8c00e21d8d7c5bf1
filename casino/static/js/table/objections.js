// Why chips cannot be placed, or were not played.
import { gettext } from "../i18n.js";
import { display, sum } from "../money.js";
import { setup } from "./setup.js";

/** The table may have changed by the time these refusals are shown, so they are reworded to describe the request. */
export const REWORDED = {
  too_fast: gettext("The next round cannot start yet. Your chips will wait."),
  table_closed: gettext("Play was stopped, so your bet was not placed."),
  betting_closed: gettext("That came after betting had closed, so nothing changed."),
};

/** These refusals need no message, since the refreshed page shows the reality check, the break or the reservation. */
export const SHOWN_BY_THE_PAGE = ["reality_check", "player_blocked", "table_reserved"];
export const NEW_MAXIMUMS = gettext("Your maximums have changed. Look them over before you bet.");
export const sameMaximums = (one = {}, other = {}) => JSON.stringify(one) === JSON.stringify(other);

const OPPOSITE = { player: "banker", banker: "player" };

/** A message and its spot, or null. The server checks all of this again. Checking here only spares the player a wait. */
export function objectionTo(move, { state, stakes, slip, terms = setup }) {
  const { spots, noOppositeBets } = terms;
  for (const [spot, amount] of Object.entries(move)) {
    if (!(spot in spots)) return [gettext("One of those bets is no longer open to you."), spot];
    if (noOppositeBets && OPPOSITE[spot] in { ...stakes, ...move }) {
      return [gettext("At this table you cannot bet on both Banker and Player in one round."), spot];
    }
    const { name, maximum, side } = spots[spot];
    if (side && !state.sideBetsOpen) return [gettext("Side bets have stopped for this shoe."), spot];
    if ((stakes[spot] ?? 0) + amount > maximum) {
      return [gettext("The maximum on {spot} is {limit}.", { spot: name, limit: display(maximum) }), spot];
    }
  }
  if (slip.total + sum(Object.values(move)) <= state.balance) return null;
  return [gettext("Your balance of {balance} does not cover that.", { balance: display(state.balance) }), Object.keys(move)[0]];
}
