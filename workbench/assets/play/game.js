// Requests to the game, which the server keeps.

import { call, post } from "../api.js";

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let waiting = 0;
/** @type {((busy: boolean) => void)[]} */
const listeners = [];

/**
 * Sends a request after those before it. So they keep their order, and leave the browser a connection for Stop.
 * @template [Result=void]
 * @param {string} job
 * @param {object} [args]
 * @returns {Promise<Result>}
 */
export function ask(job, args) {
  /** @type {() => Promise<Result>} */
  const send = () => call(`play.${job}`, args);
  count(1);
  const result = queue.then(send).finally(() => count(-1));
  queue = result.catch(() => {});
  return result.then(value => value); // a promise of its own, so that a refusal still counts as not caught
}

export function stop() {
  return post("stop", { job: "play" });
}

/** @param {(busy: boolean) => void} listener */
export function onBusy(listener) {
  listeners.push(listener);
}

/** @param {number} change */
function count(change) {
  waiting += change;
  if (waiting > 1 || waiting === 1 && change < 0) return;
  for (const listener of listeners) listener(waiting > 0);
}
