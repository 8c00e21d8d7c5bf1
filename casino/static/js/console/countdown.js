// The time left for betting, by the server's clock.
import { byId } from "../dom.js";

const HURRY_SECONDS = 4;

export class Countdown {
  #dial = byId("countdown");
  #endsAt = null;

  constructor(onTimeUp) {
    setInterval(() => {
      this.#draw();
      if (this.#endsAt === null || performance.now() < this.#endsAt) return;
      this.#endsAt = null;
      onTimeUp();
    }, 100);
  }

  /** The answer took time to come, so this runs a little late. */
  follow({ now, round }) {
    this.#endsAt = round?.dueAt > now ? performance.now() + round.dueAt - now : null;
    this.#draw();
  }

  #draw() {
    const left = this.#endsAt === null ? 0 : Math.max(0, (this.#endsAt - performance.now()) / 1000);
    const digits = String(Math.ceil(left));
    this.#dial.hidden = !left;
    this.#dial.classList.toggle("hurry", left < HURRY_SECONDS);
    if (this.#dial.textContent !== digits) this.#dial.textContent = digits;
  }
}
