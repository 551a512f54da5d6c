// A state space, with the marking of a chosen node and a shortest path to it.

import { el, fill } from "/webui/dom.js";
import { pushHash, readHash } from "/webui/hash.js";
import { shortcut } from "/webui/keys.js";
import { List } from "/webui/list.js";
import { data, pictureOf } from "./data.js";

/** @import { Canvas } from "/webui/canvas.js" */
/** @import { Frame } from "/webui/frame.js" */
/** @import { Entry } from "/webui/search.js" */
/** @import { Guide, State } from "./data.js" */

/** @typedef {{to: string, from?: string, label: string}} Step */

export class StatesView {
  #canvas;
  #guide;
  /** The dead nodes come first. */
  #states;
  #marking = el("div", { className: "scroll state", tabIndex: 0 });
  /** @type {List<State>} */
  #nodes = new List({
    label: "Nodes",
    tall: true,
    row: ({ heading, marking = [], dead, open }) => ({
      title: heading,
      aside: dead ? "dead" : open && "open",
      detail: marking.join(", "),
      className: dead ? "flagged" : "",
    }),
    choose: ({ id }) => this.#go(id),
  });
  /** @type {List<Step>} */
  #path = new List({
    label: "Path",
    row: ({ to, label }) => ({ title: label, aside: `node ${to}` }),
    choose: ({ to }) => this.#canvas.reveal(to),
    empty: "Choose a node to see a shortest path to it.",
  });

  /**
   * @param {Frame} frame
   * @param {Canvas} canvas
   * @param {Guide} guide
   */
  constructor(frame, canvas, guide) {
    this.#canvas = canvas;
    this.#guide = guide;
    this.#states = guide.states.toSorted((a, b) => Number(b.dead ?? false) - Number(a.dead ?? false));
    this.#nodes.set(this.#states);
    frame.add("right", "Path", this.#path.element);
    frame.add("lower", "Marking", this.#marking);
    frame.add("left", "Nodes", this.#nodes.element);
    frame.stage.append(el("div", { className: "legend", role: "note", ariaLabel: "Legend" },
      ...guide.legend.map(({ kind, text }) => el("span", { className: kind }, text)),
      el("span", { className: "path" }, "Path to the chosen node"),
      el("span", { className: "onward" }, "Arcs from it")));
    canvas.show(data.outline.top, pictureOf(data.outline.top));
    canvas.tool = { click: ({ id, kind }) => id && this.#go(kind === "arc" ? id.split(">")[1] : id, 0) };
    shortcut("Escape", "Leave the search; clear the path", () => this.#go(""));
  }

  /** Shows what the address says. */
  restore() {
    const { node } = readHash();
    this.#show(node ?? this.#guide.chosen);
    if (node) this.#canvas.reveal(node);
  }

  /** @returns {Entry[]} */
  entries() {
    return this.#guide.states.flatMap(({ id, heading, marking = [], arcs = [] }) => [
      { name: heading, text: marking.join(", "), where: "node", go: () => this.#go(id) },
      ...arcs.flatMap(({ to, labels }) => labels.map(name => ({
        name,
        where: `arc · ${id} → ${to}`,
        go: () => {
          this.#go(id);
          this.#canvas.mark("selected", [`${id}>${to}`]);
        },
      }))),
    ]);
  }

  /**
   * @param {string} id
   * @param {number} [leastScale]
   */
  #go(id, leastScale) {
    this.#show(id);
    this.#canvas.reveal(id, leastScale);
    pushHash({ node: id });
  }

  /** @param {string | undefined} id */
  #show(id) {
    const state = this.#states.find(state => state.id === id);
    const path = state ? this.#pathTo(id) : [];
    this.#nodes.select(this.#states.indexOf(state));
    this.#path.set(path);
    this.#path.select(path.length - 1);
    this.#canvas.mark("picked", path.map(({ from, to }) => `${from}>${to}`));
    this.#canvas.mark("chosen", state ? [id] : []);
    this.#canvas.mark("selected", state?.arcs?.map(({ to }) => `${id}>${to}`) ?? []);
    fill(this.#marking,
      state && el("h2", {}, `Node ${state.heading}${state.dead ? ", dead" : ""}`),
      state ? el("pre", {}, state.marking?.join("\n")) : el("p", { className: "empty" }, "No node is chosen."));
  }

  /** @param {string} id */
  #pathTo(id) {
    const { ways } = this.#guide;
    /** @type {Step[]} */
    const path = [];
    for (let to = id; ways[to]; to = ways[to].from) path.push({ to, ...ways[to] });
    return [{ to: "1", label: "Initial marking" }, ...path.reverse()];
  }
}
