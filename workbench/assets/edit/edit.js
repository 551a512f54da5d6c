// The mode in which the net is drawn and changed.

import { el } from "/webui/dom.js";
import { narrow } from "/webui/frame.js";
import { state, watch } from "../store.js";
import { DeclarationsPanel } from "./declarations.js";
import { Editor } from "./editor.js";
import { addFileActions } from "./file.js";
import { gripLayer } from "./grips.js";
import { followInPlace } from "./inline.js";
import { Inspector } from "./inspector.js";
import { keyHandler } from "./keyboard.js";
import { MonitorsPanel } from "./monitors.js";
import { pointerTool } from "./pointer.js";
import { TextPanel } from "./text.js";
import { Toolbar } from "./toolbar.js";

/** @import { Mode, Shell } from "../shell.js" */

/**
 * @param {Shell} shell
 * @returns {Mode}
 */
export function editMode(shell) {
  const { canvas, frame } = shell;
  const editor = new Editor(shell);
  const toolbar = new Toolbar(editor);
  const inspector = new Inspector(editor);
  const declarations = new DeclarationsPanel(editor);
  const monitors = new MonitorsPanel(editor);
  const text = new TextPanel(editor);
  const grips = gripLayer(editor);
  const welcome = el("div", { className: "welcome", hidden: true }, el("h2", {}, "An empty page"),
    el("p", {}, "Choose Place or Transition, and click here. Then drag the arrow beside a node to draw an arc."));
  addFileActions(editor);
  followInPlace(editor);

  editor.onChange(() => {
    welcome.hidden = editor.form.revision === 0 || editor.form.objects.length > 0;
  });

  /** @type {Mode["panels"]} */
  const panels = [
    { side: "right", title: "Selection", element: inspector.element },
    { side: "lower", title: "Monitors", element: monitors.element },
  ];
  watch(["document"], () => {
    const { isText } = state.document;
    if (isText === (panels.length > 2)) return;
    if (isText) panels.push({ side: "left", title: "Text", element: text.element });
    else panels.pop();
    if (editor.active && isText) frame.add("left", "Text", text.element);
    else frame.remove("Text");
  });

  /** @param {boolean} active */
  const activate = active => {
    editor.active = active;
    shell.declarations.element.hidden = active;
    for (const element of [declarations.element, grips, welcome]) element.remove();
    canvas.mark("selected", []);
  };
  return {
    name: "Edit",
    toolbar: toolbar.element,
    panels,
    tool: { ...pointerTool(editor, toolbar), key: keyHandler(editor, toolbar) },
    purpose: "edit",
    enter() {
      activate(true);
      shell.declarations.element.after(declarations.element);
      canvas.overlay.append(grips);
      canvas.element.append(welcome);
      if (!narrow.matches) frame.open(state.document.isText ? "Text" : "Declarations");
      editor.tell();
      editor.load();
    },
    leave() {
      toolbar.choose("select");
      activate(false);
    },
    found: id => editor.select([id]),
    lead(where) {
      if (state.document.isText && where.source) {
        frame.open("Text");
        text.field.focus(where.source);
      } else if (editor.form.declarations.some(({ id }) => id === where.id)) {
        frame.open("Declarations");
        declarations.focus(where);
      } else if (editor.form.monitors.some(({ id }) => id === where.id)) {
        frame.open("Monitors");
        monitors.focus(where);
      } else {
        editor.load().then(() => {
          editor.select([where.id]);
          frame.open("Selection");
          inspector.focus(where);
        });
      }
      return true;
    },
  };
}
