// Whether the page is in touch with the casino. Each report sends the document a "connection" event that says so.
const failing = new Set();

/** `link` identifies the event stream or one request. The page is online only while no link is failing. */
export function reportLink(link, works) {
  if (works) failing.delete(link);
  else failing.add(link);
  document.dispatchEvent(new CustomEvent("connection", { detail: !failing.size }));
}
