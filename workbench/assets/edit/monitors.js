// The panel of monitors, to change.

import { button } from "/webui/controls.js";
import { el, fill } from "/webui/dom.js";
import { checkbox } from "../widgets.js";
import { isNode, textOf } from "./editor.js";
import { PartField } from "./field.js";
import { arrange, capital, Parts, row } from "./widgets.js";

/** @import { Editor } from "./editor.js" */
/** @import { Handle, Monitor } from "./types.js" */

/** @param {Editor} editor */
const selectedNodes = editor => editor.selected.filter(isNode).map(({ id }) => id);

export class MonitorsPanel {
  #list = el("div");
  #kinds = el("select", { ariaLabel: "Kind of new monitor", className: "grow" });
  element = el("div", { className: "scroll monitoring" }, this.#list);
  #editor;
  /** @type {Parts<Handle, Card>} */
  #cards = new Parts();

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    const add = button("Add monitor", async () => {
      const kind = this.#kinds.value;
      const [id] = await editor.apply(() => [{ addMonitor: { kind, nodes: selectedNodes(editor) } }]);
      this.focus({ id });
    });
    this.element.append(el("p", { className: "muted" }, "A new monitor watches the nodes that are selected."),
      el("div", { className: "line" }, this.#kinds, add));
    editor.onChange(() => this.#draw());
  }

  /** @param {{id?: string}} where */
  focus({ id }) {
    const card = this.#cards.values().find(({ handle }) => handle.id === id);
    if (!card) return;
    card.element.open = true;
    card.element.scrollIntoView({ block: "nearest" });
  }

  #draw() {
    const editor = this.#editor;
    const { monitors, monitorKinds } = editor.form;
    if (this.#kinds.length === 0) fill(this.#kinds, ...monitorKinds.map(kind => new Option(capital(kind), kind)));
    arrange(this.#list, monitors.map(monitor => {
      const handle = editor.handle(monitor.id);
      return this.#cards.get(handle, () => new Card(editor, handle)).show(monitor);
    }));
    this.#cards.sweep();
  }
}

class Card {
  element = el("details");
  #summary = el("summary");
  #faults = el("div", { className: "faults" });
  #nodes = el("p");
  #actions;
  #editor;
  /** @type {Parts<string, {field: PartField, element: HTMLElement}>} */
  #fields = new Parts();
  /** @type {Parts<string, {box: HTMLInputElement, element: HTMLElement}>} */
  #options = new Parts();

  /**
   * @param {Editor} editor
   * @param {Handle} handle
   */
  constructor(editor, handle) {
    this.#editor = editor;
    this.handle = handle;
    this.#actions = el("div", { className: "line" },
      button("Watch the selection", () => this.#set({ nodes: selectedNodes(editor) })),
      button("Delete monitor", () => editor.apply(() => [{ delete: { ids: [handle.id] } }]), "danger"));
  }

  /** @param {object} changes */
  #set(changes) {
    this.#editor.apply(() => [{ setMonitor: { id: this.handle.id, ...changes } }]);
  }

  /** @param {Monitor} monitor */
  show(monitor) {
    const faults = this.#editor.diagnostics.filter(d => d.where?.id === monitor.id && d.severity !== "info");
    fill(this.#summary, el("b", { className: faults.length > 0 ? "bad" : "" }, textOf(monitor, "name")),
      el("span", { className: "muted" }, ` ${capital(monitor.kind)}`));
    const general = faults.filter(({ where }) => !monitor.fields.some(({ text }) => text && text === where.text));
    fill(this.#faults, ...general.map(({ severity, message }) => el("p", { className: severity }, message)));
    this.#nodes.textContent = monitor.nodes.length > 0 ? `Watches ${monitor.nodes.join(", ")}.` : "Watches no node.";
    const fields = monitor.fields.map(({ part, text }) => {
      const { field, element } = this.#fields.get(part, () => {
        const lines = part !== "name" && part !== "extension";
        const label = lines ? part : capital(part);
        const field = new PartField(this.#editor, this.handle, part, { label: `${label} of the monitor`, lines });
        return { field, element: row(label, field.element) };
      });
      field.update(text);
      return element;
    });
    const options = Object.entries(monitor.options).map(([name, value]) => {
      const { box, element } = this.#options.get(name, () => {
        const box = el("input", { onchange: () => this.#set({ options: { [name]: box.checked } }) });
        return { box, element: checkbox(capital(name), box) };
      });
      box.checked = value;
      return element;
    });
    arrange(this.element, [this.#summary, this.#faults, this.#nodes, ...fields, ...options, this.#actions]);
    this.#fields.sweep();
    this.#options.sweep();
    return this.element;
  }
}
