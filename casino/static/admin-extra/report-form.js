// Shows only the fields and formats that the chosen kind of report takes. The server checks them all again.
const offers = JSON.parse(document.getElementById("report-offers").textContent);
const { form } = document.getElementById("id_kind");
const { kind, format } = form.elements;

function show(name, isShown) {
  const field = form.elements[name];
  field.disabled = !isShown;
  field.closest(".field").hidden = !isShown;
}

function update() {
  const { formats, ...fields } = offers[kind.value];
  for (const [name, isTaken] of Object.entries(fields)) show(name, isTaken);
  for (const option of format.options) option.hidden = option.disabled = !formats.includes(option.value);
  if (!formats.includes(format.value)) format.value = formats[0];
  show("csv_style", format.value === "csv");
}

form.addEventListener("change", update);
addEventListener("pageshow", update);
update();
