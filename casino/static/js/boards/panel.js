// The table's boards: asking the road, and enlarging them.
import { byId } from "../dom.js";
import { Scrolling } from "./scrolling.js";

const ASK_MS = 4000;

const [set, dialog, toLatest] = ["board-set", "all-boards", "to-latest"].map(byId);
const scrolling = new Scrolling(byId("boards"), (isBack) => (toLatest.hidden = !isBack));
let asking;

/** The server draws both answers with the boards, from the settled rounds alone. This only shows one. */
function ask(button) {
  clearTimeout(asking);
  set.dataset.asking = button?.dataset.ask ?? "";
  byId("road-answer").textContent = button?.dataset.answer ?? "";
  scrolling.showAsked(button?.dataset.ask);
  if (button) asking = setTimeout(ask, ASK_MS);
}

set.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-ask]");
  if (button) ask(button);
  else if (target === toLatest) {
    scrolling.showNewest();
    [...set.querySelectorAll(".scrolling")].find((board) => board.clientHeight)?.focus({ preventScroll: true });
  } else if (!dialog.open && !target.closest(".board-notes")) {
    dialog.append(set);
    dialog.showModal();
    ask();
  }
});

dialog.addEventListener("close", () => {
  byId("board-panel").append(set);
  ask();
  scrolling.showNewest();
  byId("enlarge-boards").focus({ preventScroll: true });
});

// An answer must not be taken for the result that has just come.
new MutationObserver(() => set.dataset.asking && ask()).observe(byId("boards"), { childList: true });
