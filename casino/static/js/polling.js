// Rests htmx's polls while the casino answers 429 or 503. The back office loads this as a plain script, not a module.
import("./backoff.js").then(({ pause }) => {
  let failures = 0;
  let restUntil = 0;
  const isPoll = ({ detail }) => detail.elt.matches?.('[hx-trigger*="every"]');

  document.addEventListener("htmx:beforeRequest", (event) => {
    if (isPoll(event) && performance.now() < restUntil) event.preventDefault();
  });

  document.addEventListener("htmx:afterRequest", (event) => {
    const { xhr, successful } = event.detail;
    if (successful) failures = 0;
    else if (isPoll(event) && [429, 503].includes(xhr.status)) restUntil = performance.now() + pause(failures++, xhr);
  });
});
