// What the browser remembers: in this tab across a reload, or with `ON_DEVICE` for good.
// If the browser allows no storage, nothing is remembered.

export const ON_DEVICE = "localStorage";

export function recall(name, where = "sessionStorage") {
  try {
    return JSON.parse(window[where].getItem(name));
  } catch {
    return null;
  }
}

export function keep(name, value, where = "sessionStorage") {
  try {
    window[where].setItem(name, JSON.stringify(value));
  } catch {
    // The page works without it.
  }
}
