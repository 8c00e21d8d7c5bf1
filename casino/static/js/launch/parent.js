// Tells the partner's page what happens in its frame. docs/partners/launch.md lists the messages.
import { byId } from "../dom.js";

const { player, origins } = byId("launch").dataset;

export const isFramed = parent !== window;

// The browser drops a message for any origin but the parent's. Where it names the parent, we spare it the others.
const known = location.ancestorOrigins?.[0];
const targets = origins.split(" ").filter((origin) => origin && (!known || known === "null" || origin === known));

export function tellParent(type, facts) {
  if (isFramed) for (const origin of targets) parent.postMessage({ type: `casino.${type}`, player, ...facts }, origin);
}
