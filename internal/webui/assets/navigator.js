// The ways among a net's pages: a tree, and a trail with a way up and a choice of instance.

import { button, iconButton, icons } from "./controls.js";
import { el, fill } from "./dom.js";
import { shortcut } from "./keys.js";
import { List } from "./list.js";
import { Hierarchy } from "./outline.js";

/** @import { At, Page } from "./outline.js" */

export class Navigator {
  /** @type {At} */
  at = { page: "", instance: 0 };
  #hierarchy = new Hierarchy([]);
  /** @type {{page: Page, depth: number}[]} */
  #rows = [];
  #go;
  /**
   * The page from which the user last went down to each.
   * @type {Map<string, string>}
   */
  #cameFrom = new Map();
  /** @type {List<{page: Page, depth: number}>} */
  #list = new List({
    label: "Pages",
    row: ({ page, depth }) => ({ title: page.name, depth, aside: noteOn(page) }),
    choose: ({ page }) => this.#go({ page: page.id, instance: 0 }),
    empty: "This net has no pages.",
  });
  tree = this.#list.element;
  trail = el("nav", { className: "trail", ariaLabel: "Page" });
  #crumbs = el("div", { className: "crumbs" });
  #up = iconButton("Up to the page above", icons.up, () => this.up());
  #instances = el("select", { ariaLabel: "Page instance" });

  /**
   * @param {(at: At, reveal?: string) => void} go Called when the user asks for a page, perhaps with the ID of an
   * object to show on it. It is to show the page and call select.
   */
  constructor(go) {
    this.#go = go;
    this.#instances.onchange = () => go({ page: this.at.page, instance: this.#instances.selectedIndex });
    this.trail.append(this.#up, this.#crumbs, this.#instances);
    shortcut("[", "Previous page", () => this.#turn(-1));
    shortcut("]", "Next page", () => this.#turn(1));
    shortcut("u", "Up to the page above", () => this.up());
  }

  /** @param {Page[]} pages */
  set(pages) {
    this.#hierarchy = new Hierarchy(pages);
    this.#rows = this.#hierarchy.tree();
    this.#list.set(this.#rows);
    this.select(this.at);
  }

  /** @param {At} at */
  select(at) {
    const page = this.#hierarchy.pages.get(at.page);
    const instances = page?.instances ?? [];
    this.at = { page: at.page, instance: instances[at.instance] ? at.instance : 0 };
    const path = this.#path();
    const parent = path.at(-1)?.page;
    const listed = this.#rows.flatMap((row, index) => row.page === page ? [index] : []);
    this.#list.select(listed.find(index => this.#parentOfRow(index) === parent) ?? listed[0] ?? -1);
    this.#up.disabled = path.length === 0;
    fill(this.#crumbs,
      ...path.map(above => button(this.#hierarchy.pages.get(above.page).name, () => this.#goUp(above), "quiet")),
      el("h2", {}, page?.name));
    this.#instances.hidden = instances.length < 2;
    this.#instances.replaceChildren();
    for (const { name } of instances) this.#instances.add(new Option(name));
    this.#instances.selectedIndex = this.at.instance;
  }

  up() {
    const above = this.#path().at(-1);
    if (above) this.#goUp(above);
  }

  /**
   * Opens the subpage of a transition on the current page, and reports whether it has one.
   * @param {string} transition
   */
  down(transition) {
    const below = this.#hierarchy.below(this.at, transition);
    if (!below) return false;
    this.#cameFrom.set(below.page, this.at.page);
    this.#go(below);
    return true;
  }

  /** @param {At & {transition: string}} above */
  #goUp({ page, instance, transition }) {
    this.#go({ page, instance }, transition);
  }

  /** Returns the instances above the current one, from the top. */
  #path() {
    const path = [];
    const seen = new Set([this.at.page]);
    /** @param {At} at */
    const above = at => this.#hierarchy.above(at, this.#cameFrom.get(at.page));
    for (let at = above(this.at); at && !seen.has(at.page); at = above(at)) {
      seen.add(at.page);
      path.unshift(at);
    }
    return path;
  }

  /** @param {number} index */
  #parentOfRow(index) {
    return this.#rows.slice(0, index).findLast(row => row.depth < this.#rows[index].depth)?.page.id;
  }

  /** @param {number} by */
  #turn(by) {
    const order = [...new Set(this.#rows.map(row => row.page.id))];
    const page = order[order.indexOf(this.at.page) + by];
    if (page !== undefined) this.#go({ page, instance: 0 });
  }
}

/** @param {Page} page */
function noteOn({ instances = [] }) {
  return instances.length > 1 && `×${instances.length}`;
}
