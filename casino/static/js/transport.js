// Sends requests through htmx. The caller swaps the answer in, so that no board shows a result before the cards do.
import { pause } from "./backoff.js";
import { reportLink } from "./connection.js";
import { randomId, sleep } from "./dom.js";
import { gettext } from "./i18n.js";

const TIMEOUT_MS = 10000;
/** After these refusals the request is still undecided, so it is sent again. */
const TRY_AGAIN = ["busy", "throttled", "too_slow"];

export class Refused extends Error {
  constructor({ textContent, dataset }) {
    super(textContent);
    this.code = dataset.code;
    this.field = dataset.field;
  }
}

export const newKey = randomId;

/** A launched page carries its own token. */
const csrfToken = () =>
  document.querySelector("meta[name=csrf-token]")?.content ?? document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";

export function parse(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const state = page.getElementById("state");
  return {
    page,
    state: state && JSON.parse(state.textContent),
    swap: () => htmx.swap(document.body, html, { swapStyle: "none" }),
  };
}

/** The finished request, or null if the casino did not answer. A proxy's error page counts as no answer. */
async function attempt(method, url, values) {
  // htmx queues requests that share a source, so each gets its own.
  const source = document.body.appendChild(document.createElement("span"));
  source.setAttribute("hx-request", JSON.stringify({ timeout: TIMEOUT_MS }));
  let answer = null;
  const handler = (_, { xhr }) => (answer = xhr);
  await htmx.ajax(method, url, { source, values, handler, headers: { "X-CSRFToken": csrfToken() } }).catch(() => {});
  source.remove();
  return answer?.getResponseHeader("X-Casino-Answer") ? answer : null;
}

function leave(xhr) {
  const elsewhere = xhr.getResponseHeader("HX-Redirect");
  if (elsewhere) location.assign(elsewhere);
  else location.reload();
  return new Promise(() => {});
}

/**
 * Sends until the casino answers. Every try carries the same values, and so the same key, which is what makes
 * it safe to repeat a bet whose answer was lost. Throws Refused.
 */
export async function send(method, url, values = {}) {
  const link = Symbol(url);
  for (let tries = 0; ; tries++) {
    const xhr = await attempt(method, url, values);
    if (xhr?.getResponseHeader("HX-Redirect") || xhr?.getResponseHeader("HX-Refresh")) return leave(xhr);
    const answer = xhr && xhr.status < 500 ? parse(xhr.responseText) : null;
    const refusal = answer && xhr.status >= 400 ? answer.page.querySelector("[data-code]") : null;
    const answered = answer !== null && !TRY_AGAIN.includes(refusal?.dataset.code);
    // A request that was turned away is undecided too, since an earlier copy of it may have been taken.
    // A mere poll that was turned away shows that the casino is there, and must not stop the player betting.
    const isBusy = /data-code="(overloaded|throttled)"/.test(xhr?.responseText ?? "");
    reportLink(link, answered || (isBusy && method === "GET"), isBusy);
    if (answered && xhr.status < 400) return answer;
    if (answered) throw new Refused(refusal ?? { textContent: gettext("That was refused. Reload the page."), dataset: {} });
    await sleep(pause(tries, xhr));
  }
}
