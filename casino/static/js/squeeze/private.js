// The squeeze at a private table. The round has settled, so this only chooses when the page shows each card.
import { markInHand, stage } from "./stage.js";

/** Places in the dealing order: Player's two cards, Banker's two, then each third card. */
const TURNING_ORDER = [0, 2, 1, 3, 4, 5];

/** Turns the round's cards, but leaves its verdict unsaid. The player squeezes the hand that they favoured, or both. */
export async function squeezeThrough(hands, { id, steps, bets }) {
  const stakeOn = (side) => bets.find(({ spot }) => spot === side)?.stake ?? 0;
  const largest = Math.max(stakeOn("player"), stakeOn("banker"));
  const shown = steps.slice(0, 4).map(({ side }) => ({ side }));
  let isSkipped = false;
  for (const place of TURNING_ORDER.slice(0, steps.length)) {
    const { side, card: face } = steps[place];
    shown[place] = { side };
    await hands.show({ id, steps: shown });
    if (!isSkipped && stakeOn(side) === largest) {
      markInHand(hands.card(place));
      await new Promise((onTurn) => {
        const onSkip = () => {
          isSkipped = true;
          onTurn();
        };
        stage.show({ isMine: true, peel: 0, direction: 0, face, onTurn, onSkip });
      });
      stage.show(null);
    }
    shown[place] = steps[place];
    await hands.show({ id, steps: shown });
  }
}
