// The published shuffle and the drawing rules, written from their description. It shares no code with the dealer.
import { fromHex, hmac, sha256, toHex } from "./hash.js";

const RANKS = "A23456789TJQK";
const DECK = [..."shdc"].flatMap((suit) => [...RANKS].map((rank) => rank + suit));

export const commitmentOf = async (seed) => toHex(await sha256(fromHex(seed)));

async function* words(seed, clientSeed) {
  for (let k = 0; ; k++) {
    const block = new DataView((await hmac(fromHex(seed), new TextEncoder().encode(`${clientSeed}:${k}`))).buffer);
    for (let at = 0; at < 32; at += 4) yield block.getUint32(at);
  }
}

export async function shuffle(seed, clientSeed, decks) {
  const cards = Array(decks).fill(DECK).flat();
  let i = 0;
  for await (const word of words(seed, clientSeed)) {
    const left = cards.length - i;
    if (word >= 2 ** 32 - (2 ** 32 % left)) continue;
    const j = i + (word % left);
    [cards[i], cards[j]] = [cards[j], cards[i]];
    if (++i === cards.length) return cards;
  }
}

const pips = (card) => Math.min(RANKS.indexOf(card[0]) + 1, 10);
const total = (hand) => hand.reduce((sum, card) => sum + pips(card), 0) % 10;

/** How many cards the burn takes, including the one that is turned up. */
export const burnSize = (first) => 1 + pips(first);

function bankerDraws(banker, playerThird) {
  if (!playerThird) return banker <= 5;
  const third = total([playerThird]);
  if (banker <= 2) return true;
  if (banker === 3) return third !== 8;
  const lowest = { 4: 2, 5: 4, 6: 6 }[banker];
  return banker < 7 && third >= lowest && third <= 7;
}

/** The round that starts at this position. */
export function deal(order, position) {
  const cards = [];
  const [player, banker] = [[], []];
  const draw = (hand) => {
    cards.push(order[position + cards.length]);
    hand.push(cards.at(-1));
  };
  [player, banker, player, banker].forEach(draw);
  if (total(player) < 8 && total(banker) < 8) {
    if (total(player) <= 5) draw(player);
    if (bankerDraws(total(banker), player[2])) draw(banker);
  }
  const totals = { player: total(player), banker: total(banker) };
  const winner = totals.player === totals.banker ? "tie" : totals.player > totals.banker ? "player" : "banker";
  return { position, end: position + cards.length, cards, player, banker, totals, winner };
}
