// A text field whose content goes into the net as it is typed, and which marks its own errors.

import { el, fill } from "/webui/dom.js";
import { post } from "../api.js";

/** @import { Diagnostic } from "../types.js" */
/** @import { Editor, Series } from "./editor.js" */
/** @import { Edit, Handle } from "./types.js" */

/** @typedef {{diagnostic: Diagnostic, line?: number, column?: number}} Fault */

/**
 * @typedef {object} FieldOptions
 * @property {string} label
 * @property {(text: string, idOf: (handle: Handle) => string) => Edit[]} edits
 * @property {boolean} [lines] Enter starts a line. Otherwise it leaves the field, and Shift+Enter starts one.
 * @property {string} [placeholder]
 */

/** How many milliseconds of typing are sent together. */
const gathering = 30;

export class LiveField {
  input = el("textarea", { rows: 1, spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  /** Has the same text, unseen: it gives the field its height, and bears the marks. */
  #mirror = el("pre", { ariaHidden: "true" });
  messages = el("div", { className: "faults", role: "status" });
  element = el("div", { className: "live" },
    el("div", { className: "layers" }, this.#mirror, this.input), this.messages);
  /** Set from the first key until the field is left and the net has it all. */
  typing = false;
  #editor;
  #options;
  /** @type {Series | undefined} */
  #series;
  #waiting = false;
  /** @type {Fault[]} */
  #faults = [];
  #listed = "";

  /**
   * @param {Editor} editor
   * @param {FieldOptions} options
   */
  constructor(editor, options) {
    this.#editor = editor;
    this.#options = options;
    Object.assign(this.input, { ariaLabel: options.label, placeholder: options.placeholder ?? "" });
    this.input.oninput = () => this.#typed();
    this.input.onblur = () => this.#left();
    this.input.onkeydown = event => {
      const leaves = event.key === "Enter" && (options.lines ? event.ctrlKey || event.metaKey : !event.shiftKey);
      if (event.isComposing || !leaves && event.key !== "Escape") return;
      event.preventDefault();
      editor.canvas.element.focus();
    };
  }

  /**
   * Shows the text as the net has it, unless the user is typing.
   * @param {string} text
   * @param {Fault[]} faults
   */
  show(text, faults) {
    const differs = !this.typing && this.input.value !== text;
    const listed = JSON.stringify(faults);
    if (!differs && listed === this.#listed) return;
    if (differs) this.input.value = text;
    this.#listed = listed;
    this.#faults = faults;
    this.input.ariaInvalid = String(faults.some(({ diagnostic }) => diagnostic.severity === "error"));
    this.#reflect();
    fill(this.messages, ...faults.slice(0, 20).map(fault => this.#message(fault)));
  }

  /** @param {{line?: number, column?: number}} at */
  focus(at = {}) {
    this.input.focus();
    if (!at.line) return;
    const offset = offsetOf(this.input.value, at.line, at.column ?? 1);
    this.input.setSelectionRange(offset, offset);
    // A field does not scroll to its caret by itself.
    const caret = el("span", {}, "\u200b");
    fill(this.#mirror, this.input.value.slice(0, offset), caret, this.input.value.slice(offset), "\n");
    caret.scrollIntoView({ block: "center" });
    this.#reflect();
  }

  /** Undoes all that was typed since the field was entered. */
  takeBack() {
    this.#editor.inTurn(async () => {
      if (!this.#series) return;
      await post("undo");
      for (const [handle, id] of this.#series.ids) handle.id = id;
      this.#series = undefined;
    });
  }

  #typed() {
    this.typing = true;
    this.#reflect();
    if (this.#waiting) return;
    this.#waiting = true;
    const editor = this.#editor;
    editor.inTurn(async () => {
      await new Promise(resolve => setTimeout(resolve, gathering));
      this.#waiting = false;
      const series = this.#series ??= editor.startSeries();
      const edits = this.#options.edits(this.input.value, handle => series.ids.get(handle) ?? handle.id);
      await editor.send(edits, series).catch(refusal => {
        // The field shows the net again, which may have been changed from elsewhere.
        this.#series = undefined;
        this.typing = false;
        throw refusal;
      });
    });
  }

  #left() {
    if (!this.typing) return;
    this.#editor.inTurn(async () => {
      this.#series = undefined;
      this.typing = this.#waiting;
    });
  }

  #reflect() {
    const text = this.input.value;
    const spots = this.#faults.filter(({ line }) => line)
      .map(({ diagnostic, line, column }) => ({ look: diagnostic.severity, at: offsetOf(text, line, column ?? 1) }))
      .sort((a, b) => a.at - b.at);
    const parts = [];
    let done = 0;
    for (const { look, at } of spots) {
      // A fault at the end of a line is shown on what comes before it.
      const start = /\S/.test(text[at] ?? "") ? at : text.slice(0, at).trimEnd().length - 1;
      if (start < done) continue;
      const [word] = /^([\p{L}\p{N}_']+|.?)/su.exec(text.slice(start, start + 80));
      parts.push(text.slice(done, start), el("mark", { className: look }, word));
      done = start + word.length;
    }
    fill(this.#mirror, ...parts, text.slice(done), "\n");
  }

  /** @param {Fault} fault */
  #message(fault) {
    const { severity, message, fix } = fault.diagnostic;
    const line = this.#options.lines && fault.line && this.input.value.includes("\n") ? `Line ${fault.line}: ` : "";
    return el("p", { className: severity, onclick: () => this.focus(fault) }, line, message,
      fix && el("span", { className: "muted" }, ` Fix: ${fix}`));
  }
}

/**
 * Lines and columns count from 1, and columns count characters.
 * @param {string} text
 * @param {number} line
 * @param {number} column
 */
function offsetOf(text, line, column) {
  const lines = text.split("\n");
  const before = lines.slice(0, line - 1).reduce((length, passed) => length + passed.length + 1, 0);
  return Math.min(text.length, before + [...lines[line - 1] ?? ""].slice(0, column - 1).join("").length);
}

/** A field for one text of one object. */
export class PartField extends LiveField {
  #editor;
  #handle;
  #part;

  /**
   * @param {Editor} editor
   * @param {Handle} handle
   * @param {string} part
   * @param {Partial<FieldOptions>} [options]
   */
  constructor(editor, handle, part, options = {}) {
    super(editor, {
      label: part, edits: (text, idOf) => [{ setText: { id: idOf(handle), part, text } }], ...options,
    });
    this.#editor = editor;
    this.#handle = handle;
    this.#part = part;
  }

  /** @param {string} text As the net has it. */
  update(text) {
    const typed = this.typing ? this.input.value : text;
    const faults = this.#editor.diagnostics.flatMap(diagnostic => {
      const where = diagnostic.where ?? {};
      const concerns = where.part === this.#part || Boolean(where.text) && where.text === text;
      if (where.id !== this.#handle.id || !concerns || diagnostic.severity === "info") return [];
      // The position is one in the text that was checked.
      const placed = where.text && typed.startsWith(where.text.trimEnd());
      return [placed ? { diagnostic, line: where.line, column: where.column } : { diagnostic }];
    });
    this.show(text, faults);
  }
}
