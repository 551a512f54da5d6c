// The tools above the canvas.

import { icon, iconButton } from "/webui/controls.js";
import { el } from "/webui/dom.js";
import { shortcut } from "/webui/keys.js";
import { remove } from "./commands.js";

/** @import { Editor } from "./editor.js" */
/** @typedef {"select" | "several" | "place" | "transition" | "arc" | "note"} ToolName */

/** @type {{name: ToolName, label: string, key: string, path: string, hint: string}[]} */
const tools = [
  { name: "select", label: "Select", key: "v", path: "M4 2.5v10l2.8-2.6 1.8 3.8 1.7-.8-1.8-3.7H12z", hint: "" },
  {
    name: "several", label: "Several", key: "m", hint: "Drag a box, or click each.",
    path: "M2.5 5V2.5H5M7 2.5h2M11 2.5h2.5V5M13.5 7v2M13.5 11v2.5H11M9 13.5H7M5 13.5H2.5V11M2.5 9V7",
  },
  {
    name: "place", label: "Place", key: "p", path: "M1.5 8a6.5 5 0 1 0 13 0 6.5 5 0 1 0-13 0",
    hint: "Click on the page.",
  },
  { name: "transition", label: "Transition", key: "t", path: "M2 4h12v8H2z", hint: "Click on the page." },
  {
    name: "arc", label: "Arc", key: "a", path: "M3 13 13 3M7.5 3H13v5.5",
    hint: "Drag from a node.",
  },
  { name: "note", label: "Note", key: "n", path: "M3.5 3.5h9M8 3.5V13", hint: "Click on the page." },
];

export class Toolbar {
  /** @type {ToolName} */
  tool = "select";
  #kinds = el("select", { ariaLabel: "Kind of new arc" },
    new Option("Ordinary", ""), new Option("Both ways", "double"), new Option("Inhibitor", "inhibitor"),
    new Option("Reset", "reset"));
  #hint = el("span", { className: "hint muted grow" });
  #buttons = tools.map(({ name, label, key, path }) => el("button", {
    type: "button", className: "quiet", title: `${label} (${key})`, ariaLabel: label, onclick: () => this.choose(name),
  }, icon(path), el("span", {}, label)));
  #editor;
  /** @type {(() => void)[]} */
  #listeners = [];

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    const bin = iconButton("Delete", "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9", () => remove(editor));
    editor.onChange(() => bin.disabled = editor.selected.length === 0);
    this.element = el("div", { className: "toolbar tools", role: "toolbar", ariaLabel: "Tools" },
      ...this.#buttons, this.#kinds, this.#hint, bin);
    for (const { name, label, key } of tools) {
      shortcut(key, `Edit: the tool ${label}`, () => editor.active && this.choose(name));
    }
    this.#show();
  }

  /** The kind of the arcs that are drawn. It is empty for one that runs as it is drawn. */
  get arcKind() {
    return this.tool === "arc" ? this.#kinds.value : "";
  }

  /** @param {() => void} listener */
  onChoose(listener) {
    this.#listeners.push(listener);
  }

  /** @param {ToolName} name */
  choose(name) {
    this.tool = name;
    this.#show();
    this.#editor.canvas.element.focus({ preventScroll: true });
    for (const listener of this.#listeners) listener();
  }

  #show() {
    tools.forEach(({ name }, i) => this.#buttons[i].ariaPressed = String(name === this.tool));
    this.#hint.textContent = tools.find(({ name }) => name === this.tool).hint;
    this.#kinds.hidden = this.tool !== "arc";
    this.#editor.canvas.element.dataset.tool = this.tool;
  }
}
