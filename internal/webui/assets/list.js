// A list of any length, of which only the rows in sight are in the document. Arrows, Page Up, Page Down, Home and End
// move a cursor, and Enter or a click chooses.

import { el, fill } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * @typedef {object} Row
 * @property {Child} title
 * @property {Child} [detail] The second line, in a tall list.
 * @property {Child} [lead] Stands before them, as a number does.
 * @property {Child} [aside] Stands after the title.
 * @property {number} [depth]
 * @property {string} [className]
 */

/**
 * @template Item
 * @typedef {object} ListOptions
 * @property {string} label
 * @property {(item: Item, index: number) => Row} row
 * @property {(item: Item, index: number) => void} choose
 * @property {boolean} [tall] Rows have two lines.
 * @property {string} [empty] Stands in place of no rows.
 */

let lists = 0;

/** @template Item */
export class List {
  /** @type {ArrayLike<Item>} */
  #items = [];
  #options;
  #rowHeight;
  #selected = -1;
  #cursor = 0;
  #rows = el("div", { className: "rows" });
  element = el("div", { className: "list", id: `list-${++lists}`, role: "listbox", tabIndex: 0 }, this.#rows);

  /** @param {ListOptions<Item>} options */
  constructor(options) {
    this.#options = options;
    this.#rowHeight = options.tall ? 46 : 30;
    this.element.ariaLabel = options.label;
    this.element.onscroll = () => this.#draw();
    this.element.onkeydown = event => this.#key(event);
    // The row is found by its position, since drawing may replace it between press and release.
    this.#rows.onclick = ({ clientY }) => {
      this.#choose(Math.floor((clientY - this.#rows.getBoundingClientRect().top) / this.#rowHeight));
    };
    new ResizeObserver(() => this.#moveTo(this.#cursor)).observe(this.element);
  }

  /**
   * Replaces the items. The selection keeps its index.
   * @param {ArrayLike<Item>} items
   */
  set(items) {
    this.#items = items;
    this.#cursor = Math.max(0, Math.min(this.#cursor, items.length - 1));
    this.#rows.style.height = items.length > 0 ? `${items.length * this.#rowHeight}px` : "";
    this.#draw();
  }

  /**
   * Marks a row as the current one and brings it into sight. With -1, none is.
   * @param {number} index
   */
  select(index) {
    this.#selected = index;
    if (index < 0) this.#draw();
    else this.#moveTo(index);
  }

  /** @param {number} index */
  #choose(index) {
    if (index < 0 || index >= this.#items.length) return;
    this.select(index);
    this.#options.choose(this.#items[index], index);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const page = Math.max(1, Math.floor(this.element.clientHeight / this.#rowHeight) - 1);
    /** @type {Record<string, number>} */
    const moves = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity };
    if (event.key in moves) this.#moveTo(this.#cursor + moves[event.key]);
    else if (event.key === "Enter" || event.key === " ") this.#choose(this.#cursor);
    else return;
    event.preventDefault();
  }

  /** @param {number} index */
  #moveTo(index) {
    this.#cursor = Math.max(0, Math.min(index, this.#items.length - 1));
    const { scrollTop, clientHeight } = this.element;
    const top = this.#cursor * this.#rowHeight;
    // A neighbour stays in sight on either side, if there is room.
    const margin = Math.max(0, Math.min(this.#rowHeight, (clientHeight - this.#rowHeight) / 2));
    const least = top + this.#rowHeight + margin - clientHeight;
    this.element.scrollTop = Math.min(top - margin, Math.max(least, scrollTop));
    this.#draw();
  }

  #draw() {
    const spare = 4;
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / this.#rowHeight) - spare);
    const end = Math.min(this.#items.length, Math.ceil((scrollTop + clientHeight) / this.#rowHeight) + spare);
    const rows = [];
    for (let index = first; index < end; index++) rows.push(this.#row(index));
    const { empty } = this.#options;
    fill(this.#rows, ...rows, this.#items.length === 0 && empty && el("p", { className: "empty" }, empty));
    this.element.setAttribute("aria-activedescendant", `${this.element.id}-${this.#cursor}`);
  }

  /** @param {number} index */
  #row(index) {
    const { title, detail, lead, aside, depth = 0, className = "" } = this.#options.row(this.#items[index], index);
    /** @type {(name: string, child: Child) => Child} */
    const cell = (name, child) => child && el("span", { className: name }, child);
    const row = el("div", {
      id: `${this.element.id}-${index}`,
      className: `row ${className}`,
      role: "option",
      ariaSelected: String(index === this.#selected),
      ariaPosInSet: String(index + 1),
      ariaSetSize: String(this.#items.length),
    }, cell("lead", lead), cell("title", title), cell("aside", aside), cell("detail", detail));
    row.title = [...row.children].map(child => child.textContent).join("\n").slice(0, 1000);
    row.classList.toggle("cursor", index === this.#cursor);
    row.style.top = `${index * this.#rowHeight}px`;
    row.style.height = `${this.#rowHeight}px`;
    row.style.paddingLeft = `${8 + 14 * Math.min(depth, 10)}px`;
    return row;
  }
}
