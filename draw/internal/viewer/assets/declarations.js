// The declarations, in their blocks.

import { el } from "/webui/dom.js";

/** @import { Declaration } from "/webui/outline.js" */

export class Declarations {
  /** @type {Map<Declaration, HTMLElement>} */
  #elements = new Map();

  /** @param {Declaration[]} declarations */
  constructor(declarations) {
    this.element = el("div", { className: "declarations scroll", tabIndex: 0 }, ...this.#draw(declarations));
  }

  /** @param {Declaration} declaration */
  reveal(declaration) {
    const element = this.#elements.get(declaration);
    this.element.querySelector(".chosen")?.classList.remove("chosen");
    element.classList.add("chosen");
    for (let block = element.closest("details"); block; block = block.parentElement.closest("details")) {
      block.open = true;
    }
    element.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Declaration[]} declarations
   * @returns {HTMLElement[]}
   */
  #draw(declarations = []) {
    return declarations.map(declaration => {
      const element = el(declaration.block ? "summary" : "pre", {}, declaration.text);
      this.#elements.set(declaration, element);
      return declaration.block ? el("details", { open: true }, element, ...this.#draw(declaration.children)) : element;
    });
  }
}
