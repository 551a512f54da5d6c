// What the Go code has written into the page. The types mirror its own.

/** @import { Outline } from "/webui/outline.js" */
/** @import { Spot } from "/webui/marking.js" */

/**
 * @typedef {object} Data
 * @property {string} title
 * @property {Outline} outline
 * @property {boolean} [asked]
 * @property {Notice[]} [notices]
 * @property {Playback} [run]
 * @property {Guide} [states]
 */
/** @typedef {{text: string, details?: string[]}} Notice */

/**
 * @typedef {object} Playback
 * @property {PlaceHistory[]} places
 * @property {Record<string, Record<string, Spot>>} spots By the IDs of the page and the place.
 * @property {Move[]} start
 * @property {Firing[]} steps
 * @property {Finding[]} [findings]
 * @property {number} first The number of steps to start after.
 * @property {number} lines The size of a box of tokens.
 * @property {number} columns
 */
/** @typedef {{name: string, tokens: string[], ranks: number[], plain?: boolean}} PlaceHistory */
/** @typedef {{p: number, t: number, n: string}} Move Adds n of token t to place p. */
/**
 * @typedef {object} Firing
 * @property {string} name
 * @property {string} page
 * @property {number} instance
 * @property {string} transition
 * @property {string} [time]
 * @property {string} binding
 * @property {Move[]} moves
 */
/** @typedef {{step: number, title: string, brief: string, text: string}} Finding */

/** @typedef {{states: State[], ways: Record<string, Way>, legend: Key[], chosen?: string}} Guide */
/** @typedef {{id: string, heading: string, marking?: string[], dead?: boolean, open?: boolean, arcs?: Arc[]}} State */
/** @typedef {{to: string, labels: string[]}} Arc */
/** @typedef {{from: string, label: string}} Way The last step of a shortest path to a node. */
/** @typedef {{kind: string, text: string}} Key */

/** @type {Data} */
export const data = JSON.parse(document.getElementById("data").textContent);

const pictures = document.querySelectorAll("script[type='image/svg+xml']");

/** @param {string} page */
export function pictureOf(page) {
  return pictures[data.outline.pages.findIndex(({ id }) => id === page)].textContent;
}
