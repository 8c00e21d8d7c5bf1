// Whether the page is in touch with the casino. Each report sends the document a "connection" event that says so.
const failing = new Set();

/** `link` stands for the events or for one request. The page is in touch only while none is failing. */
export function reportLink(link, works) {
  if (works) failing.delete(link);
  else failing.add(link);
  document.dispatchEvent(new CustomEvent("connection", { detail: !failing.size }));
}
