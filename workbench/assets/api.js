// Requests to the server.

/** @import { Diagnostic, Failure } from "./types.js" */

export const gone = "The workbench does not answer. If it has ended, run cpnx open again: unsaved work is kept.";

/** An error in words for the user. */
export class Refusal extends Error {
  /** @type {Diagnostic[] | undefined} */
  diagnostics;

  /** @param {Failure} failure */
  constructor({ message, diagnostics }) {
    super(message);
    this.diagnostics = diagnostics;
  }
}

/**
 * Posts to api/PATH. It rejects with a Refusal, which the window shows unless it is caught.
 * @template [Result=void]
 * @param {string} path
 * @param {object} [args]
 * @returns {Promise<Result>}
 */
export async function post(path, args = {}) {
  const [response, text] = await fetch(`api/${path}`, { method: "POST", body: JSON.stringify(args) })
    .then(async response => /** @type {const} */ ([response, await response.text()]))
    .catch(() => Promise.reject(new Refusal({ message: gone })));
  if (response.ok) return JSON.parse(text);
  throw new Refusal(response.status === 422 ? JSON.parse(text) : { message: text });
}

/**
 * Does a job in a worker, and waits for its result.
 * @template [Result=void]
 * @param {string} job
 * @param {object} [args]
 * @returns {Promise<Result>}
 */
export function call(job, args = {}) {
  return post("call", { job, args });
}

/**
 * Returns a function that runs an update, one at a time. Calls that come meanwhile share one more run.
 * @param {() => Promise<void>} update
 */
export function coalesced(update) {
  let last = Promise.resolve();
  let waiting = false;
  const run = () => {
    waiting = false;
    return update();
  };
  return () => {
    if (!waiting) last = last.then(run, run);
    waiting = true;
    return last;
  };
}
