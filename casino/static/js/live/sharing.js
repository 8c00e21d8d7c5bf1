// The pages in view in one browser share one stream, since HTTP/1.1 allows a browser only six connections to a site.
// Each feed that a page follows is a member. The page of the first member carries the stream, and passes on the events.
//
// It needs only BroadcastChannel. Web Locks are missing on plain http, and SharedWorker in some Android browsers.
import { randomId } from "../dom.js";
import { openStream } from "./stream.js";

const GREET_EVERY_MS = 2000;
/** A page that crashes or freezes cannot say that it has left, so it is dropped after missing this many greetings. */
const GREETINGS_MISSED = 3;

let ofThisPage;

export const sharedStream = (address) => (ofThisPage ??= new SharedStream(address));

class SharedStream {
  #channel = new BroadcastChannel("live-pages");
  #address;
  /** This page's members, by their watchers. */
  #own = new Map();
  /** The other pages' members by id, each with the greetings that it has missed. */
  #others = new Map();
  /** The ids of the members whose events this page carries. */
  #carried = "";
  #closeStream = null;

  constructor(address) {
    this.#address = address;
    this.#channel.onmessage = ({ data }) => this.#own.size && this.#receive(data);
    setInterval(() => this.#own.size && this.#callRoll(), GREET_EVERY_MS);
  }

  /**
   * A watcher has the `url` and `names` of its events, and `hear`, which is given its news: see stream.js.
   * A new member makes the stream start afresh, so joining again is also how to reconnect.
   */
  join(watcher) {
    this.leave(watcher);
    const member = { url: watcher.url, names: watcher.names, id: randomId(), since: Date.now() };
    this.#own.set(watcher, member);
    this.#channel.postMessage({ here: member });
  }

  leave(watcher) {
    if (this.#own.has(watcher)) this.#channel.postMessage({ gone: this.#own.get(watcher).id });
    this.#own.delete(watcher);
    if (!this.#own.size) this.#others.clear();
    // Not at once, so that feeds which join together open one stream between them.
    queueMicrotask(() => this.#carry());
  }

  #receive({ here, gone, to, news }) {
    if (news) return this.#watcherOf(to)?.hear(news);
    if (gone) this.#others.delete(gone);
    if (here) {
      if (!this.#others.has(here.id)) this.#greet();
      this.#others.set(here.id, { ...here, missed: 0 });
    }
    this.#carry();
  }

  #greet() {
    for (const member of this.#own.values()) this.#channel.postMessage({ here: member });
  }

  #callRoll() {
    this.#greet();
    for (const [id, other] of this.#others) if (++other.missed > GREETINGS_MISSED) this.#others.delete(id);
    this.#carry();
  }

  /** Hold a stream for all the members if the first of them is this page's, and otherwise none. */
  #carry() {
    const members = [...this.#own.values(), ...this.#others.values()];
    members.sort((a, b) => a.since - b.since || (a.id < b.id ? -1 : 1));
    const carried = this.#watcherOf(members[0]?.id) ? members.map(({ id }) => id).join() : "";
    if (carried === this.#carried) return;
    this.#carried = carried;
    this.#closeStream?.();
    this.#closeStream = carried ? openStream(this.#address, members, (to, news) => this.#tell(to, news)) : null;
  }

  #watcherOf(id) {
    return [...this.#own].find(([, member]) => member.id === id)?.[0];
  }

  #tell(to, news) {
    const watcher = this.#watcherOf(to);
    if (watcher) watcher.hear(news);
    else this.#channel.postMessage({ to, news });
  }
}
