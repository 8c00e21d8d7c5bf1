// Draws playing cards from the shapes in table/_card_art.html.
import { element } from "./dom.js";
import { gettext, pgettext } from "./i18n.js";

const RANKS = { A: pgettext("card", "Ace"), T: "10", J: pgettext("card", "Jack"), Q: pgettext("card", "Queen"), K: pgettext("card", "King") };
const NAMES = {
  s: (rank) => gettext("{rank} of spades", { rank }),
  h: (rank) => gettext("{rank} of hearts", { rank }),
  d: (rank) => gettext("{rank} of diamonds", { rank }),
  c: (rank) => gettext("{rank} of clubs", { rank }),
};

const sides = (...rows) => rows.flatMap((y) => [[34.5, y], [65.5, y]]);
const middle = (...rows) => rows.map((y) => [50, y]);
const PIPS = {
  2: middle(30, 110),
  3: middle(30, 70, 110),
  4: sides(30, 110),
  5: [...sides(30, 110), ...middle(70)],
  6: sides(30, 70, 110),
  7: [...sides(30, 70, 110), ...middle(50)],
  8: [...sides(30, 70, 110), ...middle(50, 90)],
  9: [...sides(28, 56, 84, 112), ...middle(70)],
  T: [...sides(28, 56, 84, 112), ...middle(42, 98)],
};

export const cardName = ([rank, suit]) => NAMES[suit](RANKS[rank] ?? rank);

/** A face, 100 × 140. A `large` one has a real card's proportions; a small one gives more room to its indices. */
export function faceArt([rank, suit], { large = false, indices = true } = {}) {
  const pip = (x, y, size, turn = y > 70 ? 180 : 0) =>
    `<use href="#suit-${suit}" transform="translate(${x} ${y}) rotate(${turn}) scale(${size})"/>`;
  const bothWays = (art) => `${art}<g transform="rotate(180 50 70)">${art}</g>`;
  const ten = rank === "T" ? 'textLength="21" lengthAdjust="spacingAndGlyphs"' : "";
  const type = `font-family="Georgia, 'DejaVu Serif', serif" font-size="23" font-weight="700" text-anchor="middle"`; // not translated
  const index = `<g transform="scale(${large ? 0.62 : 1})"><text x="13" y="25" ${type} ${ten}>${ten ? 10 : rank}</text>${pip(13, 37, 0.72)}</g>`;
  let centre = pip(50, 70, 2.6);
  if (rank in PIPS) centre = PIPS[rank].map(([x, y]) => pip(large ? 50 + (x - 50) * 1.55 : x, y, large ? 1.1 : 0.95)).join("");
  else if (rank !== "A") {
    const frame = '<rect x="24" y="13" width="52" height="114" rx="2" fill="#fdf3d9" stroke="#27488f" stroke-width=".8"/>';
    const figure = bothWays(`<use href="#court-${rank}"/>${pip(31, 22, 0.5)}`);
    centre = `<g transform="${large ? "matrix(1.28 0 0 1 -14 0)" : ""}">${frame}${figure}</g>`;
  }
  return `<g color="${"hd".includes(suit) ? "#c2202e" : "#1b1d24"}" fill="currentColor">${centre}${indices ? bothWays(index) : ""}</g>`;
}

export const cardFace = (card) => `<svg viewBox="0 0 100 140" aria-hidden="true">${faceArt(card)}</svg>`;

export function faceDownCard() {
  const node = element("div", "card down");
  node.setAttribute("role", "img");
  node.setAttribute("aria-label", gettext("Face-down card"));
  return node;
}

export function turnUp(node, card) {
  node.className = "card";
  node.dataset.card = card;
  node.setAttribute("aria-label", cardName(card));
  node.innerHTML = cardFace(card);
}
