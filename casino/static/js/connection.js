// Whether the page is in touch with the casino. Each report sends the document a "connection" event that says so.
import { gettext } from "./i18n.js";

/** The links that are failing, each with whether that is only because the casino is too busy. */
const failing = new Map();

/** `link` identifies one feed of events or one request. The page is online only while no link is failing. */
export function reportLink(link, works, isBusy = false) {
  if (works) failing.delete(link);
  else failing.set(link, isBusy);
  document.dispatchEvent(new CustomEvent("connection", { detail: !failing.size }));
}

/** What to tell the user while the page is not online. */
export const trouble = () => ([...failing.values()].every(Boolean) ? gettext("The casino is very busy") : gettext("No connection"));
