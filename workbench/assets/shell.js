// The window round an open net: its bar, the page, the panels that are always there, and the modes.

import { button, iconButton, icons } from "/webui/controls.js";
import { el, fill } from "/webui/dom.js";
import { Frame } from "/webui/frame.js";
import { onHash, pushHash, readHash, replaceHash } from "/webui/hash.js";
import { shortcut, showShortcuts } from "/webui/keys.js";
import { gone } from "./api.js";
import { Declarations } from "./declarations.js";
import { Finder } from "./finder.js";
import { hideFailure, locateWith } from "./notices.js";
import { Problems } from "./problems.js";
import { showOpenDialog } from "./start.js";
import { catchUp, state, watch } from "./store.js";
import { View } from "./view.js";

/** @import { Tool } from "/webui/canvas.js" */
/** @import { Child } from "/webui/dom.js" */
/** @import { Side } from "/webui/frame.js" */
/** @import { Where } from "./types.js" */

/**
 * A way to work on the net. The shell shows its parts for as long as it is chosen.
 * @typedef {object} Mode
 * @property {string} name
 * @property {HTMLElement} [toolbar] Stands above the canvas.
 * @property {{side: Side, title: string, element: HTMLElement}[]} panels
 * @property {Tool} [tool] Without one, a click on a substitution transition opens its subpage.
 * @property {import("./view.js").Purpose} [purpose] The default is to read.
 * @property {() => void} [enter]
 * @property {() => void} [leave]
 * @property {(id: string) => void} [found] The search has shown this object.
 * @property {(where: Where) => boolean} [lead] Shows the place of a diagnostic, or leaves that to the shell with false.
 */

const folderIcon = "M2 4.5v8h12v-7H8L6.5 3.5H2z";

export class Shell {
  frame = new Frame();
  view = new View();
  canvas = this.view.canvas;
  /** For buttons that stand in the bar in every mode. */
  actions = el("div", { className: "actions" });
  declarations = new Declarations(() => this.frame.open("Declarations"));
  finder = new Finder(this);
  /** @type {Mode | undefined} */
  mode;
  /** @type {Map<string, {mode: Mode, tab: HTMLButtonElement}>} */
  #modes = new Map();
  #switcher = el("div", { className: "modes", role: "group", ariaLabel: "Mode" });
  #toolbar = el("div", { className: "mode-toolbar" });
  #strip = el("div", { className: "notices", role: "status" });
  /** @type {Map<string, HTMLElement>} */
  #notices = new Map();
  #problems = new Problems(this);

  constructor() {
    const title = el("h1");
    this.frame.bar.append(
      iconButton("Open another net", folderIcon, showOpenDialog), title, this.actions, this.#switcher,
      this.finder.field, iconButton("Keys", icons.help, showShortcuts));
    this.frame.stage.append(this.#strip, this.#toolbar, this.view.navigator.trail, this.canvas.element);
    this.frame.add("left", "Pages", this.view.navigator.tree);
    this.frame.add("left", "Declarations", this.declarations.element);
    this.frame.add("left", "Problems", this.#problems.element);
    document.body.append(this.frame.element);
    locateWith(this.#problems);
    this.#problems.follow();
    watch(["document"], () => {
      const { name, dirty } = state.document;
      fill(title, name, dirty && el("span", { className: "muted", title: "Not saved" }, " •"));
      document.title = `${dirty ? "• " : ""}${name} – cpnx`;
    });
    watch(["lost"], () => this.notice("lost", state.lost && gone, "bad"));
  }

  /** @param {Mode[]} modes */
  start(modes) {
    modes.forEach((mode, i) => {
      const tab = button(mode.name, () => this.choose(mode.name), "quiet");
      this.#modes.set(mode.name.toLowerCase(), { mode, tab });
      this.#switcher.append(tab);
      shortcut(String(i + 1), mode.name, () => this.choose(mode.name));
    });
    const empty = state.outline.pages.every(page => page.items.length === 0);
    const usual = this.#modes.get(empty ? "edit" : "play") ?? this.#modes.get("play");
    const readAddress = () => {
      this.#enter((this.#modes.get(readHash().mode) ?? usual).mode);
      this.view.readAddress();
    };
    onHash(readAddress);
    readAddress();
    replaceHash({ mode: this.mode.name.toLowerCase() });
  }

  /** @param {string} name Of a mode. */
  choose(name) {
    pushHash({ mode: name.toLowerCase() });
    this.#enter(this.#modes.get(name.toLowerCase()).mode);
  }

  /** Resolves when the window shows every edit so far. It does not wait for the check. */
  async refresh() {
    await catchUp();
    await this.view.draw();
  }

  /**
   * Shows a message above the page, until the same key is given none.
   * @param {string} key
   * @param {Child} message
   * @param {"" | "bad" | "good"} [look]
   * @param {...HTMLButtonElement} buttons
   */
  notice(key, message, look = "", ...buttons) {
    const old = this.#notices.get(key);
    if (!message) {
      old?.remove();
      this.#notices.delete(key);
      return;
    }
    const element = old ?? this.#strip.appendChild(el("div"));
    element.className = `notice line ${look}`;
    fill(element, el("span", { className: "grow" }, message), ...buttons);
    this.#notices.set(key, element);
  }

  /** @param {Mode} mode */
  #enter(mode) {
    if (mode === this.mode) return;
    this.mode?.leave?.();
    for (const { title } of this.mode?.panels ?? []) this.frame.remove(title);
    this.mode = mode;
    hideFailure();
    this.frame.element.dataset.mode = mode.name.toLowerCase();
    for (const { mode: other, tab } of this.#modes.values()) tab.ariaPressed = String(other === mode);
    fill(this.#toolbar, mode.toolbar);
    for (const { side, title, element } of mode.panels) this.frame.add(side, title, element);
    if (mode.panels.length > 0) this.frame.open(mode.panels[0].title);
    this.canvas.tool = mode.tool ?? { click: ({ id }) => void (id && this.view.navigator.down(id)) };
    this.view.drawFor(mode.purpose ?? "read");
    mode.enter?.();
  }
}
