// The window: a bar, a stage, and panels behind tabs. On a narrow screen the panels share one dock below the stage.

import { el, fill } from "./dom.js";

/** @typedef {"left" | "right" | "lower"} Side The lower dock lies below the right one. */
/** @typedef {{side: Side, tab: HTMLButtonElement, element: HTMLElement}} Panel */

/** Matches on a screen that has room for one dock only. */
export const narrow = matchMedia("(max-width: 860px)");

export class Frame {
  bar = el("header", { className: "bar" });
  stage = el("main", { className: "stage" });
  /** @type {Map<string, Panel>} */
  #panels = new Map();
  #docks = { left: new Dock("left"), right: new Dock("right"), lower: new Dock("lower") };
  element = el("div", { className: "frame" },
    this.bar,
    this.#docks.left.element,
    this.stage,
    el("div", { className: "column" }, this.#docks.right.element, this.#docks.lower.element));

  constructor() {
    narrow.addEventListener("change", () => this.#arrange());
  }

  /**
   * Adds a panel. The first on each side is open.
   * @param {Side} side
   * @param {string} title
   * @param {HTMLElement} content
   */
  add(side, title, content) {
    const tab = el("button", { type: "button", role: "tab" }, title, el("span", { className: "badge" }));
    const element = el("section", { className: "panel", role: "tabpanel", ariaLabel: title }, content);
    this.#panels.set(title, { side, tab, element });
    this.#arrange();
  }

  /** @param {string} title */
  remove(title) {
    this.#panels.delete(title);
    this.#arrange();
  }

  /** @param {string} title */
  open(title) {
    const panel = this.#panels.get(title);
    this.#dockOf(panel).open(panel);
  }

  /**
   * Sets a number beside a panel's title, unless it is zero.
   * @param {string} title
   * @param {number} count
   */
  count(title, count) {
    this.#panels.get(title).tab.lastChild.textContent = count ? String(count) : "";
  }

  /** @param {Panel} panel */
  #dockOf(panel) {
    return this.#docks[narrow.matches ? "left" : panel.side];
  }

  #arrange() {
    for (const dock of Object.values(this.#docks)) {
      dock.set([...this.#panels.values()].filter(panel => this.#dockOf(panel) === dock));
    }
  }
}

class Dock {
  /** @type {Panel[]} */
  #panels = [];
  /** @type {Panel | undefined} */
  #open;
  #tabs = el("div", { className: "tabs", role: "tablist" });

  /** @param {Side} side */
  constructor(side) {
    this.element = el("aside", { className: `dock ${side}`, hidden: true });
    this.#tabs.onkeydown = event => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!by || event.altKey) return;
      event.preventDefault();
      this.open(this.#panels.at((this.#panels.indexOf(this.#open) + by) % this.#panels.length));
      this.#open.tab.focus();
    };
  }

  /** @param {Panel[]} panels */
  set(panels) {
    if (panels.length === this.#panels.length && panels.every((panel, i) => panel === this.#panels[i])) return;
    this.#panels = panels;
    this.element.hidden = panels.length === 0;
    fill(this.#tabs, ...panels.map(panel => panel.tab));
    fill(this.element, this.#tabs, ...panels.map(panel => panel.element));
    for (const panel of panels) {
      // On a narrow screen, the open tab folds the dock away and leaves the room to the stage.
      panel.tab.onclick = () => panel === this.#open ? this.element.classList.toggle("folded") : this.open(panel);
    }
    if (panels.length > 0) this.open(panels.includes(this.#open) ? this.#open : panels[0]);
  }

  /** @param {Panel} open */
  open(open) {
    this.#open = open;
    this.element.classList.remove("folded");
    for (const panel of this.#panels) {
      panel.element.hidden = panel !== open;
      panel.tab.ariaSelected = String(panel === open);
      panel.tab.tabIndex = panel === open ? 0 : -1;
    }
    open.tab.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
