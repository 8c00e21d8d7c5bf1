// A page's server-sent events, from _feed.html. Each event is a whole state, so catching up is only reconnecting.
import { reportLink } from "./connection.js";
import { byId } from "./dom.js";
import { SharedStream } from "./live/sharing.js";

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

/** Events without a handler are swapped in. `connected` is called once when the stream is lost, and whenever it starts. */
export function follow(handlers = {}, connected = () => {}) {
  const { shared, url, events } = byId("feed").dataset;
  const { pathname, search } = new URL(url, location);
  const stream = new SharedStream(shared, { url: pathname + search, names: events.split(",") }, hear);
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
      reportLink("events", true);
    }
    if (handlers[name]) handlers[name](data);
    else swapIn(name, data);
  }

  function lose() {
    if (isLost) return;
    isLost = true;
    connected(false);
    reportLink("events", false);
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
    stream.join();
    expectNewsIn(RECONNECT_MS);
  }

  function disconnect() {
    clearTimeout(silence);
    stream.leave();
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("pagehide", disconnect);
  addEventListener("pageshow", ({ persisted }) => persisted && connect());
  addEventListener("online", connect);
  addEventListener("offline", lose);
  connect();
}
