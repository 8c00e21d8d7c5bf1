// News at the top of the felt, one message for each topic. The player can close any of them.
import { byId } from "../dom.js";

/** A message outlasts a bet for this long, so that a fast player still gets to read it. */
const READING_MS = 8000;
const messages = new Map();

/** The banner says why there is no play, and cannot be closed. */
export function showBanner(text) {
  if (byId("banner").textContent !== text) byId("banner").textContent = text;
  byId("banner").hidden = !text;
}

/** Empty text withdraws the topic's message. Repeating the text does not reopen one that was closed. */
export function notify(topic, text) {
  if (text === (messages.get(topic)?.text ?? "")) return;
  messages.get(topic)?.node.remove();
  messages.delete(topic);
  if (!text) return;
  const node = byId("felt-notice").content.firstElementChild.cloneNode(true);
  node.querySelector("p").textContent = text;
  node.querySelector("button").addEventListener("click", () => node.remove());
  byId("notices").append(node);
  messages.set(topic, { text, node, shownAt: Date.now() });
}

/** Add to what the topic's message says, if that is still open. Only the latest sentences are kept. */
export function notifyOfMore(topic, sentences, most = 3) {
  if (!sentences.length) return;
  const open = messages.get(topic)?.node.isConnected ? messages.get(topic).text.split("\n") : [];
  notify(topic, "");
  notify(topic, [...open, ...sentences].slice(-most).join("\n"));
}

export function closeIfRead(topic) {
  if (Date.now() - messages.get(topic)?.shownAt > READING_MS) notify(topic, "");
}
