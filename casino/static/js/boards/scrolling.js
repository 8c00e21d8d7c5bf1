// Keeps each board at its newest marks, or wherever the viewer has scrolled it back to, however often it is redrawn.
const DRAG_PX = 5;

/** In columns. `wanted` is the one that must be in view: as in the engine's `Board.view`, the view shifts no further. */
function measure(board, side) {
  const { width, height } = getComputedStyle(board);
  const cell = parseFloat(height) / 6;
  const asked = board.querySelector(`[data-if="${side}"]`)?.points.getItem(0).x;
  const wanted = asked ?? +board.dataset.newest;
  const end = Math.max(board.dataset.width, wanted + 1);
  const fits = Math.floor(parseFloat(width) / cell + 0.05);
  return { cell, first: +board.dataset.first, home: Math.min(Math.max(0, end - fits), wanted) };
}

const stance = (board) => `${board.scrollLeft} ${board.clientWidth} ${board.clientHeight}`;

export class Scrolling {
  /** By id: the first column in view of each board that is scrolled back, and the board's width then. */
  #back = new Map();
  /** How this script left each board, to tell the viewer's scrolling from its own and from a change of size. */
  #left = new WeakMap();
  #side = null;

  /** The boards are the descendants of `root`, whose children are replaced. `onBack` hears whether any is scrolled back. */
  constructor(root, onBack = () => {}) {
    this.root = root;
    this.onBack = onBack;
    const sizes = new ResizeObserver(() => this.#place());
    const watch = () => {
      sizes.disconnect();
      for (const board of this.#boards) sizes.observe(board);
    };
    new MutationObserver(watch).observe(root, { childList: true });
    watch();
    root.addEventListener("scroll", ({ target }) => this.#scrolled(target), true);
    root.addEventListener("keydown", (event) => this.#jump(event));
    root.addEventListener("pointerdown", (event) => this.#drag(event));
  }

  get #boards() {
    return this.root.querySelectorAll(".scrolling");
  }

  showNewest() {
    this.#back.clear();
    this.showAsked(null);
  }

  /** Shift each board as this side's win would. With null, go back to the view from before. */
  showAsked(side) {
    this.#side = side;
    this.#place();
  }

  #place() {
    for (const board of this.#boards) {
      if (!board.clientHeight) continue;
      const { cell, first, home } = measure(board, this.#side);
      // A board gets narrower only with a new shoe or a void.
      if (this.#back.get(board.id)?.width > board.dataset.width) this.#back.delete(board.id);
      const column = this.#side ? home : (this.#back.get(board.id)?.column ?? home);
      board.scrollLeft = (column - first) * cell;
      this.#left.set(board, stance(board));
    }
    this.onBack(this.#back.size > 0 && !this.#side);
  }

  #scrolled(board) {
    const [before, now] = [this.#left.get(board), stance(board)];
    if (!before || before === now || !before.endsWith(now.slice(now.indexOf(" ")))) return;
    this.#left.set(board, now);
    const { cell, first, home } = measure(board);
    const column = first + board.scrollLeft / cell;
    if (column < home - 0.5) this.#back.set(board.id, { column, width: +board.dataset.width });
    else this.#back.delete(board.id);
    this.onBack(this.#back.size > 0);
  }

  /** The arrow keys scroll a focused board by themselves. */
  #jump(event) {
    if (!event.target.matches(".scrolling") || !["Home", "End"].includes(event.key)) return;
    event.preventDefault();
    const { cell, first, home } = measure(event.target);
    event.target.scrollLeft = event.key === "Home" ? 0 : (home - first) * cell;
  }

  /** A finger scrolls by itself, but a mouse does not. */
  #drag({ target, pointerType, pointerId, button, clientX: from }) {
    const board = target.closest(".scrolling");
    if (!board || pointerType !== "mouse" || button) return;
    const start = board.scrollLeft;
    board.setPointerCapture(pointerId);
    board.onclick = null;
    board.onpointermove = ({ clientX }) => {
      board.scrollLeft = start + from - clientX;
      if (Math.abs(from - clientX) > DRAG_PX) board.onclick = (click) => click.stopPropagation();
    };
    board.onlostpointercapture = () => (board.onpointermove = null);
  }
}
