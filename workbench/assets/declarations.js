// The panel of declarations, to read.

import { el, fill } from "/webui/dom.js";
import { state, watch } from "./store.js";

/** @import { Declaration } from "/webui/outline.js" */

export class Declarations {
  element = el("div", { className: "scroll declarations", tabIndex: 0 });
  /** @type {{declaration: Declaration, element: HTMLElement}[]} */
  #shown = [];
  #open;

  /** @param {() => void} open Brings the panel into sight. */
  constructor(open) {
    this.#open = open;
    let drawn = "";
    watch(["outline"], () => {
      const { declarations } = state.outline;
      const latest = JSON.stringify(declarations);
      if (latest === drawn) return;
      drawn = latest;
      this.#shown = [];
      fill(this.element, ...declarations.map(declaration => this.#draw(declaration)),
        declarations.length === 0 && el("p", { className: "empty" }, "This net has no declarations."));
    });
  }

  /**
   * Finds a declaration by its ID or, since it need not have one, by its text.
   * @param {{id?: string, text?: string}} wanted
   */
  find({ id, text }) {
    return this.#shown.find(({ declaration }) => id ? declaration.id === id : declaration.text === text)?.element;
  }

  /** @param {{id?: string, text?: string}} wanted */
  show(wanted) {
    const found = this.find(wanted);
    this.#open();
    for (const { element } of this.#shown) {
      element.classList.toggle("picked", element === found);
      if (element instanceof HTMLDetailsElement && element.contains(found)) element.open = true;
    }
    found?.scrollIntoView({ block: "nearest" });
  }

  /** @param {{id?: string, text?: string}[]} faulty */
  markErrors(faulty) {
    const marked = new Set(faulty.map(wanted => this.find(wanted)));
    for (const { element } of this.#shown) element.classList.toggle("error", marked.has(element));
  }

  /**
   * @param {Declaration} declaration
   * @returns {HTMLElement}
   */
  #draw(declaration) {
    const { text, block, children = [] } = declaration;
    const element = block
      ? el("details", { open: true }, el("summary", {}, text), ...children.map(child => this.#draw(child)))
      : el("pre", {}, text.trim());
    this.#shown.push({ declaration, element });
    return element;
  }
}
