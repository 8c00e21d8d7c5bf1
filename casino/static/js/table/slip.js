// Chips placed but not yet played. They live in this tab alone, and survive a reload.
import { sum } from "../money.js";
import { newKey } from "../transport.js";
import { setup } from "./setup.js";
import { keep, recall } from "./storage.js";

export class Slip {
  #spots;
  /** The names under which the chips, and the bet on its way, are stored. */
  #names;
  /** Each move is what one action added to the spots or took off them, so Undo reverses exactly that. */
  #moves;
  /** The last bet that left this tab, until the casino says what became of it. */
  #sent;

  constructor({ seat, spots } = setup) {
    this.#spots = spots;
    this.#names = { chips: `chips:${seat}`, sent: `sent:${seat}` };
    this.#moves = this.#stillOffered(recall(this.#names.chips) ?? []);
    this.#sent = recall(this.#names.sent);
  }

  /** The table's rules may have changed since these were stored. */
  #stillOffered(moves) {
    return moves.filter((move) => Object.keys(move).every((spot) => spot in this.#spots));
  }

  get stakes() {
    const stakes = {};
    for (const [spot, amount] of this.#moves.flatMap(Object.entries)) stakes[spot] = (stakes[spot] ?? 0) + amount;
    return Object.fromEntries(Object.entries(stakes).filter(([, amount]) => amount > 0));
  }

  get total() {
    return sum(Object.values(this.stakes));
  }

  get canUndo() {
    return this.#moves.length > 0;
  }

  add(move) {
    this.#store([...this.#moves, move]);
  }

  undo() {
    this.#store(this.#moves.slice(0, -1));
  }

  clear() {
    this.add(Object.fromEntries(Object.entries(this.stakes).map(([spot, amount]) => [spot, -amount])));
  }

  get unansweredKey() {
    return this.#sent?.key;
  }

  /** Whether the page was left or reloaded while its chips were on their way. */
  get wasInterrupted() {
    return Boolean(this.#sent?.moves);
  }

  /**
   * The form with its key. An unanswered bet that is sent again keeps its key, in case the first copy is only late.
   * Chips on their way are stored apart, since after a reload they may have been played.
   */
  send(form) {
    const text = JSON.stringify(form);
    const key = this.#sent?.text === text ? this.#sent.key : newKey();
    this.#note({ key, text, stakes: this.stakes, moves: this.#moves });
    keep(this.#names.chips, []);
    return { ...form, key };
  }

  /** The casino took the bet, so its chips are cleared. If the player has changed them since, they are kept. */
  taken() {
    if (JSON.stringify(this.#sent?.stakes) === JSON.stringify(this.stakes)) this.#store([]);
    this.#note(null);
  }

  refused() {
    this.#store(this.#moves);
    this.#note(null);
  }

  /** The casino has not seen the bet, so its chips come back. */
  bringBack() {
    const { moves, ...sent } = this.#sent;
    this.#store(this.#stillOffered(moves));
    this.#note(sent);
  }

  #store(moves) {
    keep(this.#names.chips, (this.#moves = moves));
  }

  #note(sent) {
    keep(this.#names.sent, (this.#sent = sent));
  }
}
