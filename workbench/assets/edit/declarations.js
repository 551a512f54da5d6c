// The panel of declarations, to change.

import { button, iconButton, icons } from "/webui/controls.js";
import { el } from "/webui/dom.js";
import { PartField } from "./field.js";
import { arrange, Parts } from "./widgets.js";

/** @import { Editor } from "./editor.js" */
/** @import { Edit, Handle } from "./types.js" */

/** @typedef {{handle: Handle, field: PartField, element: HTMLElement}} Row */

const down = "M8 3v10M3.5 8.5 8 13l4.5-4.5";

export class DeclarationsPanel {
  #list = el("div");
  element = el("div", { className: "scroll declaring" }, this.#list);
  #editor;
  /** @type {Parts<Handle, Row>} */
  #rows = new Parts();

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    const fresh = el("textarea", {
      ariaLabel: "New declaration", placeholder: "colset NO = int;\nvar n : NO;", rows: 3, spellcheck: false,
      autocapitalize: "off",
    });
    const addFresh = async () => {
      const text = fresh.value;
      if (!text.trim()) return;
      fresh.value = "";
      await this.#make({ addDeclaration: { text } }).catch(refusal => {
        fresh.value = text;
        throw refusal;
      });
    };
    fresh.onkeydown = event => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) addFresh();
    };
    // Every other field takes effect without a button. Within the panel, a new row would move under the pointer.
    fresh.onblur = ({ relatedTarget }) => {
      if (relatedTarget instanceof Node && !this.element.contains(relatedTarget)) addFresh();
    };
    this.element.append(fresh,
      el("div", { className: "line" }, button("Add", addFresh), button("New block", () => this.#addBlock(), "quiet")));
    editor.onChange(() => this.#draw());
  }

  /** @param {{id?: string, line?: number, column?: number}} where */
  focus(where) {
    this.#rows.values().find(({ handle }) => handle.id === where.id)?.field.focus(where);
  }

  /** @param {Edit} edit */
  #make(edit) {
    return this.#editor.apply(() => [edit]);
  }

  async #addBlock() {
    const [id] = await this.#make({ addDeclaration: { text: "Block", block: true } });
    const { input } = this.#rows.values().find(({ handle }) => handle.id === id).field;
    input.focus();
    input.select();
  }

  #draw() {
    const { declarations } = this.#editor.form;
    // What is typed may be several declarations to the net, or none. The rows stay until the field is left.
    const typed = this.#rows.values().find(({ field }) => field.typing);
    if (typed) {
      typed.field.update(declarations.find(({ id }) => id === typed.handle.id)?.text ?? "");
      return;
    }
    arrange(this.#list, declarations.map(({ id, text, block, depth }) => {
      const handle = this.#editor.handle(id);
      const { field, element } = this.#rows.get(handle, () => this.#row(handle));
      element.classList.toggle("block", block);
      element.style.marginLeft = `${depth * 10}px`;
      field.input.ariaLabel = block ? "Title of the block" : "Declaration";
      field.update(text);
      return element;
    }));
    this.#rows.sweep();
  }

  /**
   * @param {Handle} handle
   * @returns {Row}
   */
  #row(handle) {
    const editor = this.#editor;
    const field = new PartField(editor, handle, "text", { lines: true });
    /** @param {boolean} up */
    const mover = up => {
      const control = iconButton(up ? "Move up" : "Move down", up ? icons.up : down, async () => {
        await editor.apply(() => [{ moveDeclaration: { id: handle.id, up } }]);
        field.input.focus();
        control.focus();
      });
      return control;
    };
    const controls = el("div", { className: "controls" }, mover(true), mover(false),
      iconButton("Delete the declaration", icons.close, () => editor.apply(() => [{ delete: { ids: [handle.id] } }])));
    // Safari gives a button no focus, and the controls would be gone before the click.
    controls.onmousedown = event => event.preventDefault();
    controls.addEventListener("click", () => field.input.blur(), true);
    return { handle, field, element: el("div", { className: "declaration" }, field.element, controls) };
  }
}
