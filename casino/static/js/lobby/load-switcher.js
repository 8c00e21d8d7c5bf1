// Fetches the switcher's script and styles when it is first opened, so that they add nothing to a table's first load.
import { byId, element } from "../dom.js";

const dialog = byId("switcher");

const loadStyles = (href) =>
  new Promise((done) => document.head.append(Object.assign(element("link"), { rel: "stylesheet", href, onload: done, onerror: done })));

async function load() {
  const { script, styles } = dialog.dataset;
  await Promise.all(styles.split(" ").map(loadStyles));
  await import(script);
}

// If that fails, the dialog still has its link to the page of several tables, and the next opening tries again.
const loadOnOpening = () => dialog.addEventListener("opened", () => load().catch(loadOnOpening), { once: true });
loadOnOpening();
