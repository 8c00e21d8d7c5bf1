// The seconds left to bet on each card.

const HURRY_SECONDS = 4;

/** `now` is by the server's clock, since the device's may be wrong by any amount. */
export function drawCountdowns(home, now) {
  for (const timer of home.querySelectorAll("[data-due-at]")) {
    const { dueAt, seconds } = timer.dataset;
    const left = Math.max(0, Math.min(Math.ceil((dueAt - now) / 1000), seconds));
    if (timer.textContent === String(left)) continue;
    timer.textContent = left;
    timer.style.setProperty("--left", left / seconds);
    timer.classList.toggle("hurry", left < HURRY_SECONDS);
  }
}
