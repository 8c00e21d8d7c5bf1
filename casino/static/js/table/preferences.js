// The player's choices: mirrored on <body> for the style sheets, and stored with their account.
import { Refused, send } from "../transport.js";
import { setup } from "./setup.js";
import { keep, recall } from "./storage.js";

const UNSAVED = `options:${setup.user}`;
const { preferencesUrl } = document.body.dataset;

export const preferences = setup.preferences;
/** Choices that the casino has not confirmed. The next table page in this tab takes them up. */
const unsaved = recall(UNSAVED) ?? {};
let saving = Promise.resolve();

export function choose(name, value) {
  preferences[name] = unsaved[name] = value;
  document.body.setAttribute(`data-${name}`, value);
  keep(UNSAVED, unsaved);
  document.dispatchEvent(new CustomEvent("preference", { detail: name }));
  // Choices are sent one at a time, so that the last one made is the last one stored.
  saving = saving.then(() => save(name));
}

async function save(name) {
  const value = unsaved[name];
  if (value === undefined) return;
  try {
    await send("POST", preferencesUrl, { [name]: value });
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
  }
  if (unsaved[name] === value) delete unsaved[name];
  keep(UNSAVED, unsaved);
}

/** A beacon is sent even after the page closes. Each choice has its own, so one refusal cannot lose the others. */
function saveOnLeaving() {
  const csrfmiddlewaretoken = document.querySelector("[name=csrfmiddlewaretoken]").value;
  for (const [name, value] of Object.entries(unsaved)) {
    navigator.sendBeacon(preferencesUrl, new URLSearchParams({ [name]: value, csrfmiddlewaretoken }));
  }
}

for (const [name, value] of Object.entries(unsaved)) {
  for (const input of document.querySelectorAll(`[data-preference="${name}"]`)) input.checked = input.value === value;
  choose(name, value);
}

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.preference) return;
  choose(target.dataset.preference, target.type === "checkbox" ? (target.checked ? "on" : "off") : target.value);
});
addEventListener("pagehide", saveOnLeaving);
// A phone may discard a page that is out of sight, with no further event.
document.addEventListener("visibilitychange", () => document.hidden && saveOnLeaving());
