// The lists beside the game: what is enabled, the marking, the steps and the monitors' statistics.

import { el, fill } from "/webui/dom.js";
import { List } from "/webui/list.js";
import { coalesced } from "../api.js";
import { state, watch } from "../store.js";
import { counted, table } from "../widgets.js";
import { ask } from "./game.js";

/** @import { Enabled, MarkedPlace, Step } from "../types.js" */
/** @import { Player } from "./player.js" */

/** @param {Player} player */
export function enabledPanel(player) {
  /** @type {List<Enabled>} */
  const list = new List({
    label: "Enabled transitions",
    row: ({ name, bindings }) => ({ title: name, aside: bindings > 1 && counted(bindings, "binding") }),
    choose({ at }) {
      list.select(-1);
      player.fire(at);
    },
  });
  const none = el("p", { className: "empty" });
  watch(["play", "check"], () => {
    const frame = state.play;
    list.set(frame?.enabled ?? []);
    none.hidden = frame?.enabled.length > 0;
    if (frame?.dead) none.textContent = "Nothing is enabled.";
    else if (frame?.running || state.check?.running) none.textContent = "Working…";
    else none.textContent = "A problem keeps the net from running.";
  });
  return el("div", { className: "stack" }, none, list.element);
}

/** @param {Player} player */
export function markingPanel(player) {
  /** @type {List<MarkedPlace>} */
  const list = new List({
    label: "Marked places",
    tall: true,
    row: ({ name, count, text }) => ({ title: name, aside: count, detail: text.replaceAll("\n", "  ") }),
    choose({ drawn }) {
      list.select(-1);
      player.showTokens(drawn.find(at => player.shell.view.isHere(at)) ?? drawn[0]);
    },
    empty: "No place has tokens.",
  });
  watch(["play"], () => list.set(state.play?.places ?? []));
  return list.element;
}

export function statisticsPanel() {
  const element = el("div", { className: "scroll" });
  watch(["play"], () => {
    const rows = state.play?.statistics.map(({ name, count, average, max }) => [name, String(count), average, max]);
    fill(element, rows?.length > 0
      ? table("Statistics", ["Monitor", "Count", "Average", "Most"], rows)
      : el("p", { className: "empty" }, "No monitor has collected data in this run."));
  });
  return element;
}

/** Browsers limit the height of an element, so a longer run is listed only round its present step. */
const mostRows = 200_000;
const pageOfSteps = 100;

/** The steps of the run, of which only those in sight are fetched. */
export class Steps {
  /** The number of the first row. Number 0 is the initial marking. */
  #first = 0;
  #length = 0;
  /** @type {Map<number, Step>} */
  #known = new Map();
  /**
   * The rows of the last frame stand in until they are fetched again.
   * @type {Map<number, Step>}
   */
  #stale = new Map();
  #missing = 0;
  #list;

  #fetch = coalesced(async () => {
    const known = this.#known;
    if (!state.play || state.play.running || known.has(this.#missing)) return;
    /** @type {Step[]} */
    const steps = await ask("steps", { from: this.#missing - pageOfSteps / 2, count: pageOfSteps });
    for (const step of steps) known.set(step.number, step);
    if (known.has(this.#missing) || steps.length === pageOfSteps) this.#list.set({ length: this.#length });
  });

  /** @param {Player} player */
  constructor(player) {
    this.#list = new List({
      label: "Steps",
      tall: true,
      row: (_, index) => this.#row(this.#first + index),
      choose: (_, index) => player.go({ step: this.#first + index }),
    });
    this.element = this.#list.element;
    watch(["play"], () => {
      const { step = 0, length = -1, last } = state.play ?? {};
      this.#stale = new Map([...this.#known, ...last ? [/** @type {const} */ ([last.number, last])] : []]);
      this.#known = new Map();
      this.#first = Math.max(0, Math.min(step - mostRows / 2, length + 1 - mostRows));
      this.#length = Math.min(length + 1, mostRows);
      this.#list.set({ length: this.#length });
      this.#list.select(step - this.#first);
    });
  }

  /**
   * @param {number} number
   * @returns {import("/webui/list.js").Row}
   */
  #row(number) {
    if (number === 0) return { lead: "0", title: "Initial marking" };
    if (!this.#known.has(number)) {
      this.#missing = number;
      this.#fetch();
    }
    const { name = "…", binding, time } = this.#known.get(number) ?? this.#stale.get(number) ?? {};
    const className = number > state.play?.step ? "ahead" : "";
    return { lead: String(number), title: name, detail: binding, aside: time && `@${time}`, className };
  }
}
