// How long to wait before asking again. The waits are random, so that pages which failed together return apart.

/** In milliseconds. `failures` counts those before this one, and `xhr` is the casino's answer, if it gave one. */
export function pause(failures, xhr = null) {
  const asked = 1000 * Number(xhr?.getResponseHeader("Retry-After"));
  if (asked > 0) return asked + Math.random() * Math.min(1000 * 2 ** failures, 8000);
  return Math.min(300 * 2 ** failures, 3000) * (1 - Math.random() / 2);
}
