// The console's requests. They go one at a time, so that however fast cards come they keep their order.
import { gettext } from "../i18n.js";
import { newKey, Refused, send } from "../transport.js";

export class Outbox {
  /** Unanswered requests, of which the first is being sent. A request with no verb only asks for the state. */
  #queue = [];
  #listener;

  /** `listener.answered` gets each new state, `refused` each refusal, and `changed` is called when the queue changes. */
  constructor(listener) {
    this.#listener = listener;
  }

  get isBusy() {
    return this.#queue.length > 0;
  }

  /** What the dealer has done and the casino has yet to answer, each as `{ verb, values }`. */
  get waiting() {
    return this.#queue.filter(({ verb }) => verb);
  }

  post(verb, values) {
    this.#add({ verb, values });
  }

  refresh() {
    if (this.#queue.slice(1).every(({ verb }) => verb)) this.#add({});
  }

  /** Take back the latest request, if it has this verb and was never sent. Says whether it did. */
  recall(verb) {
    const latest = this.waiting.at(-1);
    if (latest?.verb !== verb || latest === this.#queue[0]) return false;
    this.#queue.splice(this.#queue.indexOf(latest), 1);
    this.#listener.changed();
    return true;
  }

  #add(request) {
    if (this.#queue.push(request) === 1) this.#work();
    this.#listener.changed();
  }

  async #work() {
    while (this.isBusy) {
      const { verb, values } = this.#queue[0];
      try {
        const answer = await (verb ? send("POST", `${verb}/`, { ...values, key: newKey() }) : send("GET", "state/"));
        this.#listener.answered(answer.state);
        this.#queue.shift();
      } catch (error) {
        // Drop the requests queued behind a refused one, since the dealer made them expecting it to succeed.
        const [request, ...dropped] = this.#queue.splice(0, Infinity, ...(verb ? [{}] : []));
        this.#listener.refused(error instanceof Refused ? error.message : gettext("That failed. Reload the page."), request, dropped);
      }
      this.#listener.changed();
    }
  }
}
