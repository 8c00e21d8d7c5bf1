// The time left for betting, by the server's clock.
import { byId } from "../dom.js";

const HURRY_SECONDS = 4;

export class Countdown {
  #dial = byId("countdown");
  #endsAt = null;
  #wasUp = false;

  constructor(onTimeUp) {
    setInterval(() => {
      this.#draw();
      if (this.isUp && !this.#wasUp) onTimeUp();
      this.#wasUp = this.isUp;
    }, 100);
  }

  /** The answer took time to come, so this runs a little late. The dealer is never told to draw too soon. */
  follow({ now, round }) {
    this.#endsAt = round?.dueAt ? performance.now() + round.dueAt - now : null;
    this.#draw();
  }

  get isUp() {
    return this.#endsAt !== null && performance.now() >= this.#endsAt;
  }

  #draw() {
    const left = this.#endsAt === null ? 0 : Math.max(0, (this.#endsAt - performance.now()) / 1000);
    const digits = String(Math.ceil(left));
    this.#dial.hidden = !left;
    this.#dial.classList.toggle("hurry", left < HURRY_SECONDS);
    if (this.#dial.textContent !== digits) this.#dial.textContent = digits;
  }
}
