// One connection that carries the events of several pages.

const RETRY_MS = 500;
const MOST_DOUBLINGS = 3;

/**
 * Each of `pages` has an `id`, the `url` of its own stream and the `names` of its events. `tell(id, news)` is given
 * `{ name, data, isFirst }` for an event and `{ lost: true }` for a failure, with `retryInMs` if the stream will try
 * again by itself. Returns a function that closes the stream.
 */
export function openStream(address, pages, tell) {
  const query = new URLSearchParams(pages.map(({ url }) => ["watch", url]));
  const names = new Set(["ping", ...pages.flatMap((page) => page.names)]);
  let source, retry;
  let failures = 0;

  function connect() {
    const begun = new Set();
    source = new EventSource(`${address}?${query}`);
    // An event's id is the place of its page in the query.
    for (const name of names) {
      source.addEventListener(name, ({ lastEventId, data }) => {
        const { id } = pages[lastEventId];
        tell(id, { name, data, isFirst: !begun.has(id) });
        begun.add(id);
      });
    }
    source.addEventListener("refused", ({ lastEventId }) => tell(pages[lastEventId].id, { lost: true }));
    source.onerror = () => {
      source.close();
      failures = begun.size ? 0 : failures + 1;
      // A full server answers 503. Pages wait longer each time, and by chance, so that they do not all return together.
      const retryInMs = RETRY_MS * 2 ** Math.min(failures, MOST_DOUBLINGS) * (1 + 2 * Math.random());
      // The server ends every stream after some minutes, so the link is lost only if the next one fails too.
      if (failures) for (const { id } of pages) tell(id, { lost: true, retryInMs });
      retry = setTimeout(connect, retryInMs);
    };
  }

  connect();
  return () => {
    clearTimeout(retry);
    source.close();
  };
}
