// A picture as the Go code draws it, and classes on its parts.

import { svg } from "./dom.js";
import { Layer } from "./layer.js";

/** @typedef {string | {id: string, part?: string}} Target An object by its ID, or one of its inscriptions. */

export class Picture {
  #layer = new Layer("picture");
  element = this.#layer.element;
  /** @type {import("./camera.js").Box} */
  bounds = { x: 0, y: 0, width: 1, height: 1 };
  /** It has so many parts that its text takes long to draw. */
  crowded = false;
  /** @type {Map<string, SVGGraphicsElement[]>} */
  #parts = new Map();
  /** @type {Map<string, {targets: Target[], elements: Set<Element>}>} */
  #marks = new Map();

  /**
   * @param {string} text An svg element. After three lines of heading, each line is a group.
   */
  set(text) {
    const lines = text.trim().split("\n");
    const [x, y, width, height] = /viewBox="([^"]*)"/.exec(lines[0])[1].split(" ").map(Number);
    this.bounds = { x, y, width, height };
    this.crowded = lines.length > 2000;
    this.#layer.update(lines.slice(3, -1), parse);
    this.#parts.clear();
    for (const element of this.#layer.elements()) {
      const id = element.getAttribute("data-id");
      if (this.#parts.has(id)) this.#parts.get(id).push(element);
      else this.#parts.set(id, [element]);
    }
    for (const [name, { targets }] of this.#marks) this.mark(name, targets);
  }

  /**
   * Returns the groups that make up an object. An inscription that is not drawn is stood in for by its object.
   * @param {Target} target
   */
  parts(target) {
    if (typeof target === "string") return this.#parts.get(target) ?? [];
    const all = this.#parts.get(target.id) ?? [];
    const named = all.filter(element => target.part && element.dataset.part === target.part);
    return named.length > 0 ? named : all.filter(element => !element.dataset.part);
  }

  /**
   * Gives a class to these targets and to no others, also in the pictures that follow.
   * @param {string} name
   * @param {Target[]} targets
   */
  mark(name, targets) {
    const elements = new Set(targets.flatMap(target => this.parts(target)));
    for (const element of this.#marks.get(name)?.elements ?? []) {
      if (!elements.has(/** @type {SVGGraphicsElement} */ (element))) element.classList.remove(name);
    }
    for (const element of elements) element.classList.toggle(name, true);
    this.#marks.set(name, { targets, elements });
  }

  /**
   * Returns the IDs of the arcs at a node.
   * @param {string} id
   */
  arcsAt(id) {
    const ends = ["data-place", "data-transition", "data-from", "data-to"];
    return [...this.#layer.elements()]
      .filter(element => ends.some(end => element.getAttribute(end) === id))
      .map(element => element.dataset.id);
  }
}

/** @param {string[]} lines */
function parse(lines) {
  const source = `<svg xmlns="http://www.w3.org/2000/svg">${lines.join("")}</svg>`;
  const root = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  // A thin line is hard to hit, so each arc gets a wide one that cannot be seen.
  for (const line of root.querySelectorAll(".arc > path:not(.head)")) {
    line.classList.add("line");
    line.before(svg("path", { class: "reach", d: line.getAttribute("d") }));
  }
  return /** @type {SVGGraphicsElement[]} */ ([...root.children]);
}
