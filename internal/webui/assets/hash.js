// Where the user is, kept in the address so that Back, a reload and a link all lead there.

/** @typedef {Record<string, string | number | undefined>} Values An undefined value removes its name. */

let current = new URLSearchParams(location.hash.slice(1));
let timer = 0;

/** @returns {Record<string, string | undefined>} */
export function readHash() {
  return Object.fromEntries(current);
}

/**
 * Changes some values, as a new entry of the history.
 * @param {Values} values
 */
export function pushHash(values) {
  const before = String(current);
  flush();
  merge(values);
  if (String(current) !== before) history.pushState(null, "", `#${current}`);
}

/**
 * Changes some values in place.
 * @param {Values} values
 */
export function replaceHash(values) {
  merge(values);
  // Browsers refuse to change the history many times a second, as a held key would.
  clearTimeout(timer);
  timer = setTimeout(flush, 100);
}

/**
 * Calls a listener when the user goes back or forward, or edits the address.
 * @param {() => void} listener
 */
export function onHash(listener) {
  addEventListener("popstate", listener);
}

/** @param {Values} values */
function merge(values) {
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined) current.delete(name);
    else current.set(name, String(value));
  }
}

function flush() {
  clearTimeout(timer);
  history.replaceState(null, "", `#${current}`);
}

addEventListener("popstate", () => {
  clearTimeout(timer);
  current = new URLSearchParams(location.hash.slice(1));
});
