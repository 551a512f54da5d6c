// A group of SVG elements that changes only where it must, which keeps large pages quick.

import { svg } from "./dom.js";

export class Layer {
  /** @type {Map<string, SVGGraphicsElement>} */
  #made = new Map();

  /** @param {string} className */
  constructor(className) {
    this.element = svg("g", { class: className });
  }

  /**
   * Makes the layer hold an element for each key, in order. A key says all about its element, so one that is there
   * already is kept.
   * @param {string[]} keys
   * @param {(missing: string[]) => SVGGraphicsElement[]} make
   */
  update(keys, make) {
    const wanted = new Set(keys);
    for (const [key, element] of this.#made) {
      if (wanted.has(key)) continue;
      element.remove();
      this.#made.delete(key);
    }
    const missing = [...wanted].filter(key => !this.#made.has(key));
    make(missing).forEach((element, i) => this.#made.set(missing[i], element));
    let next = this.element.firstChild;
    for (const key of wanted) {
      const element = this.#made.get(key);
      if (element === next) next = next.nextSibling;
      else this.element.insertBefore(element, next);
    }
  }

  elements() {
    return this.#made.values();
  }
}
