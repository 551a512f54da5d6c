// What the server says. Each type mirrors one in the Go code.

/** @import { Instance, Outline } from "/webui/outline.js" */

/**
 * The latest value of each topic, or null where there is none.
 * @typedef {object} Topics
 * @property {number} opened Tells the open net from those before it.
 * @property {DocumentStatus} document
 * @property {Outline} outline
 * @property {Check} check
 * @property {PlayFrame} play
 * @property {Task<{maxStates: number}, Space>} space
 * @property {Task<Question, Answer>} ask
 * @property {Task<MLText, Evaluation>} ml
 * @property {Task<Study, Estimates>} experiment
 */

/**
 * @typedef {object} DocumentStatus
 * @property {number} revision
 * @property {number} behaviour Grows only when the net may run differently.
 * @property {string} name
 * @property {boolean} dirty
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {boolean} canSave
 * @property {boolean} conflict
 * @property {boolean} recovered
 * @property {string} problem
 * @property {boolean} isText
 * @property {string} text
 * @property {Diagnostic[] | null} textErrors
 */

/**
 * @typedef {object} Where
 * @property {string} [file]
 * @property {string} [page]
 * @property {string} [node]
 * @property {string} [id]
 * @property {string} [part]
 * @property {string} [text]
 * @property {number} [line]
 * @property {number} [column]
 * @property {{line: number, column: number, text: string}} [source]
 */
/** @typedef {{severity: string, code: string, message: string, where?: Where, fix?: string}} Diagnostic */
/** @typedef {{message: string, diagnostics?: Diagnostic[]}} Failure */

/**
 * @typedef {object} Check
 * @property {number} behaviour
 * @property {boolean} running
 * @property {{diagnostics: Diagnostic[] | null, runs: boolean, instances: Record<string, Instance[]>} | null} checked
 * @property {Failure | null} failure
 */

/** @typedef {{page: string, instance: number, id: string}} Drawn A node on one instance of its page. */
/** @typedef {{name: string, count: string, text: string, drawn: Drawn[]}} MarkedPlace */
/** @typedef {{name: string, at: Drawn, bindings: number}} Enabled */
/** @typedef {{number: number, name: string, binding: string, time: string, at: Drawn}} Step */

/**
 * @typedef {object} PlayFrame
 * @property {number} step
 * @property {number} length
 * @property {string} seed
 * @property {string} time
 * @property {string} about
 * @property {number} loop
 * @property {string} note
 * @property {Step | null} last
 * @property {string[]} marks
 * @property {MarkedPlace[]} places
 * @property {boolean} running
 * @property {Enabled[]} enabled
 * @property {Failure | null} failure
 * @property {boolean} dead
 * @property {boolean} final
 * @property {{name: string, count: number, average: string, max: string}[]} statistics
 */

/**
 * @typedef {object} Choice
 * @property {string} name
 * @property {string[]} bindings
 * @property {number} total
 * @property {number} fitting
 * @property {{message: string, place?: Drawn}[]} reasons
 */
/** @typedef {{kind: string, name: string, text: string, at: Drawn, step?: number}} Match */

/**
 * @template Args, Result
 * @typedef {object} Task
 * @property {number} number
 * @property {number} behaviour
 * @property {Args} args
 * @property {boolean} running
 * @property {{text: string, done: number, total: number} | null} progress
 * @property {Result | null} result
 * @property {Failure | null} failure
 */

/**
 * @typedef {object} Space
 * @property {number} nodes
 * @property {number} arcs
 * @property {string} stopped
 * @property {string} unfinished
 * @property {number} deadCount
 * @property {number[]} dead
 * @property {string} report
 * @property {Diagnostic[]} [warnings]
 */

/**
 * @typedef {object} GraphPart
 * @property {string} svg
 * @property {boolean} full
 * @property {number} node
 * @property {MarkedPlace[]} places
 * @property {boolean} explored
 * @property {{name: string, binding: string, target: number}[]} arcs
 * @property {number} arcCount
 * @property {number[]} before
 */

/** @typedef {{report: string, steps: number, loop: number}} Trace */
/** @typedef {{kind: string, text: string, maxStates: number, anyTrace: boolean}} Question */

/**
 * @typedef {object} Answer
 * @property {"true" | "false" | "unknown"} verdict
 * @property {string} [reason]
 * @property {string} [bound]
 * @property {string} [technique]
 * @property {number} nodes
 * @property {Trace} [trace]
 * @property {Diagnostic[]} [warnings]
 */

/** @typedef {{text: string, stateSpace: boolean, maxStates: number}} MLText */
/** @typedef {{output: string, warnings?: Diagnostic[], failure?: Failure}} Evaluation */

/** @typedef {{kind: string, of: string, name?: string}} Measure */
/** @typedef {{replications: number, until?: number, steps?: number, warmUp?: number, measures: Measure[]}} Plan */
/** @typedef {{plan: Plan, vary: string[]}} Study */
/** @typedef {{mean: number | null, halfLength: number | null}} Interval */

/**
 * @typedef {object} Estimates
 * @property {Plan & {confidence: number, vary?: {name: string}[]}} plan
 * @property {number} replications
 * @property {{values: string[] | null, estimates: (Interval & {measure: string})[]}[]} scenarios
 * @property {string[] | null} notes
 * @property {string} [stopped]
 * @property {string} csv
 * @property {{name: string, caption: string, svg: string}[]} plots
 */

export {};
