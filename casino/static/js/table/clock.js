// The line that says what the table is doing, and counts down by the server's clock.
import { byId } from "../dom.js";

const HURRY_SECONDS = 4;
/** Each step of the bar is a repaint, and a finer one would not show. */
const STEPS = 300;

export class Clock {
  #line;
  #ahead = 0;
  #dueAt = null;
  #seconds = 1;

  constructor(onTimeUp, line = byId("phase")) {
    this.#line = line;
    setInterval(() => {
      const wasCounting = this.#line.lastChild.textContent;
      this.#draw();
      if (wasCounting && this.isUp) onTimeUp();
    }, 100);
  }

  /** The device's own clock may be wrong by any amount. */
  agreeWith(serverNow) {
    this.#ahead = serverNow - Date.now();
  }

  get #left() {
    return this.#dueAt ? (this.#dueAt - Date.now() - this.#ahead) / 1000 : null;
  }

  get isUp() {
    return this.#left !== null && this.#left <= 0;
  }

  count(dueAt, seconds) {
    [this.#dueAt, this.#seconds] = [dueAt, seconds];
    this.#draw();
  }

  say(text) {
    if (this.#line.firstChild.textContent !== text) this.#line.firstChild.textContent = text;
  }

  #draw() {
    const left = Math.max(0, Math.min(this.#left ?? 0, this.#seconds));
    const digits = left ? String(Math.ceil(left)) : "";
    if (this.#line.lastChild.textContent !== digits) this.#line.lastChild.textContent = digits;
    this.#line.style.setProperty("--left", Math.ceil((STEPS * left) / this.#seconds) / STEPS);
    this.#line.classList.toggle("hurry", left < HURRY_SECONDS);
  }
}
