// Where the player stands at one table just now: their stakes, what they may press, and the words for it.
// It changes nothing, and a tile makes a new one whenever it needs to know.
import { gettext } from "../i18n.js";
import { stakesOf } from "../live/own-bets.js";

const isEmpty = (stakes) => !Object.keys(stakes).length;

export class Standing {
  #state;
  #spots;
  #bets;
  #barred;
  #isLive;

  constructor({ state, spots, bets, awareness, isLive, timeIsUp }) {
    const barred = awareness.told.barred || bets.told.shutOut;
    [this.#state, this.#spots, this.#bets, this.#barred, this.#isLive] = [state, spots, bets, barred, isLive];
    const { round } = state;
    this.bettingIsOpen = round?.status === "open" && !timeIsUp;
    this.accepted = bets.acceptedOn(round);
    /** Once betting closes, unconfirmed chips are hidden until the next round, since they are not in this one. */
    this.unconfirmed = this.bettingIsOpen ? bets.slip.stakes : {};
    this.isSqueezing = bets.squeezesIn(round);
    /** Seconds until the house's minimum time per round allows a bet. More chips on the same round need no wait. */
    this.wait = bets.hasBetOn(round) ? 0 : awareness.secondsToNextRound;
  }

  get stakes() {
    const stakes = { ...this.accepted };
    for (const [spot, amount] of Object.entries(this.unconfirmed)) stakes[spot] = (stakes[spot] ?? 0) + amount;
    return stakes;
  }

  /** The last round's stakes, less the bets that are not on offer now. */
  get previous() {
    return stakesOf(this.#bets.told.finished?.bets.filter(({ spot }) => this.offers(spot)) ?? []);
  }

  offers(spot) {
    return spot in this.#spots && (this.#state.sideBetsOpen || !this.#spots[spot].side);
  }

  /** Why no chip can be placed now, if that is so. */
  get obstacle() {
    if (!("balance" in this.#bets.told)) return gettext("Staff can watch, but cannot bet.");
    if (!this.#isLive) return gettext("Not live: reconnecting");
    return this.#barred || this.#state.closed || (this.bettingIsOpen ? "" : gettext("Betting is not open."));
  }

  get allowed() {
    const { isBusy, slip } = this.#bets;
    const canBet = !isBusy && !this.obstacle;
    return {
      bet: canBet,
      confirm: canBet && slip.total > 0,
      rebet: canBet && isEmpty(this.stakes) && !isEmpty(this.previous),
      takeBack: !isBusy && (slip.total > 0 || (this.bettingIsOpen && !isEmpty(this.accepted))),
      turnOver: this.isSqueezing && !isBusy,
      leaveOthers: !isBusy,
      dismiss: true,
    };
  }

  get phase() {
    const [{ round, closed }, { isBusy, slip }] = [this.#state, this.#bets];
    if (!this.#isLive) return gettext("Not live: reconnecting");
    if (!round) return closed ? gettext("No round in play") : gettext("Waiting for the dealer");
    if (this.isSqueezing) return gettext("Your card to turn");
    if (round.squeeze) return gettext("Squeezing");
    if (this.#barred) return gettext("You cannot bet now");
    if (isBusy) return gettext("Sending…");
    if (!this.bettingIsOpen) return slip.total ? gettext("Unconfirmed chips wait") : gettext("No more bets");
    if (slip.total) return this.wait ? gettext("Wait {seconds} s", { seconds: this.wait }) : gettext("Confirm your bet");
    if (!isEmpty(this.accepted)) return gettext("Bet accepted");
    return closed ? gettext("No more bets") : gettext("Place your bets");
  }
}
