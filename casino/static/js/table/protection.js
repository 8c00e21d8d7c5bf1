// The dialogs that stop play: the reality check, and a bet refused for a limit or for a second table.
import { byId, sleep } from "../dom.js";
import { Refused, send } from "../transport.js";

const RETRY_MS = 5000;

export class RealityCheck {
  #dialog = byId("reality-check");
  #awareness;
  #isRevealing;
  #asking = false;

  constructor(awareness, isRevealing) {
    [this.#awareness, this.#isRevealing] = [awareness, isRevealing];
    this.#dialog?.addEventListener("cancel", (event) => event.preventDefault());
    this.#dialog?.addEventListener("click", ({ target }) => target.dataset.answer && this.#answer(target.dataset.answer));
  }

  /** Open it when it is due and no cards are being turned. Close it if another tab has answered it. */
  async keepUp() {
    if (!this.#dialog || this.#asking) return;
    if (!this.#awareness.checkIsDue) return this.#dialog.close();
    if (this.#dialog.open || this.#isRevealing()) return;
    const answer = await this.#ask("GET");
    if (!answer || !this.#awareness.checkIsDue || this.#isRevealing()) return;
    answer.swap();
    this.#dialog.showModal();
  }

  async #answer(choice) {
    if (this.#asking || !(await this.#ask("POST"))) return;
    this.#dialog.close();
    if (choice === "leave") byId("leave").requestSubmit();
  }

  async #ask(method) {
    const before = this.#awareness.told;
    this.#asking = true;
    try {
      const answer = await send(method, document.body.dataset.realityCheckUrl);
      // Figures that arrived during a GET may be newer than its answer. The answer to a POST is always the newest.
      if (method === "POST" || this.#awareness.told === before) this.#awareness.follow(answer.state);
      return answer;
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      await sleep(RETRY_MS);
      return null;
    } finally {
      this.#asking = false;
    }
  }
}

/** Opens the dialog for this refusal, if it has one, and returns whether it did. */
export function explain({ code, message }) {
  const ways = [...document.querySelectorAll("#not-placed [data-for]")];
  if (!ways.some((way) => way.dataset.for === code)) return false;
  for (const way of ways) way.hidden = way.dataset.for !== code;
  byId("why-not-placed").textContent = message;
  if (!byId("not-placed").open) byId("not-placed").showModal();
  return true;
}

byId("leave-others")?.addEventListener("click", async () => {
  try {
    await send("POST", "leave-others/");
    byId("not-placed").close();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    byId("why-not-placed").textContent = error.message;
  }
});
