// What the server says of the net that is edited. Each type mirrors one in the package document.

/** @import { Point } from "/webui/camera.js" */

/**
 * @typedef {object} Form
 * @property {number} revision
 * @property {boolean} realTime
 * @property {{id: string, name: string, above: boolean}[]} pages
 * @property {Drawn[]} objects Those of one page.
 * @property {string[]} fusions
 * @property {Declaration[]} declarations
 * @property {Monitor[]} monitors
 * @property {string[]} monitorKinds
 */

/** @typedef {{part: string, text: string}} Field */

/**
 * @typedef {object} Drawn
 * @property {string} id
 * @property {"place" | "transition" | "arc" | "note"} kind
 * @property {Field[]} fields
 * @property {Point} [at] Of all but arcs.
 * @property {number} [width]
 * @property {number} [height]
 * @property {string} [port]
 * @property {string} [fusion]
 * @property {string} [subpage]
 * @property {{id: string, name: string, port: string, socket: string}[]} [ports]
 * @property {string} [arcKind]
 * @property {string} [place]
 * @property {string} [transition]
 * @property {Point[]} [bends] From the transition to the place.
 */

/** @typedef {{id: string, text: string, block: boolean, depth: number}} Declaration */
/** @typedef {{id: string, kind: string, nodes: string[], fields: Field[], options: Record<string, boolean>}} Monitor */

/** @typedef {Record<string, object>} Edit One member, whose name says what to do. */
/** @typedef {{revision: number, created: string[] | null, renamed: Record<string, string> | null}} Result */

/** @typedef {{id: string}} Handle Follows an object whose ID changes, as in the text format. Empty if it is gone. */

export {};
