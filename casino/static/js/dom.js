export const byId = (id) => document.getElementById(id);

export const readJson = (id, root = document) => JSON.parse(root.getElementById(id).textContent);

/** Text goes in as text, never as markup. */
export function element(tag, className = "", ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** crypto.randomUUID is missing on plain http. */
export const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
