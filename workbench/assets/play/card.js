// A card beside a node: the bindings of a transition, why it has none, or all the tokens on a place.

import { iconButton, icons } from "/webui/controls.js";
import { el, fill } from "/webui/dom.js";
import { List } from "/webui/list.js";
import { coalesced } from "../api.js";
import { state, watch } from "../store.js";
import { checkbox, counted } from "../widgets.js";
import { ask } from "./game.js";

/** @import { Child } from "/webui/dom.js" */
/** @import { Shell } from "../shell.js" */
/** @import { Choice, Drawn } from "../types.js" */

const rowHeight = 30;

export class Card {
  #shell;
  /** @type {{at: Drawn, kind: "transition" | "place"} | null} */
  #subject = null;
  /** @type {Element | null} */
  #opener = null;
  #title = el("h3", { className: "grow" });
  #body = el("div", { className: "card-body" });
  #filter = el("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter" });
  #breakpoint = el("input");
  #footer = checkbox("Stop a run when it has fired", this.#breakpoint);
  /** @type {List<string>} */
  #list = new List({
    label: "Bindings or tokens",
    row: text => ({ title: text || "Fire", className: "code" }),
    choose: binding => this.#fire(binding),
  });
  #element = el("div", { className: "card floating", role: "dialog", hidden: true },
    el("header", { className: "line" }, this.#title, iconButton("Close", icons.close, () => this.close())),
    this.#body, this.#filter, this.#list.element, this.#footer);

  #update = coalesced(async () => {
    const subject = this.#subject;
    if (!subject || state.play?.running) return;
    if (!state.play) return this.close();
    const args = { ...subject.at, filter: this.#filter.value };
    if (subject.kind === "place") {
      /** @type {{name: string, lines: string[], total: number}} */
      const { name, lines, total } = await ask("tokens", args);
      if (subject !== this.#subject) return;
      this.#fill(name, lines, total, total === 0 && el("p", { className: "muted" }, "No tokens."));
    } else {
      /** @type {Choice} */
      const choice = await ask("choices", args);
      if (subject === this.#subject) this.#fillChoice(choice);
    }
  });

  /** @param {Shell} shell */
  constructor(shell) {
    this.#shell = shell;
    shell.canvas.element.append(this.#element);
    shell.canvas.onChange(() => this.#place());
    shell.view.onDraw(() => this.#subject && !shell.view.isHere(this.#subject.at) && this.close());
    addEventListener("keydown", event => event.key === "Escape" && this.close());
    this.#filter.oninput = this.#update;
    this.#breakpoint.onchange = () => ask("mark", { id: this.#subject.at.id, on: this.#breakpoint.checked });
    watch(["play"], this.#update);
  }

  /** As it does on a phone, where it would hide the matches of a search. */
  get coversPanels() {
    return getComputedStyle(this.#element).position === "fixed";
  }

  /** @param {Drawn} at */
  async showChoice(at, filter = "", focus = false) {
    await this.#open(at, "transition", filter);
    if (focus) this.#list.element.focus({ preventScroll: true });
  }

  /** @param {Drawn} at */
  showTokens(at, filter = "") {
    return this.#open(at, "place", filter);
  }

  close() {
    if (!this.#subject) return;
    if (this.#element.contains(document.activeElement) && this.#opener instanceof HTMLElement) this.#opener.focus();
    this.#subject = null;
    this.#element.hidden = true;
    this.#shell.canvas.mark("picked", []);
  }

  /**
   * @param {Drawn} at
   * @param {"transition" | "place"} kind
   * @param {string} filter
   */
  #open(at, kind, filter) {
    this.#opener = document.activeElement;
    this.#subject = { at, kind };
    this.#filter.value = filter;
    this.#list.select(0);
    return this.#update();
  }

  /** @param {string} binding */
  #fire(binding) {
    const { at, kind } = this.#subject;
    if (kind !== "transition") return;
    this.close();
    ask("fire", { ...at, binding });
  }

  /** @param {Choice} choice */
  #fillChoice({ name, bindings, total, fitting, reasons }) {
    const { id } = this.#subject.at;
    this.#breakpoint.checked = state.play?.marks.includes(id);
    this.#fill(name, bindings, fitting,
      el("p", { className: "muted" }, total > 0 ? `Choose from ${counted(total, "binding")}.` : "It is not enabled:"),
      total === 0 && el("ul", {}, ...reasons.map(({ message }) => el("li", {}, message))));
    this.#shell.canvas.mark("picked", total > 0 ? [id] : reasons.flatMap(({ place }) => place ? [place.id] : []));
  }

  /**
   * @param {string} title
   * @param {string[]} rows
   * @param {number} total Counts the rows that were left out too.
   * @param {...Child} body
   */
  #fill(title, rows, total, ...body) {
    const few = 6;
    this.#title.textContent = this.#element.ariaLabel = title;
    fill(this.#body, ...body,
      total > rows.length && el("p", { className: "muted" }, `The first ${rows.length} of ${total} are listed.`));
    this.#filter.hidden = total <= few && this.#filter.value === "" && document.activeElement !== this.#filter;
    this.#footer.hidden = this.#subject.kind !== "transition";
    this.#list.element.hidden = rows.length === 0;
    this.#list.element.style.flexBasis = `${Math.min(rows.length, few + 0.5) * rowHeight}px`;
    this.#element.hidden = false;
    this.#list.set(rows);
    this.#list.select(-1);
    this.#place();
  }

  /** Puts the card beside its node, or else below or above it, and always within the canvas. */
  #place() {
    const { canvas } = this.#shell;
    const node = this.#subject && canvas.picture.parts({ id: this.#subject.at.id })[0]?.getBoundingClientRect();
    if (!node || this.#element.hidden) return;
    const gap = 8;
    const room = canvas.element.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = this.#element;
    let [x, y] = [node.right + gap, node.top];
    if (x + width > room.right) x = node.left - gap - width;
    if (x < room.left) {
      x = (node.left + node.right - width) / 2;
      y = room.bottom - node.bottom > node.top - room.top ? node.bottom + gap : node.top - gap - height;
    }
    this.#element.style.left = `${Math.max(gap, Math.min(x - room.left, room.width - width - gap))}px`;
    this.#element.style.top = `${Math.max(gap, Math.min(y - room.top, room.height - height - gap))}px`;
  }
}
