// Compares a proof with the shoe that its seeds make. A check with an empty `problem` has passed.
import { gettext, pgettext } from "../i18n.js";
import { burnSize, commitmentOf, deal, shuffle } from "./shoe.js";

const NONE = pgettext("verify", "none");
const WINNERS = { player: pgettext("winner", "player"), banker: pgettext("winner", "banker"), tie: pgettext("winner", "tie") };

const differs = (recorded, shuffled) => gettext("The record has {recorded}, the shuffle gives {shuffled}.", { recorded, shuffled });

function dealDown(proof, order, start) {
  const isLast = ({ position }) => proof.reshuffle || position >= order.length - proof.cut_card;
  const rounds = [deal(order, start)];
  while (!isLast(rounds.at(-1))) rounds.push(deal(order, rounds.at(-1).end));
  return rounds;
}

function roundProblem(round, due, previous) {
  if (!due) return gettext("This shoe has no such coup.");
  if (round.number <= previous) return gettext("It is repeated or out of order.");
  if (round.position !== due.position) {
    return gettext("It starts after {recorded} cards, but should start after {due}.", { recorded: round.position, due: due.position });
  }
  const [recorded, shuffled] = [round.cards.join(" "), due.cards.join(" ")];
  if (recorded !== shuffled) return differs(recorded || gettext("no cards"), shuffled);
  const neverSettled = round.status === "void" && round.winner === null;
  if (round.winner === due.winner || neverSettled) return "";
  const winners = { recorded: WINNERS[round.winner] ?? round.winner ?? NONE, due: WINNERS[due.winner] };
  return gettext("The recorded winner is {recorded}, the cards give {due}.", winners);
}

export async function check(proof) {
  const order = await shuffle(proof.seed, proof.client_seed, proof.decks);
  const digest = await commitmentOf(proof.seed);
  const due = dealDown(proof, order, proof.reshuffle ? 0 : burnSize(order[0]));
  // A private shoe that was never played was never burnt.
  const burnCard = !proof.reshuffle && (proof.cards_used || proof.rounds.length) ? order[0] : null;
  const burnt = burnCard ? burnSize(burnCard) : 0;

  const rounds = proof.rounds.map((round, index) => {
    const dealt = due[round.number - 1];
    return { ...round, dealt, problem: roundProblem(round, dealt, proof.rounds[index - 1]?.number ?? 0) };
  });
  const listed = rounds.map(({ number }) => number);
  const last = Math.max(proof.rounds_dealt, ...listed);
  const reached = due.filter(({ end }, index) => index < last || end <= proof.cards_used);
  reached.forEach((dealt, index) => {
    if (!listed.includes(index + 1)) rounds.push({ number: index + 1, dealt, problem: gettext("It is missing.") });
  });
  const used = reached.at(-1)?.end ?? burnt;
  const addsUp = proof.rounds_dealt === reached.length && proof.cards_used === used;
  const miscounted = gettext("Its counts of rounds and cards used are {rounds} and {cards}, but should be {dueRounds} and {dueCards}.", {
    rounds: proof.rounds_dealt,
    cards: proof.cards_used,
    dueRounds: reached.length,
    dueCards: used,
  });

  return {
    commitment: { digest, problem: digest === proof.commitment.toLowerCase() ? "" : gettext("It is not the SHA-256 of the seed.") },
    burn: {
      card: burnCard,
      burnt,
      problem: proof.burn_card === burnCard ? "" : differs(proof.burn_card ?? NONE, burnCard ?? NONE),
    },
    shoe: { used, problem: addsUp ? "" : miscounted },
    rounds: rounds.sort((one, other) => one.number - other.number),
    endedEarly: proof.rounds_dealt < due.length,
  };
}
