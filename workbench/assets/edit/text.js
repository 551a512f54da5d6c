// The text of a net in the text format, beside its picture.

import { el } from "/webui/dom.js";
import { state } from "../store.js";
import { LiveField } from "./field.js";

/** @import { Editor } from "./editor.js" */

export class TextPanel {
  /** @param {Editor} editor */
  constructor(editor) {
    this.field = new LiveField(editor, { label: "Text", lines: true, edits: text => [{ replaceText: { text } }] });
    this.element = el("div", { className: "text-panel" }, this.field.element);
    editor.onChange(() => {
      const { text = "", textErrors } = state.document;
      const found = textErrors ?? editor.diagnostics.filter(({ severity }) => severity !== "info");
      this.field.show(text, found.map(diagnostic => {
        const { line, column } = diagnostic.where?.source ?? {};
        return { diagnostic, line, column };
      }));
    });
  }
}
