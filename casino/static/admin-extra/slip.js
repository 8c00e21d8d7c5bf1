// The Print button of a receipt or a count.

document.querySelector("[data-print]").addEventListener("click", () => print());
