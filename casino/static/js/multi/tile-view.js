// Draws one tile. It is drawn several times a second, so it touches only what has changed.
import { cardName } from "../cards.js";
import { element } from "../dom.js";
import { gettext } from "../i18n.js";
import { onChip, short, signed, sum } from "../money.js";

// The variation selector keeps phones from drawing the suits as emoji.
const SUITS = { s: "♠\ufe0e", h: "♥\ufe0e", d: "♦\ufe0e", c: "♣\ufe0e" };
const LONGEST_IN_FULL = 7;

export const netOf = (bets) => sum(bets.map(({ stake, returned }) => returned - stake));

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function set(node, name, value) {
  if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
}

const onSpot = (amount) => (short(amount).length > LONGEST_IN_FULL ? onChip(amount) : short(amount));

/** Too small for pips, so it has only its rank and suit. */
function smallCard(card) {
  const node = element("span", "tile-card", card ? card[0].replace("T", "10") + SUITS[card[1]] : "");
  node.setAttribute("role", "img");
  node.setAttribute("aria-label", card ? cardName(card) : gettext("Face-down card"));
  if (card) node.dataset.card = card;
  return node;
}

export class TileView {
  node;
  #roundShown;
  #partsShown = {};

  constructor(node, onAction, onSpot) {
    this.node = node;
    node.addEventListener("click", ({ target, detail: clicks }) => {
      const { spot, does } = target.closest("[data-spot], [data-does]")?.dataset ?? {};
      if (spot) onSpot(spot);
      else if (does === "unfold") this.unfold(!node.classList.contains("unfolded"));
      // A double click must not take back the confirmed bets along with the unconfirmed chips.
      else if (does && !(does === "takeBack" && clicks > 1)) onAction(does);
    });
  }

  #find(selector) {
    return this.node.querySelector(selector);
  }

  get address() {
    return this.node.dataset.url;
  }

  get phase() {
    return this.#find(".tile-phase");
  }

  get feed() {
    return this.#find(".feed");
  }

  get terms() {
    return JSON.parse(this.#find("[data-terms]").dataset.terms);
  }

  get actionsAreInSight() {
    const actions = this.#find(".tile-actions").getBoundingClientRect();
    const [bar, dock] = [".multi-bar", ".multi-dock"].map((edge) => document.querySelector(edge).getBoundingClientRect());
    const middle = actions.top + actions.height / 2;
    return middle > bar.bottom && middle < dock.top;
  }

  /** Every new connection sends each part again. A spot must not be replaced under a finger, nor the focus lost. */
  swap(part, html) {
    if (this.#partsShown[part] === html) return;
    this.#partsShown[part] = html;
    const home = this.#find(`[data-part="${part}"]`);
    const controls = () => [...home.querySelectorAll("a, button")];
    const focused = controls().indexOf(document.activeElement);
    home.innerHTML = html;
    this.unfold(this.node.classList.contains("unfolded"));
    controls()[focused]?.focus({ preventScroll: true });
  }

  unfold(isOpen) {
    this.node.classList.toggle("unfolded", isOpen);
    set(this.#find(".tile-fold"), "aria-expanded", isOpen);
  }

  /** `mine` is the same round with the player's bets, once it has finished. */
  showRound(round, mine) {
    const facts = JSON.stringify([round?.id, round?.status, round?.steps, mine?.bets]);
    if (facts === this.#roundShown) return;
    this.#roundShown = facts;
    this.node.classList.toggle("between-deals", round?.status !== "closed");
    for (const side of ["player", "banker"]) {
      const hand = this.#find(`.tile-hand.of-${side}`);
      const steps = round?.steps.filter((step) => step.side === side) ?? [];
      hand.querySelector("div").replaceChildren(...steps.map(({ card }) => smallCard(card)));
      hand.querySelector("b").textContent = steps.findLast(({ card }) => card)?.total ?? "";
      hand.classList.toggle("won", [side, "tie"].includes(round?.winner));
    }
    const verdict = round?.status === "void" ? gettext("Round void") : (round?.verdict ?? "");
    const net = mine?.status === "settled" ? netOf(mine.bets) : null;
    // A round that gave back no more than it took is not a win, whatever single bets did.
    const amount = net === null ? [] : [" ", element("b", net > 0 ? "gain" : "", signed(net))];
    this.#find(".tile-result").replaceChildren(element("span", "", verdict), ...amount);
  }

  showStakes(stakes, unconfirmed, isOpen) {
    let folded = 0;
    for (const button of this.node.querySelectorAll("[data-spot]")) {
      const { spot } = button.dataset;
      setText(button.querySelector("b"), stakes[spot] ? onSpot(stakes[spot]) : "");
      button.classList.toggle("unconfirmed", spot in unconfirmed);
      set(button, "aria-disabled", !isOpen(spot));
      if (button.closest(".tile-more")) folded += stakes[spot] ?? 0;
    }
    setText(this.#find(".tile-fold b"), folded ? onSpot(folded) : "");
  }

  showActions(allowed, { isSqueezing, isBusy, isLive }) {
    for (const button of this.node.querySelectorAll(".tile-actions button")) {
      // Not `disabled`, which would throw a keyboard player's focus away.
      set(button, "aria-disabled", !allowed[button.dataset.does]);
      button.toggleAttribute("hidden", isSqueezing !== (button.dataset.does === "turnOver"));
    }
    set(this.node, "aria-busy", isBusy);
    this.node.classList.toggle("squeezing", isSqueezing);
    this.node.classList.toggle("stale", !isLive);
  }

  /** A standing note stays for as long as it is true. Any other goes when it is pressed. */
  showNote(note) {
    const box = this.#find(".tile-note");
    box.toggleAttribute("hidden", !note);
    box.classList.toggle("standing", Boolean(note?.isStanding));
    setText(box.querySelector("p"), note?.text ?? "");
    for (const way of box.querySelectorAll("[data-for]")) way.toggleAttribute("hidden", way.dataset.for !== note?.code);
  }
}
