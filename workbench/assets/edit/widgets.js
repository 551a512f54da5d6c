// Small parts of the editor's panels.

import { el } from "/webui/dom.js";

/**
 * Makes an element hold these children in this order. Those that stay are not touched, and so keep the focus.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) {
    if (!wanted.has(child)) child.remove();
  }
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * Remembers the parts of a panel from one drawing to the next, so that fields keep their state.
 * @template Key, Part
 */
export class Parts {
  /** @type {Map<Key, Part>} */
  #kept = new Map();
  /** @type {Map<Key, Part>} */
  #used = new Map();

  /**
   * @param {Key} key
   * @param {() => Part} make
   */
  get(key, make) {
    const part = this.#used.get(key) ?? this.#kept.get(key) ?? make();
    this.#used.set(key, part);
    return part;
  }

  /** Ends a drawing, and forgets the parts that it did not use. */
  sweep() {
    this.#kept = this.#used;
    this.#used = new Map();
  }

  values() {
    return [...this.#kept.values()];
  }
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1).replaceAll("-", " ");
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function row(label, control) {
  return el("div", { className: "property" }, el("span", { className: "muted" }, label), control);
}

/** A choice among values, each with its words. */
export class Choice {
  #select = el("select");
  #listed = "";

  /**
   * @param {string} label
   * @param {(value: string) => void} choose
   */
  constructor(label, choose) {
    this.#select.ariaLabel = label;
    this.#select.onchange = () => choose(this.#select.value);
    this.element = row(label, this.#select);
  }

  /**
   * @param {string[][]} options
   * @param {string} value
   */
  show(options, value) {
    const listed = JSON.stringify(options);
    if (listed !== this.#listed) this.#select.replaceChildren(...options.map(([key, words]) => new Option(words, key)));
    this.#listed = listed;
    this.#select.value = value;
    return this.element;
  }
}

/** A name that is sent when it is whole. */
export class NameField {
  input = el("input", { spellcheck: false, autocapitalize: "off" });

  /**
   * @param {string} label
   * @param {(name: string) => void} rename
   */
  constructor(label, rename) {
    this.input.ariaLabel = label;
    this.input.onchange = () => rename(this.input.value);
    this.element = row(label, this.input);
  }

  /** @param {string} name */
  show(name) {
    if (document.activeElement !== this.input) this.input.value = name;
    return this.element;
  }
}
