// Sends a plain form once. On a second press the browser would drop the first answer, and with it
// a new login or a new token.

// After this long the form can be sent again, in case the user stopped a slow page.
const PATIENCE_MS = 15_000;

function release(form) {
  form.removeAttribute("aria-busy");
}

/** The server drops a request that is too large before its form can say which field is at fault. */
function fits(form) {
  const fields = [...form.querySelectorAll("[data-max-bytes]")];
  const sizeOf = (field) => new Blob(field.files ? [...field.files] : [field.value]).size;
  for (const field of fields) field.setCustomValidity(sizeOf(field) > Number(field.dataset.maxBytes) ? field.dataset.tooLarge : "");
  const longest = fields.sort((a, b) => sizeOf(b) - sizeOf(a))[0];
  // A line break is sent as two bytes.
  const together = new Blob(fields.map(({ value }) => value.replaceAll("\n", "\r\n"))).size;
  if (longest?.validity.valid && together > Number(longest.dataset.maxTogether)) longest.setCustomValidity(longest.dataset.tooLargeTogether);
  return fields.every((field) => field.reportValidity());
}

// Listens on the window, so that a form's own handlers run first.
addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (form.hasAttribute("aria-busy")) return event.preventDefault();
  if (!fits(form)) return event.preventDefault();
  form.setAttribute("aria-busy", "true");
  setTimeout(release, PATIENCE_MS, form);
});

// Unfold expects its own file widget, and would write the file's name into the nearest text field.
addEventListener(
  "change",
  (event) => {
    if (event.target.matches?.('.office input[type="file"]')) event.stopPropagation();
  },
  { capture: true },
);

// Back may show the page just as it was left.
addEventListener("pageshow", (event) => {
  if (event.persisted) document.querySelectorAll("form[aria-busy]").forEach(release);
});
