// What the dealer says. Each line names its English clip, and has its words in the page's language.
import { pgettext } from "../i18n.js";

const line = (clip, words) => ({ clip, words });

export const INVITATION = line("place-your-bets", pgettext("spoken", "Place your bets, please."));

/** By the name of their cue. */
export const NOTICES = {
  closed: line("no-more-bets", pgettext("spoken", "No more bets.")),
  lastRound: line("last-hand", pgettext("spoken", "Last hand of the shoe.")),
  newShoe: line("new-shoe", pgettext("spoken", "New shoe.")),
};

export const VERDICTS = {
  player: line("player-wins", pgettext("spoken", "Player wins.")),
  banker: line("banker-wins", pgettext("spoken", "Banker wins.")),
  tie: line("tie", pgettext("spoken", "It's a tie.")),
  void: line("void", pgettext("spoken", "This round is void.")),
};

const TOTALS = {
  player: (values) => pgettext("spoken", "Player, {total}.", values),
  banker: (values) => pgettext("spoken", "Banker, {total}.", values),
  "player-natural": (values) => pgettext("spoken", "Player, natural {total}.", values),
  "banker-natural": (values) => pgettext("spoken", "Banker, natural {total}.", values),
};

export function totalOf(side, total, isNatural) {
  const call = isNatural ? `${side}-natural` : side;
  return line(`${call}-${total}`, TOTALS[call]({ total }));
}
