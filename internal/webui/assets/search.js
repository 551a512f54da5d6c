// A search over whatever its owner lists: a field, and a panel of matches.

import { iconButton, icons } from "./controls.js";
import { el } from "./dom.js";
import { shortcut } from "./keys.js";
import { List } from "./list.js";

/** @import { Declaration, Item, Outline, Page } from "./outline.js" */

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {string} [text] Searched too, after the names.
 * @property {string} where Says what and where it is, as in "place · Top".
 * @property {() => void} go
 */

/** @param {string} text */
const plain = (text = "") => text.replace(/\s+/g, " ").trim();

export class Search {
  field = el("input", { type: "search", placeholder: "Search", ariaLabel: "Search", autocomplete: "off" });
  #status = el("span", { className: "muted grow", role: "status" });
  /** @type {List<Entry>} */
  #list = new List({
    label: "Matches",
    tall: true,
    row: ({ name, text, where }) => ({ title: this.#excerpt(name), detail: this.#excerpt(text), aside: where }),
    choose: (_, index) => this.#choose(index),
  });
  panel = el("div", { className: "stack" },
    el("div", { className: "toolbar" },
      this.#status,
      iconButton("Previous match", icons.previous, () => this.#step(-1)),
      iconButton("Next match", icons.next, () => this.#step(1))),
    this.#list.element);
  #collect;
  /** @type {{entry: Entry, name: string, text: string}[] | null} */
  #entries = null;
  /** @type {Entry[]} */
  #matches = [];
  #chosen = -1;
  #wanted = "";

  /**
   * @param {object} owner
   * @param {() => Iterable<Entry>} owner.entries Called when the user first types, and again after refresh.
   * @param {() => void} owner.open Brings the panel into sight.
   * @param {() => void} owner.leave Takes the focus away from the field.
   */
  constructor({ entries, open, leave }) {
    this.#collect = entries;
    this.field.oninput = () => {
      open();
      this.#find();
    };
    this.field.onkeydown = event => {
      if (event.key === "Enter") {
        open();
        this.#step(event.shiftKey ? -1 : 1);
      } else if (event.key === "ArrowDown") {
        open();
        this.#list.element.focus();
      } else if (event.key === "Escape") {
        leave();
      } else {
        return;
      }
      event.preventDefault();
    };
    shortcut("/", "Search; Enter goes to the next match", () => {
      this.field.focus();
      this.field.select();
    });
    this.#find();
  }

  /** Says that the entries have changed. */
  refresh() {
    this.#entries = null;
    if (this.#wanted) this.#find();
  }

  #find() {
    const wanted = plain(this.field.value).toLowerCase();
    /** @type {Entry[][]} */
    const [named, partlyNamed, others] = [[], [], []];
    if (wanted) {
      this.#entries ??= [...this.#collect()].map(entry =>
        ({ entry, name: plain(entry.name).toLowerCase(), text: plain(entry.text).toLowerCase() }));
      for (const { entry, name, text } of this.#entries) {
        if (name === wanted) named.push(entry);
        else if (name.includes(wanted)) partlyNamed.push(entry);
        else if (text.includes(wanted)) others.push(entry);
      }
    }
    this.#matches = named.concat(partlyNamed, others);
    this.#chosen = -1;
    if (wanted !== this.#wanted) this.#list.select(0); // which scrolls to the top
    this.#wanted = wanted;
    this.#list.set(this.#matches);
    this.#list.select(-1);
    this.#status.textContent = wanted ? `${this.#matches.length || "Nothing"} found` : "Type in the search field";
  }

  /** @param {number} by */
  #step(by) {
    const count = this.#matches.length;
    if (count > 0) this.#choose((Math.max(this.#chosen + by, -1) + count) % count);
  }

  /** @param {number} index */
  #choose(index) {
    this.#chosen = index;
    this.#list.select(index);
    this.#status.textContent = `${index + 1} of ${this.#matches.length}`;
    this.#matches[index].go();
  }

  /**
   * Returns the part of a text round the match, which is marked.
   * @param {string} [whole]
   */
  #excerpt(whole) {
    const text = plain(whole);
    const at = text.toLowerCase().indexOf(this.#wanted);
    if (at < 0) return text.slice(0, 200);
    const end = at + this.#wanted.length;
    const before = at > 16 ? `…${text.slice(at - 12, at)}` : text.slice(0, at);
    return el("span", {}, before, el("mark", {}, text.slice(at, end)), text.slice(end, end + 200));
  }
}

/**
 * Lists the pages of a net, what is on them, and its declarations.
 * @param {Outline} outline
 * @param {(page: Page, item?: Item) => void} showItem
 * @param {(declaration: Declaration) => void} showDeclaration
 * @returns {Entry[]}
 */
export function entriesOf({ pages, declarations }, showItem, showDeclaration) {
  /** @type {(kinds: string[]) => Entry[]} */
  const drawn = kinds => pages.flatMap(page => page.items.filter(item => kinds.includes(item.kind)).map(item => ({
    name: item.kind === "arc" ? item.text ?? "" : item.name,
    text: item.kind === "arc" ? item.name : item.text,
    where: pages.length > 1 ? `${item.kind} · ${page.name}` : item.kind,
    go: () => showItem(page, item),
  })).filter(entry => entry.name));
  /** @type {(list?: Declaration[]) => Entry[]} */
  const declared = (list = []) => list.flatMap(declaration => [{
    name: declaration.text.trim().split("\n")[0],
    text: declaration.text.trim().split("\n").slice(1).join(" "),
    where: "declaration",
    go: () => showDeclaration(declaration),
  }, ...declared(declaration.children)]);
  return [
    ...drawn(["place", "transition"]),
    ...pages.map(page => ({ name: page.name, where: "page", go: () => showItem(page) })),
    ...declared(declarations),
    ...drawn(["arc", "note"]),
  ];
}
