// A page's server-sent events, from _feed.html. Each event is a whole state, so catching up is only reconnecting.
import { reportLink } from "./connection.js";
import { byId } from "./dom.js";
import { sharedStream } from "./live/sharing.js";

// The server sends something at least every fifteen seconds. Silence is often the only sign of a dead connection.
const SILENCE_MS = 20000;
const RECONNECT_MS = 10000;
// All the viewers of a table notice a silence at the same moment.
const SPREAD_MS = 2000;

/** Put an event's HTML into the element that is marked with its name. */
export function swapIn(name, html) {
  const target = document.querySelector(`[data-live="${name}"]`);
  if (target) htmx.swap(target, html, { swapStyle: "innerHTML" });
}

/**
 * Events without a handler are swapped in. `connected` is called once when the stream is lost, and whenever it starts.
 * A page may follow several feeds, all on one connection. Returns a function that stops following this one.
 */
export function follow(handlers = {}, connected = () => {}, feed = byId("feed")) {
  const { shared, url, events } = feed.dataset;
  const { pathname, search } = new URL(url, location);
  const stream = sharedStream(shared);
  const watcher = { url: pathname + search, names: events.split(","), hear };
  const following = new AbortController();
  let isLost = false;
  let silence;

  function hear({ lost, retryInMs, name, data, isFirst }) {
    if (retryInMs) expectNewsIn(retryInMs + RECONNECT_MS);
    if (lost) return lose();
    expectNewsIn(SILENCE_MS);
    // An open connection proves nothing: only an event shows that the casino is there.
    if (isFirst || isLost) {
      isLost = false;
      connected(true);
      reportLink(watcher, true);
    }
    if (handlers[name]) handlers[name](data);
    else swapIn(name, data);
  }

  function lose() {
    if (isLost) return;
    isLost = true;
    connected(false);
    reportLink(watcher, false);
  }

  function expectNewsIn(ms) {
    clearTimeout(silence);
    silence = setTimeout(() => {
      lose();
      silence = setTimeout(connect, SPREAD_MS * Math.random());
    }, ms);
  }

  function connect() {
    // A hidden tab disconnects, so that a shared table does not keep dealing when nobody is watching.
    if (document.hidden) return disconnect();
    stream.join(watcher);
    expectNewsIn(RECONNECT_MS);
  }

  function disconnect() {
    clearTimeout(silence);
    stream.leave(watcher);
  }

  const { signal } = following;
  document.addEventListener("visibilitychange", connect, { signal });
  addEventListener("pagehide", disconnect, { signal });
  addEventListener("pageshow", ({ persisted }) => persisted && connect(), { signal });
  addEventListener("online", connect, { signal });
  addEventListener("offline", lose, { signal });
  connect();
  return () => {
    following.abort();
    disconnect();
    reportLink(watcher, true);
  };
}
