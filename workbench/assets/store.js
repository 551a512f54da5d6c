// The server's topics, as they stand.

import { post } from "./api.js";

/** @import { Topics } from "./types.js" */
/** @typedef {{topic: keyof Topics | "lost", serial: number, value: unknown}} Message */

/** @type {Partial<Topics & {lost: boolean}>} */
export const state = {};
/** @type {{topics: string[], listener: () => void}[]} */
const listeners = [];
let serial = 0;
/** @type {EventSource | undefined} */
let source;

/**
 * Calls a listener now, and whenever one of the topics has changed.
 * @param {(keyof Topics | "lost")[]} topics
 * @param {() => void} listener
 */
export function watch(topics, listener) {
  listeners.push({ topics, listener });
  listener();
}

/** Takes in all that has happened so far, without waiting for the stream. */
export async function catchUp() {
  receive(await post("state", { serial }));
}

/** Follows the server. A hidden tab lets go, since a browser has only six connections for all tabs. */
export function follow() {
  source?.close();
  if (document.hidden) return;
  source = new EventSource("api/events");
  source.onmessage = event => receive(JSON.parse(event.data));
  source.onopen = () => setLost(false);
  source.onerror = () => setLost(true);
}

document.addEventListener("visibilitychange", follow);
addEventListener("pagehide", () => source?.close());

/** @param {Message[]} messages */
function receive(messages) {
  const fresh = messages.filter(message => message.serial > serial);
  serial = fresh.at(-1)?.serial ?? serial;
  const opened = fresh.find(({ topic }) => topic === "opened");
  if (opened && "opened" in state) {
    // Nothing that the window holds fits another net.
    source?.close();
    serial = Infinity;
    location.assign(location.pathname);
    return;
  }
  for (const { topic, value } of fresh) Object.assign(state, { [topic]: value });
  tell(fresh.map(({ topic }) => topic));
}

/** @param {boolean} lost */
function setLost(lost) {
  state.lost = lost;
  tell(["lost"]);
}

/** @param {string[]} changed */
function tell(changed) {
  for (const { topics, listener } of listeners) {
    if (topics.some(topic => changed.includes(topic))) listener();
  }
}
