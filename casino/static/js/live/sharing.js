// The pages in view in one browser share one stream, since HTTP/1.1 allows a browser only six connections to a site.
// The page that joined first carries the stream, and passes the others their events.
//
// It needs only BroadcastChannel. Web Locks are missing on plain http, and SharedWorker in some Android browsers.
import { randomId } from "../dom.js";
import { openStream } from "./stream.js";

const GREET_EVERY_MS = 2000;
/** A page that crashes or freezes cannot say that it has left, so it is dropped after missing this many greetings. */
const GREETINGS_MISSED = 3;

export class SharedStream {
  #channel = new BroadcastChannel("live-pages");
  #address;
  #wanted;
  #hear;
  /** This page, while it is a member. */
  #self = null;
  /** The other members by id, each with the greetings that it has missed. */
  #others = new Map();
  /** The ids of the members whose events this page carries. */
  #carried = "";
  #closeStream = null;

  /** `wanted` is the `url` and `names` of this page's events, and `hear` is given its news: see stream.js. */
  constructor(address, wanted, hear) {
    [this.#address, this.#wanted, this.#hear] = [address, wanted, hear];
    this.#channel.onmessage = ({ data }) => this.#self && this.#receive(data);
    setInterval(() => this.#self && this.#callRoll(), GREET_EVERY_MS);
  }

  /** A new member makes the stream start afresh, so joining again is also how to reconnect. */
  join() {
    this.leave();
    this.#self = { ...this.#wanted, id: randomId(), since: Date.now() };
    this.#channel.postMessage({ here: this.#self });
    this.#carry();
  }

  leave() {
    if (this.#self) this.#channel.postMessage({ gone: this.#self.id });
    this.#self = null;
    this.#others.clear();
    this.#carry();
  }

  #receive({ here, gone, to, news }) {
    if (news) return to === this.#self.id && this.#hear(news);
    if (gone) this.#others.delete(gone);
    if (here) {
      if (!this.#others.has(here.id)) this.#channel.postMessage({ here: this.#self });
      this.#others.set(here.id, { ...here, missed: 0 });
    }
    this.#carry();
  }

  #callRoll() {
    this.#channel.postMessage({ here: this.#self });
    for (const [id, other] of this.#others) if (++other.missed > GREETINGS_MISSED) this.#others.delete(id);
    this.#carry();
  }

  /** Hold a stream for all the members if this page is the first of them, and otherwise none. */
  #carry() {
    const members = this.#self ? [this.#self, ...this.#others.values()] : [];
    members.sort((a, b) => a.since - b.since || (a.id < b.id ? -1 : 1));
    const carried = members[0] === this.#self ? members.map(({ id }) => id).join() : "";
    if (carried === this.#carried) return;
    this.#carried = carried;
    this.#closeStream?.();
    this.#closeStream = carried ? openStream(this.#address, members, (to, news) => this.#tell(to, news)) : null;
  }

  #tell(to, news) {
    if (to === this.#self.id) this.#hear(news);
    else this.#channel.postMessage({ to, news });
  }
}
