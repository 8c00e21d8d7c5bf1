// The clock, time played and net result in the bar. The times run on from the server's last answer.
import { gettext, language } from "../i18n.js";
import { signed } from "../money.js";
import { showMeters } from "./meters.js";

// English is written in many ways, so the device's own way is used where it has one.
const locale = navigator.language.startsWith(language) ? navigator.language : language;
const TIME_OF_DAY = new Intl.DateTimeFormat(locale, { hour: "numeric", minute: "2-digit", timeZoneName: "short" });

function inWords(ms) {
  const minutes = Math.floor(ms / 60000);
  if (minutes < 60) return gettext("{minutes} min", { minutes });
  return gettext("{hours} h {minutes} min", { hours: Math.floor(minutes / 60), minutes: minutes % 60 });
}

export class Awareness {
  /** The figures in the server's last answer. */
  told;
  #toldAt;
  #net = null;

  /** Call it as an answer arrives, since the answer's times run from then. */
  follow(told) {
    this.told = { net: this.told?.net, ...told };
    this.#toldAt = Date.now();
    this.#net ??= told.net;
    document.body.toggleAttribute("data-no-turbo", told.noTurbo);
  }

  get #elapsed() {
    return Math.max(0, Date.now() - this.#toldAt);
  }

  /** Time stops counting as play a while after the last bet. */
  get #playedSince() {
    return Math.min(this.#elapsed, this.told.countsFor);
  }

  get checkIsDue() {
    return this.#playedSince >= (this.told.checkIn ?? Infinity);
  }

  get secondsToNextRound() {
    return Math.max(0, Math.ceil(((this.told.nextRoundIn ?? 0) - this.#elapsed) / 1000));
  }

  /** While cards are being turned the net stays as it was, or it would give the result away. */
  draw({ revealing }) {
    if (!revealing) this.#net = this.told.net;
    const figures = {
      "time-of-day": TIME_OF_DAY.format(this.told.now + this.#elapsed),
      "time-played": inWords(this.told.played + this.#playedSince),
      "session-net": signed(this.#net ?? 0),
    };
    showMeters(figures);
  }
}
